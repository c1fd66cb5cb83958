import type { KeyInput, TouchHandle } from 'puppeteer-core';
import { nameKey } from '../../../bindings/test-hooks/keys.js';
import { show, UsageError } from '../../../kernel/data/errors.js';
import type { Driver } from '../../browser/driver.js';
import type { Spot, Step } from './script.js';

/** Real, trusted input events. What one step holds and the next holds too is never let go between them. */
export class Hands {
  #keys: string[] = [];
  #mouseDown = false;
  readonly #fingers: TouchHandle[] = [];

  constructor(readonly driver: Driver) {}

  #pixels({ x, y }: Spot): [number, number] {
    const { width = 1, height = 1 } = this.driver.page.viewport() ?? {};
    return [Math.min(width - 1, x * width), Math.min(height - 1, y * height)];
  }

  async hold({ keys = [], pointer, touches = [] }: Omit<Step, 'ms'>): Promise<void> {
    const { keyboard, mouse, touchscreen } = this.driver.page;
    const codes = keys.map((key) => nameKey(key).code);
    for (const code of this.#keys) if (!codes.includes(code)) await keyboard.up(code as KeyInput);
    for (const code of codes)
      if (!this.#keys.includes(code))
        await keyboard.down(code as KeyInput).catch((error: Error) => {
          throw /Unknown key/.test(error.message)
            ? new UsageError(`unknown key ${show(code)}; use a code such as KeyW, Space or ArrowUp`)
            : error;
        });
    this.#keys = codes;

    const down = pointer?.down ?? false;
    if (pointer) await mouse.move(...this.#pixels(pointer));
    if (down !== this.#mouseDown) await (down ? mouse.down() : mouse.up());
    this.#mouseDown = down;

    for (const finger of this.#fingers.splice(touches.length)) await finger.end();
    for (const [index, touch] of touches.entries()) {
      const finger = this.#fingers[index];
      if (finger) await finger.move(...this.#pixels(touch));
      else this.#fingers.push(await touchscreen.touchStart(...this.#pixels(touch)));
    }
    // The browser hands moves to the page with its own next frame, whatever the page's clock says.
    if (pointer || touches.length > 0) await this.driver.call((harness) => harness.browserFrame());
  }
}
