import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { buildPage, startBrowser } from '../support/browser.js';
import { sametick, scratchFolder } from '../support/cli.ts';
import { processes } from './processes.ts';
import { actionsOf, BUMP, equalTicks, until } from './support.ts';

const scratch = scratchFolder();
const site = await buildPage(BUMP, { page: 'test/net/page.ts' });
const server = await processes().serve(BUMP, [
  '--dist',
  site.folder,
  '--out',
  join(scratch.path, 'matches'),
  '--grace-seconds',
  '60',
  '--delay-ticks',
  '0',
]);
// With these, WebRTC can use the loopback address, and announces no name on the network.
const args = ['--allow-loopback-in-peer-connection', '--disable-features=WebRtcHideLocalIpsWithMdns'];
const browsers = await Promise.all([0, 1].map(() => startBrowser({ clock: 'injected', args })));
afterAll(() => Promise.all(browsers.map(({ browser }) => browser.close())).finally(site.remove));

async function visit(browser, query) {
  const page = await browsers[browser].newPage();
  await page.goto(`${server.url}?${query}`);
  await started(page);
  return page;
}

const started = (page) =>
  until(() => page.evaluate(() => globalThis.run !== undefined || globalThis.failures?.length > 0));
const status = (page) =>
  page.evaluate(() => ({ ...match.status, tick: run.tick, players: run.observed.players, failures }));
const confirmed = (page) => page.evaluate(() => match.confirmed());
const reach = (page) => page.evaluate(() => reached());

/** Presses real keys until every page has rolled back and confirmed this many more ticks. */
async function play(pages, ticks) {
  const goal = Math.max(...(await Promise.all(pages.map(reach)))) + ticks;
  let turn = 0;
  await until(async () => {
    for (const [index, page] of pages.entries())
      await page.keyboard[turn % 8 < 4 ? 'down' : 'up'](
        'WASD'[(index + (turn >> 3)) % 4].replace(/^/, 'Key'),
      );
    turn++;
    const states = await Promise.all(
      pages.map((page) => page.evaluate(async () => [await reached(), match.status.rollbacks])),
    );
    return states.every(([tick, rollbacks]) => tick >= goal && rollbacks > 0);
  });
}

test('two browsers agree over WebRTC, and the guest is told when the host leaves', async () => {
  const host = await visit(0, 'room=direct&via=webrtc&hz=60');
  const guest = await visit(1, 'room=direct&via=webrtc&hz=30');
  await play([host, guest], 180);
  expect(equalTicks(await confirmed(guest), await host.evaluate(() => run.tape()))).toBeGreaterThanOrEqual(
    180,
  );
  expect(await status(guest)).toMatchObject({ player: 1, players: [0, 1], desyncs: 0, failures: [] });
  const channel = await guest.evaluate(() =>
    channels.map(({ ordered, maxRetransmits, readyState }) => [ordered, maxRetransmits, readyState]).at(-1),
  );
  expect(channel).toEqual([false, 0, 'open']);
  await host.evaluate(() => match.leave());
  expect(await until(async () => (await status(guest)).failures[0])).toBe('the host has left');
  await Promise.all([host.close(), guest.close()]);
});

test('two browsers at different rates and a late joiner agree with the server, through a hidden tab, a reload and a closed tab', async () => {
  const slow = await visit(0, 'room=pen&hz=30');
  let fast = await visit(1, 'room=pen&hz=144');
  await play([slow, fast], 90);
  const late = await visit(0, 'room=pen&hz=60');

  // With no frames, the page stands still, and its worker keeps up with the match.
  const hiddenAt = await slow.evaluate(() => hide(true));
  await play([fast, late], 90);
  expect((await status(slow)).tick).toBe(hiddenAt);
  await until(async () => (await reach(slow)) > hiddenAt + 80);
  await slow.evaluate(() => hide(false));
  await until(async () => (await status(slow)).tick > hiddenAt + 90);

  // A reload gets the seat back.
  await fast.reload();
  await started(fast);
  await until(async () => (await slow.evaluate(() => run.dump())).away.length === 0);
  expect((await status(fast)).player).toBe(1);
  // So does a new tab, once that one is closed.
  await fast.close({ runBeforeUnload: true });
  await until(async () => (await slow.evaluate(() => run.dump())).away.includes(1));
  fast = await visit(1, 'room=pen&hz=144');
  await play([slow, fast, late], 60);
  const pages = [slow, fast, late];
  for (const [player, page] of pages.entries())
    expect(await status(page)).toMatchObject({ player, players: [0, 1, 2], desyncs: 0, failures: [] });
  const misuse = await late.evaluate(() =>
    Promise.all(
      [async () => run.setState({}), () => run.restart(), () => run.tape()].map((call) =>
        call().catch(String),
      ),
    ),
  );
  expect(misuse).toEqual([
    expect.stringContaining('only its inputs'),
    expect.stringContaining('not for online play'),
    expect.stringContaining('from its start'),
  ]);

  const seen = await Promise.all(pages.map(confirmed));
  await late.evaluate(() => match.leave());
  await until(
    async () =>
      (await status(slow)).players.length === 2 &&
      (await slow.evaluate(() => run.tape())).inputs.some((entry) => entry.leave === 2),
  );
  await server.stop();
  const path = /saved (\S+pen\S+)/.exec(server.output)[1];
  await sametick(['convert', path, `${path}.json`]);
  const truth = JSON.parse(readFileSync(`${path}.json`, 'utf8'));
  // The reloaded page counts from its return.
  for (const [index, least] of [240, 60, 150].entries())
    expect(equalTicks(seen[index], truth)).toBeGreaterThanOrEqual(least);
  expect(['join', 'leave'].map((kind) => actionsOf(truth, kind).map(([who]) => who))).toEqual([[1, 2], [2]]);
  expect(new Set(truth.inputs.filter((entry) => entry.set).map((entry) => entry.player ?? 0)).size).toBe(3);
  expect((await sametick(['replay', path, '--game', BUMP, '--json'])).json).toMatchObject({
    ok: true,
    compared: truth.ticks,
  });
});
