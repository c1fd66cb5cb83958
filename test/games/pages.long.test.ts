// The two templates' own pages in a real browser, worked by fingers, keys and gamepads.
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { buildPage } from '../support/browser.js';
import { PATIENTLY, serve, useTemplates } from '../support/templates.js';

const { launched, open } = await useTemplates();

describe('the strategy template', () => {
  const PHONE = { width: 270, height: 540, hasTouch: true, isMobile: true };
  const commands = ({ inputs = [] }) => inputs.map(({ command }) => command);

  test('fingers pick lanterns, and Undo restores the state and the tape from before each order', async () => {
    const { page, frames, observed, tape } = await open('strategy', PHONE);
    const state = () =>
      page.evaluate(() => __SAMETICK_HARNESS__.run.dump().then(({ tick, hash }) => ({ tick, hash })));
    const lantern = (site) =>
      page.$$eval(
        '.tally',
        (tallies, site) => [tallies[site].offsetLeft, tallies[site].offsetTop - 16],
        site,
      );
    const undo = () => page.tap('::-p-text(Undo)');
    await frames();
    const start = await state();
    await page.touchscreen.tap(...(await lantern(0)));
    await page.touchscreen.tap(...(await lantern(1)));
    await frames();
    expect((await observed()).lanterns[1].attackers).toBeGreaterThan(50);

    const sent = await state();
    await page.touchscreen.touchStart(...(await lantern(0)));
    await page.touchscreen.touchMove(...(await lantern(2)));
    await page.touchscreen.touchEnd();
    await frames();
    expect((await observed()).lanterns[2].attackers).toBeGreaterThan(25);
    expect(commands(await tape())).toEqual(['send', 'send']);

    await undo();
    await expect.poll(state, PATIENTLY).toEqual(sent);
    expect(commands(await tape())).toEqual(['send']);
    await undo();
    await expect.poll(state, PATIENTLY).toEqual(start);
    expect(commands(await tape())).toEqual([]);
    expect(await page.$eval('::-p-text(Undo)', (button) => button.disabled)).toBe(true);
  });

  test('keys and a gamepad give the same orders, and an order undone before its tick never runs', async () => {
    const { page, frames, press, tape } = await open('strategy', { width: 320, height: 200 });
    const type = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
      await frames();
    };
    await type('Space', 'KeyB', 'KeyZ');
    expect(commands(await tape())).toEqual([]);
    await type('Space', 'ArrowRight', 'Enter', 'ArrowLeft');
    // Start opens the menu, whose third button is Restart.
    await press(0, 0, 15, 0, 9, 13, 13, 0);
    await frames();
    const { inputs } = await tape();
    expect(commands({ inputs })).toEqual(['send', 'send', 'restart']);
    expect(inputs[1].args).toEqual(inputs[0].args);
  });

  test('a tap on a number picks its lantern, R waits for a result, and nothing carries into the next match', async () => {
    const { page, frames, send, tape } = await open('strategy', { ...PHONE, width: 375, height: 553 });
    const share = () => page.$eval('.orders :nth-child(3)', (button) => button.textContent.replace(' Q', ''));
    await frames(1);
    await page.tap('.tally');
    expect([await share(), await page.$eval('.hint', (hint) => hint.textContent)]).toEqual([
      'Send half',
      'Now choose where the moths should fly',
    ]);
    // Escape drops the selection, and leaves the menu shut.
    for (const key of ['Escape', 'KeyQ', 'ArrowUp', 'KeyR']) await page.keyboard.press(key);
    await send('test:complete');
    await frames();
    await page.keyboard.press('Space');
    await frames();
    expect([await share(), commands(await tape())]).toEqual(['Send all', ['test:complete']]);

    await page.keyboard.press('KeyR');
    await frames();
    expect([await share(), commands(await tape())]).toEqual(['Send half', ['test:complete', 'restart']]);
    // The cursor is back on your own lantern, so Space selects it.
    await page.keyboard.press('Space');
    expect(await page.$$eval('.routes line', (lines) => lines.length)).toBe(1);
  });

  test('under StrictMode it makes one worker, and leaves no worker, listener or frame behind', async () => {
    // React runs effects twice only in its development build.
    vi.stubEnv('NODE_ENV', 'development');
    const built = await buildPage('scaffold/strategy/src/game.ts', {
      page: 'test/games/strict-page.ts',
    }).finally(vi.unstubAllEnvs);
    onTestFinished(built.remove);
    const page = await launched.newPage();
    onTestFinished(() => page.close());
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    await page.setViewport({ width: 160, height: 100 });
    await page.evaluateOnNewDocument(() => {
      // Frames are only counted: none needs to be drawn.
      let last = 0;
      globalThis.waitingFrames = new Set();
      globalThis.requestAnimationFrame = () => waitingFrames.add(++last) && last;
      globalThis.cancelAnimationFrame = (id) => waitingFrames.delete(id);
    });
    await page.goto(await serve(built.folder));

    const session = await page.createCDPSession();
    const listenersOf = async (expression) => {
      const { result } = await session.send('Runtime.evaluate', { expression });
      return (await session.send('DOMDebugger.getEventListeners', { objectId: result.objectId })).listeners
        .map(({ type }) => type)
        .sort();
    };
    const alive = async () => ({
      listeners: await Promise.all(
        ['window', 'document', 'document.querySelector("canvas")'].map(listenersOf),
      ),
      workers: page.workers().length,
      frames: await page.evaluate('waitingFrames.size'),
    });
    const before = await alive();

    for (const round of [1, 2]) {
      await page.evaluate('mount()');
      await expect
        .poll(() => page.evaluate('document.querySelectorAll(".tally").length'), PATIENTLY)
        .toBe(11);
      expect(await page.evaluate('counts')).toEqual({
        effects: round * 2,
        workersMade: round,
        workersEnded: round - 1,
      });
      expect(await alive()).toMatchObject({ workers: 1, frames: 1 });
      await page.evaluate('unmount()');
      await expect.poll(alive, PATIENTLY).toEqual(before);
    }
    expect(errors).toEqual([]);

    // The control: the same measures catch a component with no clean-up.
    await page.evaluate('mount(true)');
    await expect
      .poll(async () => (await alive()).listeners[0].length, PATIENTLY)
      .toBeGreaterThan(before.listeners[0].length);
    await page.evaluate('unmount()');
    await expect.poll(async () => (await alive()).workers, PATIENTLY).toBe(2);
  });
});

test('in the racer, friends join by key and by gamepad, each gets a screen and drives one buggy', async () => {
  const { page, frames, hold, press, observed } = await open('racer', { width: 240, height: 160 });
  const drivers = async () => (await observed()).cars.map((car) => car.player);
  const screens = () => page.$$eval('.screen:not([hidden])', (all) => all.length);
  await frames(12);
  expect(await screens()).toBe(1);
  await page.keyboard.press('Digit2');
  await press(2, 0);
  await press(3, 0);
  await frames(2);
  expect(await drivers()).toEqual([0, 1, 2, 3]);
  expect(await screens()).toBe(4);

  // On the page's own clock.
  await page.evaluate(() =>
    dispatchEvent(
      Object.defineProperty(new KeyboardEvent('keydown', { code: 'ArrowUp' }), 'timeStamp', {
        value: performance.now(),
      }),
    ),
  );
  await hold(3, 7, 1);
  await frames(6);
  expect((await observed()).cars.map(({ speed }) => speed > 3)).toEqual([false, true, false, true]);

  await page.keyboard.press('Digit2');
  await press(2, 8);
  await frames(2);
  expect(await drivers()).toEqual([0, -1, -1, 3]);
  expect(await screens()).toBe(2);
});
