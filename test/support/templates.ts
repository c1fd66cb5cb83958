import { join } from 'node:path';
import { build } from 'vite';
import { afterAll, expect, onTestFinished } from 'vitest';
import { Driver } from '#dist/agents/browser/driver.js';
import { serveFolder, startBrowser } from './browser.js';
import { scratchFolder } from './cli.js';

export const PATIENTLY = { timeout: 60_000 };

export async function serve(folder) {
  const site = await serveFolder(folder);
  onTestFinished(site.close);
  return site.url;
}

/** Runs in the page. These tests read no pixels, and a software renderer would take most of their time. */
export function skipDrawing() {
  for (const draw of ['drawArrays', 'drawElements', 'drawArraysInstanced', 'drawElementsInstanced', 'clear'])
    WebGL2RenderingContext.prototype[draw] = () => {};
}

/** One browser for the file. `open` gives a template's built page, with four gamepads and frames of 100 ms turned by hand. */
export async function useTemplates() {
  const scratch = scratchFolder();
  const launched = await startBrowser({ clock: 'injected' });
  afterAll(() => launched.browser.close());

  const builds = new Map();
  function built(template) {
    const outDir = join(scratch.path, template);
    if (!builds.has(template))
      builds.set(
        template,
        build({ root: `scaffold/${template}`, logLevel: 'silent', build: { outDir } }).then(() => outDir),
      );
    return builds.get(template);
  }

  async function open(template, viewport) {
    const driver = await Driver.open(launched, await serve(await built(template)), { viewport });
    const { page } = driver;
    onTestFinished(async () => {
      await page.close();
      expect(driver.errors).toEqual([]);
    });
    await page.evaluate(() => {
      globalThis.pads = [0, 1, 2, 3].map(() => ({
        connected: true,
        mapping: 'standard',
        axes: [0, 0, 0, 0],
        buttons: Array.from({ length: 17 }, () => ({ value: 0 })),
      }));
      navigator.getGamepads = () => pads;
    });
    await page.evaluate(skipDrawing);
    let nowMs = 0;
    const frames = (count = 3) => driver.frames(Array.from({ length: count }, () => (nowMs += 100)));
    const hold = (pad, button, value) =>
      page.evaluate(
        (...[pad, button, value]) => Object.assign(pads[pad].buttons[button], { value }),
        pad,
        button,
        value,
      );
    return {
      page,
      frames,
      hold,
      send: (...args) => page.evaluate((args) => __SAMETICK_HARNESS__.run.send(...args), args),
      observed: () => page.evaluate(() => __SAMETICK_HARNESS__.run.latest.observed),
      tape: () => page.evaluate(() => __SAMETICK_HARNESS__.run.tape()),
      async press(pad, ...buttons) {
        for (const button of buttons)
          for (const value of [1, 0]) {
            await hold(pad, button, value);
            await frames(1);
          }
      },
    };
  }

  return { launched, built, open };
}
