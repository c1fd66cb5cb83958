// The arena's own page in real browsers: alone on a gamepad and on a phone, and in a full match over a bad line.
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { join } from 'node:path';
import { createServer, joinMatch } from 'sametick/server';
import { replay } from 'sametick/test';
import sirv from 'sirv';
import { build } from 'vite';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { Driver } from '#dist/agents/browser/driver.js';
import { fight } from '../../scaffold/arena/src/rules/playing.ts';
import { badLine } from '../net/bad-line.ts';
import { equalTicks, until } from '../net/support.ts';
import { startBrowser } from '../support/browser.js';
import { scratchFolder } from '../support/cli.ts';

const GAME = 'scaffold/arena/src/game.ts';
const FAULTS = { roundTripMs: 150, loss: 0.03 };
const MARKUP = '<img src=x>';
const scratch = scratchFolder();
const [site, out] = ['site', 'matches'].map((name) => join(scratch.path, name));
await build({ root: 'scaffold/arena', logLevel: 'silent', build: { outDir: site } });

const ends = [];
const rooms = await createServer({
  game: GAME,
  out,
  log() {},
  maxPlayers: 8,
  graceSeconds: 120,
  onCreate: () => ({ params: { rounds: 1, knockouts: 3, roundSeconds: 45, botSkill: 0 } }),
  onEnd: (end) => ends.push(end),
});
const http = createHttpServer(sirv(site)).listen(0, '127.0.0.1');
rooms.attach(http);
await once(http, 'listening');
const { port } = http.address();
const server = `http://127.0.0.1:${port}/`;
const browsers = await Promise.all([0, 1].map(() => startBrowser({ clock: 'real' })));
afterAll(async () => {
  await Promise.all(browsers.map(({ browser }) => browser.close()));
  await rooms.close();
  http.close();
});

function prepare(harness) {
  const { configure } = harness;
  harness.configure = (options) => {
    globalThis.match = options.online;
    return configure(options);
  };
  const buttons = Array.from({ length: 17 }, () => ({ value: 0 }));
  globalThis.pad = { connected: true, mapping: 'standard', axes: [0, 0, 0, 0], buttons };
  navigator.getGamepads = () => [pad];
  // On the real clock, ten frames a second leave the processor to the simulations.
  if (location.search)
    globalThis.requestAnimationFrame = (callback) => setTimeout(() => callback(performance.now()), 100);
  // These tests read no pixels, and a software renderer would take both cores.
  for (const draw of ['drawArrays', 'drawElements', 'drawArraysInstanced', 'drawElementsInstanced', 'clear'])
    WebGL2RenderingContext.prototype[draw] = () => {};
}

async function visit(browser, url, options = {}) {
  const driver = await Driver.open(browsers[browser], url, {
    prepare,
    viewport: { width: 568, height: 260 },
    ...options,
  });
  const { page } = driver;
  onTestFinished(() => page.close());
  const observed = () => driver.call(({ run }) => run.latest.observed);
  const text = (selector) =>
    page.evaluate((selector) => document.querySelector(selector)?.textContent, selector);
  return { driver, page, observed, text };
}

/** Every value that the tape has for an input. */
const valuesOf = (tape, name) => tape.inputs.flatMap(({ set }) => set?.[name] ?? []);

test('a gamepad picks a loadout, readies up, turns, walks and fires', async () => {
  const { driver, page, observed } = await visit(0, server, {
    clock: 'stepped',
    start: { params: { botSkill: 0 } },
  });
  const hold = async (buttons, ms) => {
    await page.evaluate(
      (held) => pad.buttons.map((button, index) => (button.value = +held.includes(index))),
      buttons,
    );
    await driver.pass(ms);
  };
  for (const buttons of [[5], [9], []]) await hold(buttons, 100);
  const before = await observed();
  expect(before).toMatchObject({ phase: 'countdown', seats: { 0: { loadout: 1 } } });
  await driver.call(({ run }) => run.send('test:active-play'));
  await hold([], 100);
  await page.evaluate(() => Object.assign(pad, { axes: [0, -1, 0.5, 0] }));
  await hold([6, 7], 400);
  const after = await observed();
  const yaws = valuesOf(await driver.call(({ run }) => run.tape()), 'yaw');
  expect(yaws.at(-1)).toBeLessThan(yaws[0] - 0.15);
  expect(after.player.z).toBeLessThan(before.player.z - 1);
  expect(after.seats[0].shellReady).toBeLessThan(0.5);
  expect(after.seats[0].struck).not.toEqual([0, 0, 0]);
  expect(driver.errors).toEqual([]);
});

test('on a phone, the thumb that fires also aims, and the one that walks does not', async () => {
  const viewport = { width: 320, height: 568, hasTouch: true, isMobile: true };
  const { driver, page, observed } = await visit(0, server, { clock: 'stepped', viewport });
  await page.tap('.loadouts label:last-child');
  await page.tap('.lobby button');
  await driver.pass(200);
  expect(await observed()).toMatchObject({ phase: 'countdown', seats: { 0: { loadout: 2 } } });
  const drag = async (name) => {
    const { x, y } = await (await page.$(`[data-touch=${name}]`)).clickablePoint();
    const touch = await page.touchscreen.touchStart(x, y);
    await touch.move(x - 40, y);
    await driver.call((harness) => harness.browserFrame());
    await driver.pass(100);
    await touch.end();
    return driver.call(({ run }) => run.tape());
  };
  const [facing, ...turns] = valuesOf(await drag('stick'), 'yaw');
  expect(turns).toEqual([]);
  const tape = await drag('fire');
  expect(valuesOf(tape, 'fire')).toContain(true);
  expect(valuesOf(tape, 'yaw').at(-1) - facing).toBeCloseTo(0.24, 2);
  expect(driver.errors).toEqual([]);
});

test('two browsers and six Node clients play a round at 150 ms with loss, and all agree with the tape', async () => {
  const lines = [await badLine(port, FAULTS), await badLine(port, FAULTS)];
  const pages = await Promise.all(lines.map(({ url }, browser) => visit(browser, `${url}?room=final`)));
  const joinAs = (name) =>
    joinMatch({ game: GAME, server, room: 'final', player: { name }, predict: false, faults: FAULTS });
  const clients = await Promise.all(['Ada', 'Bo', 'Cy', 'Di', 'Ed'].map(joinAs));
  const [witness] = clients;
  const statusOf = ({ page }) => page.evaluate(() => match.status);

  // The lobby. A name stays text, and nothing begins until the last player is ready.
  await pages[0].page.type('.name-field', MARKUP);
  await until(async () => (await pages[1].text('.roster'))?.includes(MARKUP));
  expect(await pages[1].page.$('img')).toBeNull();
  for (const client of clients) client.setInput({ restart: true });
  await pages[0].page.click('.lobby button');
  await until(() => witness.observe().seats.filter(({ bot, ready }) => ready && !bot).length === 6);
  expect(witness.observe().phase).toBe('lobby');
  await pages[1].page.keyboard.press('KeyR');
  await until(() => witness.observe().phase !== 'lobby');
  const begunTick = witness.confirmed().firstTick + witness.confirmed().hashes.length;

  // One joins late, and one browser loses its connection. Only then does the shooting start.
  lines[1].cut();
  const late = await joinAs('Flo');
  clients.push(late);
  await until(async () => (await statusOf(pages[1])).reconnections > 0);
  await until(() => witness.observe().seats.every(({ bot, away }) => !bot && !away));
  for (const { page } of pages) for (const key of ['KeyW', 'KeyF', 'KeyE']) await page.keyboard.down(key);
  const players = await Promise.all(pages.map(async (page) => (await statusOf(page)).player));
  const hasFired = ({ player, struck }) => !players.includes(player) || struck.some(Boolean);
  await until(() => witness.observe().seats.every(hasFired));
  const timer = setInterval(() => {
    // They hold their ground, so that their aim is still true on a machine that is seconds behind.
    for (const client of clients)
      client.setInput({ ...client.read((world) => fight(world, client.player)), move: [0, 0] });
  }, 100);
  const end = await until(() => ends[0]).finally(() => clearInterval(timer));

  const { observed, compared } = await replay(end.tape, GAME);
  const [winner] = observed.seats.toSorted((a, b) => b.knockouts - a.knockouts || a.falls - b.falls);
  expect(winner.knockouts).toBeGreaterThan(0);
  expect(end).toMatchObject({ cause: 'finished', result: { winner: winner.name, player: winner.player } });
  expect(compared).toBe(end.ticks);
  for (const client of clients) {
    expect(await client.ended).toMatchObject({ cause: 'finished', result: end.result });
    expect([client.observe(), client.status.desyncs]).toEqual([observed, 0]);
    expect(equalTicks(client.confirmed(), end.tape)).toBeGreaterThan(60);
  }
  expect(late.confirmed().firstTick).toBeGreaterThanOrEqual(begunTick);
  for (const [index, { driver, page, text }] of pages.entries()) {
    const title = winner.player === players[index] ? 'You win!' : `${winner.name} wins`;
    await until(async () => (await text('.ending h1')) === title);
    await until(async () => (await pages[index].observed()).phase === 'over');
    expect(await pages[index].observed()).toEqual(observed);
    expect(equalTicks(await page.evaluate(() => match.confirmed()), end.tape)).toBeGreaterThan(60);
    const { desyncs, roundTripMs, rollbacks } = await statusOf(pages[index]);
    expect([desyncs, roundTripMs >= 150, rollbacks > 0, lines[index].counts.lost > 0]).toEqual([
      0,
      true,
      true,
      true,
    ]);
    expect([await page.$('img'), driver.errors]).toEqual([null, []]);
  }
  // A desync would have left a report beside the tape.
  expect(readdirSync(out)).toHaveLength(1);
});
