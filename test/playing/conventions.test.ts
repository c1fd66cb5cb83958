// The toolkits themselves are not installed. The clock below is our own, written to the rules that one of them documents.

import { replay } from 'sametick/test';
import { afterAll, expect, test } from 'vitest';

import { serveFolder, startBrowser } from '../support/browser.js';
import { yardProject } from './support.js';

const { project } = await yardProject();
const game = project.file.bundle.file;
const site = await serveFolder(await project.build('test'));
const { browser, newPage } = await startBrowser({ clock: 'injected' });
afterAll(() => Promise.all([browser.close(), site.close()]));

/** Paused at 60,000 ms. Timers never fire, and only microtasks and held promises run between frames. */
function installClock() {
  let now = 60_000;
  let callbacks = [];
  let held = [];
  const compiling = [];
  performance.now = Date.now = () => now;
  Object.defineProperty(Event.prototype, 'timeStamp', { get: () => now });
  window.requestAnimationFrame = (callback) => callbacks.push(callback);
  window.setTimeout = window.setInterval = () => 0;
  window.__clock = {
    changes: compiling,
    compiling: (change) => compiling.push(change),
    hold: (promise) => held.push(promise),
    waiting: () => callbacks.length,
    async run(frames) {
      for (let frame = 0; frame < frames; frame++) {
        now += 1000 / 60;
        const due = callbacks;
        callbacks = [];
        for (const callback of due) callback(now);
        await Promise.all(held);
        held = [];
      }
    },
  };
}

async function open(query = '') {
  const page = await newPage();
  await page.setViewport({ width: 160, height: 100 });
  await page.evaluateOnNewDocument(installClock);
  await page.evaluateOnNewDocument('window.__SAMETICK_HARNESS__ = { attach() {} }');
  await page.goto(site.url + query);
  await expect
    .poll(() => page.evaluate('Boolean(window.__game && __clock.waiting())'), { timeout: 60_000 })
    .toBe(true);
  return page;
}

test('__game works under a paused clock, and its set-ups replay', async () => {
  const page = await open();
  const seen = await page.evaluate(async () => {
    const state = { lives: 9, player: { x: -3, y: 4 } };
    __game.setState(state);
    await __SAMETICK_HARNESS__.controller.settled();
    __game.setState(state);
    const staged = __game.observe();
    __game.act({ key: 'd', down: true });
    await __clock.run(61);
    const after = __game.observe();
    const tape = await __SAMETICK_HARNESS__.controller.run.tape();
    return { staged, after, tape, description: __game.describe(), compiling: __clock.changes };
  });
  expect(seen.compiling).toEqual([1, -1]);
  expect(seen.description).toMatchObject({
    name: 'yard',
    controls: { jump: ['Space', 'Pad0'] },
    units: expect.any(String),
  });
  expect(seen.staged).toMatchObject({ lives: 9, player: { x: -3, y: 4, z: 4 } });
  expect(seen.tape.ticks).toBe(60);
  expect(seen.after.player.x).toBeCloseTo(2, 1);
  const claim = { tick: 60, path: 'player', op: '==', value: seen.after.player };
  expect(await replay({ ...seen.tape, expect: [claim] }, game)).toMatchObject({ compared: 60 });
});

test('hooks that are called before the run has started are carried out in order', async () => {
  const page = await newPage();
  await page.evaluateOnNewDocument(() => {
    window.__SAMETICK_HARNESS__ = { attach() {} };
    addEventListener('DOMContentLoaded', () => {
      const hooks = __THREE_GAME_TEST_HOOKS__;
      window.early = Promise.all([
        typeof window.__game,
        hooks.seed(7),
        hooks.setState('nowhere').catch(({ message }) => message),
        hooks.setState('complete'),
        hooks.setPausedForScreenshot(true),
      ]);
    });
  });
  await page.goto(site.url);
  const [game, , unknown, reached] = await page.evaluate('early');
  expect([game, unknown, reached]).toEqual([
    'undefined',
    expect.stringContaining('nowhere'),
    { state: 'complete' },
  ]);
  expect(
    await page.evaluate(async () => {
      const { run } = __SAMETICK_HARNESS__.controller;
      return [(await run.tape()).seed, run.paused, __GAME_DIAGNOSTICS__.won];
    }),
  ).toEqual([7, true, true]);
  await page.close();
});

test('hooks queue in order when nobody awaits them, and the counts reset at once', async () => {
  const page = await open('?seed=42');
  const seen = await page.evaluate(async () => {
    const hooks = __GAME_TEST_HOOKS__;
    const seeds = [(await __SAMETICK_HARNESS__.controller.run.tape()).seed];
    document.body.dispatchEvent(
      new KeyboardEvent('keydown', { key: 'a', code: 'KeyA', keyCode: 65, bubbles: true }),
    );
    await __clock.run(20);
    const moving = __THREE_GAME_DIAGNOSTICS__;
    const answer = await hooks.setState('complete');
    const complete = __GAME_DIAGNOSTICS__;
    hooks.seed(7);
    const reset = __GAME_DIAGNOSTICS__;
    hooks.setState('lost');
    await __clock.run(10);
    const lost = __GAME_DIAGNOSTICS__;
    const tape = await __SAMETICK_HARNESS__.controller.run.tape();
    hooks.setPausedForScreenshot(true);
    hooks.setReducedMotion(true);
    __THREE_GAME_TEST_HOOKS__.hideDebugUi(true);
    await __clock.run(5);
    const frozen = __GAME_DIAGNOSTICS__.frame;
    const attributes = document.documentElement.getAttributeNames();
    hooks.setPausedForScreenshot(false);
    await hooks.setState('active-play');
    await __clock.run(5);
    const unknown = await (async () => hooks.setState('moon'))().catch((error) => error.message);
    return {
      seeds: [...seeds, tape.seed],
      moving,
      answer,
      complete,
      reset,
      lost,
      frozen,
      attributes,
      unknown,
      again: __GAME_DIAGNOSTICS__,
    };
  });
  expect(seen).toMatchObject({
    seeds: [42, 7],
    moving: {
      frame: 19,
      entities: 31,
      renderer: { calls: 4 },
      canvas: { width: 160, clientHeight: 100, dpr: 1 },
    },
    answer: { state: 'complete' },
    complete: { score: 1, complete: true },
    reset: { frame: 0, score: 0, complete: false },
    lost: { complete: true, lost: true },
    frozen: seen.lost.frame,
    attributes: ['lang', 'data-reduced-motion', 'data-hide-debug-ui'],
    unknown: 'unknown state "moon"; use one of: active-play, complete, lost',
    again: { complete: false, frame: 4 },
  });
  expect(seen.moving.player.speed).toBeCloseTo(5, 1);
  expect(seen.moving.player.position.x).toBeLessThan(-1);
});

test('only a test build holds the adapter', async () => {
  const holdsIt = async (mode) =>
    (await project.readBuild(mode)).some(
      ([path, bytes]) => path.endsWith('.js') && bytes.includes('__GAME_TEST_HOOKS__'),
    );
  expect([await holdsIt('test'), await holdsIt('production')]).toEqual([true, false]);
});
