import type { KeyInput, TouchHandle } from 'puppeteer-core';
import { nameKey } from '../../bindings/test-hooks/keys.js';
import { show, UsageError } from '../../kernel/data/errors.js';
import { type Aim, locate } from './aim.js';
import type { Driver } from './driver.js';

export interface HeldControls {
  readonly keys?: readonly string[] | undefined;
  readonly pointer?: { readonly at: Aim; readonly down?: boolean | undefined } | undefined;
  readonly touches?: readonly Aim[] | undefined;
}

/** Real, trusted input events. */
export class Hands {
  readonly #keys = new Set<string>();
  readonly #fingers = new Map<string, TouchHandle>();
  #mouseDown = false;
  #mouseAt: [x: number, y: number] = [0, 0];

  constructor(readonly driver: Driver) {}

  get hasTouch(): boolean {
    return this.driver.page.viewport()?.hasTouch ?? false;
  }

  /** Of the page, in pixels. */
  get size(): { width: number; height: number } {
    return this.driver.page.viewport() ?? { width: 1, height: 1 };
  }

  get isHolding(): boolean {
    return this.#mouseDown || this.#keys.size + this.#fingers.size > 0;
  }

  async #pixels(aim: Aim): Promise<[number, number]> {
    const { x, y } = await locate(this.driver, aim);
    const { width, height } = this.size;
    return [Math.min(width - 1, x * width), Math.min(height - 1, y * height)];
  }

  /** Chrome delivers pointer moves with its next real frame, whatever the page's clock says. */
  async #deliver(): Promise<void> {
    await this.driver.call((harness) => harness.browserFrame());
  }

  async key(name: string, down: boolean): Promise<void> {
    const { code } = nameKey(name);
    if (down === this.#keys.has(code)) return;
    await this.driver.page.keyboard[down ? 'down' : 'up'](code as KeyInput).catch((error: Error) => {
      throw /Unknown key/.test(error.message)
        ? new UsageError(`unknown key ${show(code)}; use a code such as KeyW, Space or ArrowUp`)
        : error;
    });
    this.#keys[down ? 'add' : 'delete'](code);
  }

  /** Moves, if there is an aim, and then presses or releases. */
  async mouse(aim: Aim | undefined, down: boolean): Promise<void> {
    const { mouse } = this.driver.page;
    if (aim) {
      this.#mouseAt = await this.#pixels(aim);
      await mouse.move(...this.#mouseAt);
    }
    if (down !== this.#mouseDown) await (down ? mouse.down() : mouse.up());
    this.#mouseDown = down;
    if (aim) await this.#deliver();
  }

  /** Moves a captured mouse by some pixels. Near the page's edge, it is first lifted back to the middle. */
  async slideMouse(right: number, down: number): Promise<void> {
    const { width, height } = this.size;
    const lift = (isMouseLifted: boolean) =>
      this.driver.call((harness, flags) => void Object.assign(harness, flags), { isMouseLifted });
    const end = () => ({ x: (this.#mouseAt[0] + right) / width, y: (this.#mouseAt[1] + down) / height });
    if (Object.values(end()).some((share) => Math.abs(share - 0.5) > 0.4)) {
      await lift(true);
      await this.mouse({ x: 0.5, y: 0.5 }, this.#mouseDown);
      await lift(false);
    }
    await this.mouse(end(), this.#mouseDown);
  }

  /** Drags by some pixels from the middle of the page, within one tick. */
  async swipe(right: number, down: number): Promise<void> {
    const { width, height } = this.size;
    const end = { x: 0.5 + right / width, y: 0.5 + down / height };
    await this.point({ x: 0.5, y: 0.5 }, true);
    await this.point(end, false);
  }

  /** Puts a named finger down or moves it. With no aim, lifts it. */
  async finger(name: string, aim: Aim | undefined): Promise<void> {
    const finger = this.#fingers.get(name);
    if (!aim) {
      this.#fingers.delete(name);
      return finger?.end();
    }
    const pixels = await this.#pixels(aim);
    if (finger) await finger.move(...pixels);
    else this.#fingers.set(name, await this.driver.page.touchscreen.touchStart(...pixels));
    await this.#deliver();
  }

  /** The mouse or, on a phone, a finger. */
  async point(aim: Aim, down: boolean): Promise<void> {
    if (!this.hasTouch) return this.mouse(aim, down);
    if (down || this.#fingers.has('pointer')) await this.finger('pointer', aim);
    if (!down) await this.finger('pointer', undefined);
  }

  /** Holds these and releases the rest. A control that stays held gets no event. */
  async hold({ keys = [], pointer, touches = [] }: HeldControls): Promise<void> {
    const codes = keys.map((key) => nameKey(key).code);
    for (const code of this.#keys) if (!codes.includes(code)) await this.key(code, false);
    for (const code of codes) await this.key(code, true);
    await this.mouse(pointer?.at, pointer?.down ?? false);
    for (const name of this.#fingers.keys()) if (!(name in touches)) await this.finger(name, undefined);
    for (const [index, touch] of touches.entries()) await this.finger(String(index), touch);
  }
}
