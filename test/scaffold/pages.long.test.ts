// The starter and the platformer as a player meets them: built, and driven by keys, a gamepad, fingers and the mouse.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatTape } from 'sametick';
import { replay } from 'sametick/test';
import { build } from 'vite';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { Driver } from '../../dist/agents/browser/driver.js';
import { serveFolder, startBrowser } from '../support/browser.js';
import { scratchFolder } from '../support/cli.js';

const GAMES = ['starter', 'platformer'];
const PHONE = { width: 320, height: 400, hasTouch: true, isMobile: true };
const scratch = scratchFolder();
const opened = [];
let site;
let launched;

beforeAll(async () => {
  for (const name of GAMES)
    await build({
      root: `scaffold/${name}`,
      logLevel: 'silent',
      build: { outDir: join(scratch.path, name) },
    });
  site = await serveFolder(scratch.path);
  launched = await startBrowser({ clock: 'injected' });
});
afterEach(async () => {
  for (const { page, errors } of opened.splice(0)) {
    await page.evaluate(() => localStorage.clear());
    await page.close();
    expect(errors).toEqual([]);
  }
});
afterAll(async () => {
  await launched?.browser.close();
  await site?.close();
});

async function open(name, { viewport = { width: 160, height: 100 }, browser = launched } = {}) {
  const driver = await Driver.open(browser, `${site.url}${name}/`, { start: { seed: 7 }, viewport });
  const { page } = driver;
  const game = {
    driver,
    page,
    nowMs: 0,
    send: (command) => page.evaluate((command) => __SAMETICK_HARNESS__.run.send(command), command),
    /** Plays on, and returns what is observed then. */
    async wait(ms) {
      const times = Array.from({ length: ms / 100 }, (_, frame) => game.nowMs + (frame + 1) * 100);
      game.nowMs += ms;
      await driver.frames(times);
      return page.evaluate(() => __SAMETICK_HARNESS__.run.latest.observed);
    },
  };
  if (browser !== launched) return game;
  // Events are stamped with real time. With frames far ahead of it, each counts from the next tick.
  game.nowMs = 3_600_000;
  await game.wait(100);
  opened.push(driver);
  return game;
}

const textOf = (page, selector) => page.$eval(selector, (element) => element.textContent);

// With RECORD=1, this records the starter's tapes/win.json again.
test('the starter is won with real keys, and the tape of it replays', async ({ onTestFinished, skip }) => {
  skip(process.platform === 'darwin', 'Chromium on macOS cannot be told when to begin a frame');
  const browser = await startBrowser();
  onTestFinished(() => browser.browser.close());
  const game = await open('starter', { browser });
  const held = new Set();
  async function hold(keys) {
    for (const [code, down] of Object.entries(keys)) {
      if (down !== held.has(code)) await game.driver.key(down ? 'keyDown' : 'keyUp', code, game.nowMs + 8);
      held[down ? 'add' : 'delete'](code);
    }
  }
  for (let seen = await game.wait(900); !seen.won && !seen.lost; seen = await game.wait(100)) {
    const { x, z } = await game.page.evaluate(() => {
      const { run } = __SAMETICK_HARNESS__;
      const { player } = run.observed;
      const speed = run.entities('ball')[0].velocity();
      const ways = run
        .entities('ember')
        .map((ember) => ({ x: ember.position().x - player.x, z: ember.position().z - player.z }));
      const [way = speed] = ways.sort((a, b) => Math.hypot(a.x, a.z) - Math.hypot(b.x, b.z));
      return { x: way.x - speed.x * 0.3, z: way.z - speed.z * 0.3 };
    });
    const least = Math.hypot(x, z) * 0.38;
    await hold({
      KeyA: x < -least,
      KeyD: x > least,
      KeyW: z < -least,
      KeyS: z > least,
      Space: game.nowMs === 1300,
    });
  }
  await game.wait(200);
  expect(await textOf(game.page, '.banner h1')).toBe('The beacon is lit');
  const recorded = await game.page.evaluate(() => __SAMETICK_HARNESS__.run.tape());
  const expected = Object.entries({ score: 5, won: true }).map(([path, value]) => ({
    tick: recorded.ticks,
    path,
    op: '==',
    value,
  }));
  const tape = {
    ...recorded,
    note: 'Recorded in Chromium from key events: all five embers.',
    expect: expected,
  };
  expect(await replay(tape, 'scaffold/starter/src/game.ts')).toMatchObject({ compared: tape.ticks });
  if (process.env.RECORD) writeFileSync('scaffold/starter/tapes/win.json', formatTape(tape));
});

test.each(GAMES)('%s is played and retried with fingers', async (name) => {
  const { page, wait, send } = await open(name, { viewport: PHONE });
  const centre = (selector) =>
    page.$eval(selector, (element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return [x + width / 2, y + height / 2];
    });
  expect(await page.$('#loading')).toBeNull();
  const { player: from } = await wait(1100);
  const [x, y] = await centre('[data-touch=stick]');
  const fingers = [
    await page.touchscreen.touchStart(x + 45, y),
    await page.touchscreen.touchStart(...(await centre('[data-touch=jump]'))),
  ];
  const { player } = await wait(400);
  expect(player.x).toBeGreaterThan(from.x + 0.3);
  expect(player.y).toBeGreaterThan(from.y + 0.5);
  for (const finger of fingers) await finger.end();

  await send('test:lost');
  expect((await wait(200)).lost).toBe(true);
  await page.touchscreen.tap(...(await centre('.banner button')));
  expect((await wait(300)).lost).toBe(false);
});

test.each(GAMES)('%s is played and retried with a gamepad', async (name) => {
  const { page, wait, send } = await open(name);
  const holdPad = (axes, down) =>
    page.evaluate(
      (axes, down) => {
        const buttons = Array.from({ length: 17 }, (_, index) => ({ value: Number(index === down) }));
        navigator.getGamepads = () => [{ connected: true, mapping: 'standard', axes, buttons }];
      },
      axes,
      down,
    );
  const { player: from } = await wait(1100);
  await holdPad([-1, 0], 0);
  const { player } = await wait(500);
  expect(player.x).toBeLessThan(from.x - 0.3);
  expect(player.y).toBeGreaterThan(from.y + 0.5);
  await send('test:lost');
  expect((await wait(200)).lost).toBe(true);
  await holdPad([0, 0], 9);
  expect((await wait(300)).lost).toBe(false);
});

test('in the platformer, forward is where the mouse has turned the camera', async () => {
  const { page, wait } = await open('platformer', { viewport: { width: 320, height: 100 } });
  // A captured mouse reports no true movement in a headless browser. When capture is refused, dragging turns.
  await page.$eval(
    'canvas',
    (canvas) => Object.assign(canvas, { requestPointerLock: () => Promise.reject() }) && undefined,
  );
  await page.mouse.move(20, 80);
  await page.mouse.down();
  await page.mouse.move(280, 80, { steps: 4 });
  await wait(200);
  await page.keyboard.down('KeyW');
  expect((await wait(600)).player.x).toBeGreaterThan(1);
});

test('the platformer opens the save of 0.1.0, and leaves a damaged one as it is while it saves beside it', async () => {
  const store = ({ page }, text) => page.evaluate((text) => localStorage.setItem('skerry-post', text), text);
  const damaged = '{"version":1,"level":1,"flag":0,"letters":7}';
  await store(await open('platformer'), readFileSync('test/fixtures/platformer-0.1.0.save', 'utf8'));
  const old = await open('platformer');
  expect(await old.wait(200)).toMatchObject({ level: 1, flag: 1, score: 8 });

  await store(old, damaged);
  const fresh = await open('platformer');
  expect(await fresh.page.$eval('.toast', (toast) => toast.textContent)).toContain('could not be opened');
  await fresh.page.keyboard.down('KeyW');
  expect(await fresh.wait(1400)).toMatchObject({ level: 0, score: 2 });
  const next = await open('platformer');
  expect((await next.wait(200)).score).toBe(2);
  expect(await next.page.evaluate(() => localStorage.getItem('skerry-post'))).toBe(damaged);
});
