import { readdirSync, readFileSync } from 'node:fs';
import { verify } from 'sametick/test';
import { expect, test } from 'vitest';
import { processes } from '../agents/processes.js';
import { expectedClock } from '../support/browser.js';
import { sametick, scratchFolder, temporaryFolderEnv } from '../support/cli.js';
import { buildSite } from '../support/pages.js';

const folder = scratchFolder();
const GOLDEN = ['test/fixtures/everything/tapes/golden.json', 'test/fixtures/everything/game.ts'];
const JUMP = 'test/faults/games/tapes/jump.json';
const HARMLESS = 'test/faults/games/shared-initial-state.ts';
const PAGE = 'dist/agents/project/default-page/main.js';

// If a change to the kernel moves these hashes, raise SIMULATION_VERSION, so that users' tapes say that the engine changed.
test('the golden hashes hold in Node, with rollbacks too', async () => {
  for (const command of ['replay', 'check'])
    expect((await sametick([command, GOLDEN[0], '--game', GOLDEN[1], '--json'])).json).toMatchObject({
      ok: true,
      compared: 420,
    });
});

test('the golden hashes hold in Chromium at even and uneven rates, and nothing is left behind', async () => {
  const temporary = folder.write('tmp/keep', '').replace(/keep$/, '');
  const { status, json } = await sametick(
    ['verify', GOLDEN[0], '--game', GOLDEN[1], '--hz', '30,75,jitter,dropped', '--json'],
    {
      env: temporaryFolderEnv(temporary),
    },
  );
  const clock = await expectedClock();
  expect([status, json.clock, json.notes, json.compared]).toEqual([0, clock, [], 420]);
  expect(json.runs.slice(0, 2)).toMatchObject([
    { hz: 30, frames: 211, hash: json.hash },
    { hz: 75, frames: 526, hash: json.hash },
  ]);
  expect(readdirSync(temporary).filter((name) => /sametick|puppeteer/.test(name))).toEqual([]);
  expect(processes().filter(({ command }) => command.includes(temporary))).toEqual([]);
});

test('a compact tape goes through the page in batches, and is compared from its log', async () => {
  const inputs = Array.from({ length: 60 }, (_, at) => ({ tick: at * 4, set: { jump: at % 2 === 0 } }));
  const listed = folder.write('taps.json', { sametick: 1, game: 'faulty', ticks: 240, inputs });
  const compact = listed.replace(/json$/, 'tape');
  await sametick(['convert', listed, compact, '--game', HARMLESS]);
  expect(await verify(compact, HARMLESS, { hz: [60] })).toMatchObject({
    compared: 240,
    runs: [{ frames: 241 }],
  });
});

test('they hold in Firefox, from a minified build under a subpath', async () => {
  const dist = await buildSite(folder, 'golden', GOLDEN[1], PAGE);
  expect(
    await verify(...GOLDEN, { dist, base: '/games/golden/', browser: 'firefox', hz: [144] }),
  ).toMatchObject({
    compared: 420,
    clock: 'injected',
    notes: [],
  });
  await expect(verify(JUMP, HARMLESS, { dist, hz: [60] })).rejects.toThrow(
    /did not start|not of this game file/,
  );
});

const replaceMaths = (power) => ({
  name: 'host-maths',
  enforce: 'pre',
  load: (id) =>
    id.endsWith('kernel/data/maths.js')
      ? `export const exactFunctions = () => ({}); export const power = ${power};`
      : null,
});

test('with the patch off, the browsers differ from the golden hashes and from each other', async () => {
  const dist = await buildSite(folder, 'unpatched', GOLDEN[1], PAGE, {
    workerPlugins: [replaceMaths('Math.pow')],
  });
  const results = [];
  for (const browser of ['chromium', 'firefox'])
    results.push(await verify(...GOLDEN, { dist, browser, hz: [30], throws: false }));
  for (const { ok, firstMismatch, problems } of results)
    expect([ok, firstMismatch < 20, problems[0]]).toEqual([
      false,
      true,
      expect.stringMatching(/tick \d+: the state differs/),
    ]);
  expect(results[0].runs[0].hash).not.toBe(results[1].runs[0].hash);
});

test('a build that ends with ** in the simulation is refused', () =>
  expect(
    buildSite(folder, 'operator', GOLDEN[1], PAGE, { workerPlugins: [replaceMaths('(a, b) => a ** b')] }),
  ).rejects.toThrow(/engines round differently/));

test.each([
  ['input-per-frame', 200, /the page recorded another tape/],
  ['tick-per-frame', 2, /2 ticks had run instead of 4/],
])('a page with %s fails at a named tick', async (page, firstMismatch, message) => {
  const dist = await buildSite(folder, page, HARMLESS, `test/faults/pages/${page}.ts`);
  const { status, json } = await sametick([
    'verify',
    JUMP,
    '--game',
    HARMLESS,
    '--dist',
    dist,
    '--hz',
    '30',
    '--json',
  ]);
  expect([status, json.firstMismatch, json.problems[0]]).toEqual([
    1,
    firstMismatch,
    expect.stringMatching(message),
  ]);
});

test('a game that plays differently in a browser fails at its tick', () =>
  expect(verify(JUMP, 'test/faults/games/host-sniffing.ts', { hz: [30] })).rejects.toThrow(
    /tick 77: the state differs from Node's/,
  ));

test('a missing or broken browser, a bad rate and a game that throws each give one message', async () => {
  const attempt = (game, args, env = {}) => sametick(['verify', JUMP, '--game', game, ...args], { env });
  const line = (pattern) => expect.stringMatching(new RegExp(`^sametick: .*${pattern}.*\\n$`));
  expect(await attempt(HARMLESS, [], { SAMETICK_BROWSER: '/nowhere/chrome' })).toMatchObject({
    status: 2,
    stderr: line('no browser at /nowhere/chrome'),
  });
  expect(await attempt(HARMLESS, ['--browser', process.execPath])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('did not start'),
  });
  expect(await attempt(HARMLESS, ['--hz', '60,fast'])).toMatchObject({
    status: 2,
    stderr: line('--hz takes rates'),
  });
  expect(await attempt('test/faults/games/nan.ts', [])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^problem: tick 33: .* is NaN/),
  });
});

test("the page's bundle holds no Rapier, and with physics: false nothing does", async () => {
  const files = (dist) => readdirSync(`${dist}/assets`).filter((name) => !name.endsWith('.map'));
  const withRapier = (dist) =>
    files(dist).filter((name) =>
      readFileSync(`${dist}/assets/${name}`, 'latin1').includes('rawrigidbodyset'),
    );
  const page = 'test/faults/pages/tick-per-frame.ts';
  expect(
    withRapier(await buildSite(folder, 'physics', HARMLESS, page)).map((name) => name.split('-')[0]),
  ).toEqual(['entry', 'rapier']);
  const bare = folder.write(
    'bare.ts',
    "import { defineGame } from 'sametick'; export default defineGame({ name: 'bare', physics: false, tick() {} });",
  );
  expect(withRapier(await buildSite(folder, 'bare', bare, page))).toEqual([]);
});
