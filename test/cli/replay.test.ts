import { readFileSync, truncateSync } from 'node:fs';
import fc from 'fast-check';
import { UsageError } from 'sametick';
import { loadGame } from 'sametick/test';
import { beforeAll, describe, expect, test } from 'vitest';
import { readTape } from '../../dist/kernel/tape/read.js';
import { sametick, scratchFolder } from '../support/cli.js';

const folder = scratchFolder();
const source = (gain = 1) => `import { button, command, defineGame } from 'sametick';
export default defineGame({
  name: 'tally', physics: false, input: { add: button() }, commands: { fail: command({ why: 'string' }) }, params: { a: 1, b: { c: 1, d: 2 } },
  state: () => ({ total: 0 }),
  onCommand: { fail(_, { why }) {
    throw new Error(why);
  } },
  tick(world) { if (world.input(0).add) world.state.total += ${gain}; if (world.tick === 0) console.log('noise'); },
  observe: (world) => world.state,
});`;
const game = folder.write('game.ts', source());
const WRITTEN = {
  sametick: 1,
  game: 'tally',
  note: 'mine',
  ticks: 100,
  inputs: [{ tick: 40, set: { add: true } }],
  expect: [{ tick: 100, path: 'total', op: '==', value: 60 }],
};
let files = 0;
const tapeFile = (contents) => folder.write(`tape-${files++}.json`, contents);
const replay = (contents, ...more) =>
  sametick(['replay', tapeFile(contents), '--game', game, '--json', ...more]);
let recorded;

beforeAll(async () => {
  const path = tapeFile(WRITTEN);
  expect((await sametick(['replay', path, '--game', game, '--update'])).status).toBe(0);
  recorded = JSON.parse(readFileSync(path, 'utf8'));
});

test('a written tape compares nothing, and --update gives it hashes and keeps the rest', async () => {
  expect(await replay(WRITTEN)).toMatchObject({
    status: 0,
    json: { ok: true, ticks: 100, compared: 0, firstMismatch: null, expectations: 1 },
  });
  expect(recorded).toMatchObject(WRITTEN);
  expect((await replay(recorded)).json).toMatchObject({
    ok: true,
    compared: 100,
    hash: expect.stringMatching(/^[0-9a-f]{16}$/),
  });
});

test('a tape saved with a BOM, CRLF and other key order gives the same result', async () => {
  const reversed = (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
  const saved = await replay(`\uFEFF${JSON.stringify(recorded, reversed, '\t').replaceAll('\n', '\r\n')}`);
  expect(saved.json).toMatchObject({ ok: true, compared: 100 });
});

describe('a mismatch names its tick and its cause', () => {
  const otherHashes = () => [recorded.hashes[0], `AAAA${recorded.hashes[1].slice(4)}`];
  test.each([
    ['tape edited', 41, () => ({ inputs: [...recorded.inputs, { tick: 41, set: { add: false } }] })],
    ['engine changed', 60, () => ({ hashes: otherHashes(), build: { ...recorded.build, simulation: 0 } })],
    ['not deterministic', 60, () => ({ hashes: otherHashes() })],
  ])('%s', async (cause, firstMismatch, change) => {
    expect(await replay({ ...recorded, ...change() })).toMatchObject({
      status: 1,
      json: { ok: false, cause, firstMismatch, compared: firstMismatch },
    });
  });

  test('game changed, and --update leaves a tape alone while its expectations fail', async () => {
    const path = tapeFile(recorded);
    const changed = folder.write('changed.ts', source(2));
    const { status, stdout } = await sametick(['replay', tapeFile(WRITTEN), path, '--game', changed]);
    expect([status, stdout]).toEqual([
      1,
      expect.stringMatching(
        /DIFFERS at tick 40[\s\S]*the game changed[\s\S]*tick 100: expected total == 60, but it is 120/,
      ),
    ]);
    expect((await sametick(['replay', path, '--game', changed, '--update'])).status).toBe(1);
    expect(JSON.parse(readFileSync(path, 'utf8'))).toEqual(recorded);
  });
});

test.each([
  ['cut short', () => JSON.stringify(recorded).slice(0, 200), /not valid JSON, or is cut short/],
  ['empty', () => '', /not valid JSON/],
  ['unrelated', () => ({ name: 'package' }), /not a tape/],
  ["another game's", () => ({ ...WRITTEN, game: 'other' }), /for the game "other", not "tally"/],
  ['of a later format', () => ({ ...WRITTEN, sametick: 2 }), /upgrade sametick/],
  [
    'an unknown input',
    () => ({ ...WRITTEN, inputs: [{ tick: 3, set: { ad: true } }] }),
    /inputs\[0\], tick 3: unknown input "ad"; use one of: add/,
  ],
  [
    'wrong about who is away',
    () => ({ ...WRITTEN, inputs: [{ tick: 3, away: 1 }] }),
    /away must be a list of players/,
  ],
  ['an input past the end', () => ({ ...WRITTEN, inputs: [{ tick: 100, set: {} }] }), /past the end/],
  ['too long', () => ({ ...WRITTEN, ticks: 1e12 }), /ticks must be a whole number from 0 to 10000000/],
  ['short of hashes', () => ({ ...recorded, hashes: recorded.hashes.slice(0, 1) }), /cover 60 of 100 ticks/],
  [
    'nested without end',
    () =>
      JSON.stringify(WRITTEN).replace('"note"', `"params":{"b":${'['.repeat(1e5)}${']'.repeat(1e5)}},"note"`),
    /nested more than 100/,
  ],
])('a tape that is %s gives one line and status 2', async (_, make, message) => {
  const { status, stdout, stderr } = await sametick(['replay', tapeFile(make()), '--game', game]);
  expect([status, stdout, stderr.trimEnd().split('\n')]).toEqual([2, '', [expect.stringMatching(message)]]);
});

test('a bad call or game file gives status 2', async () => {
  const tape = tapeFile(WRITTEN);
  const huge = tapeFile('');
  truncateSync(huge, 300 * 2 ** 20);
  for (const [args, message] of [
    [[tape, '--gmae', game], /unknown option '--gmae|required option '--game/],
    [[huge, '--game', game], /limit of 256 MB/],
    [[tape, '--game', 'missing.ts'], /no such file/],
    [[tape, '--game', folder.write('syntax.ts', 'export default {')], /cannot build/],
    [[tape, '--game', folder.write('plain.ts', 'export default {}')], /export default defineGame/],
    [[tape, '--game', folder.write('node.ts', "import 'node:fs'")], /imports node:fs/],
    [[tape, '--game', game, '--until', 'soon'], /--until: .*number/],
  ])
    expect(await sametick(['replay', ...args])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(message),
    });
});

test('a game that throws gives status 1, its tick and its own line, and its text cannot steer the terminal', async () => {
  const tape = tapeFile({
    ...WRITTEN,
    inputs: [{ tick: 7, command: 'fail', args: { why: 'oops\u001b[2J' } }],
  });
  const { status, stdout } = await sametick(['replay', tape, '--game', game]);
  expect([status, stdout]).toEqual([1, expect.stringMatching(/tick 7: oops\\u001b\[2J\n.*game\.ts:6:/)]);
});

test('every check has the same result fields, and prints its verdict last', async () => {
  const tape = tapeFile(WRITTEN);
  const calls = [
    ['replay', tape, '--game', game],
    ['check', tape, '--game', game],
    ['diff', tape, tape],
    ['order', game, '--orders', '{"order":"hold"}'],
  ];
  for (const call of calls) {
    const [{ json }, { stdout }] = await Promise.all([sametick([...call, '--json']), sametick(call)]);
    expect(json).toMatchObject({ ok: true, problems: [], warnings: expect.any(Array) });
    expect(stdout).toMatch(/^ok\n$/m);
  }
});

test('diff names what differs between two tapes, and between two dumps', async () => {
  const a = tapeFile(WRITTEN);
  const b = tapeFile({ ...WRITTEN, inputs: [{ tick: 45, set: { add: true } }] });
  expect(await sametick(['diff', a, tapeFile(recorded), '--game', game])).toMatchObject({ status: 0 });
  expect(await sametick(['diff', a, b])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^problem: tick 40: the input/m),
  });
  expect((await sametick(['diff', a, b, '--game', game])).stdout).toMatch(
    /tick 40: state.total: 1 against 0/,
  );
  const dump = async (tape) =>
    tapeFile((await sametick(['replay', tape, '--game', game, '--until', '50', '--dump'])).stdout);
  expect(await sametick(['diff', await dump(a), await dump(b)])).toMatchObject({
    status: 1,
    stdout: 'problem: state.total: 10 against 5\nFAILS\n',
  });
});

test('whatever is put in any field of a tape, it is read or refused with a message', async () => {
  const loaded = await loadGame(game);
  const whole = {
    ...recorded,
    inputs: [...recorded.inputs, { tick: 1, command: 'fail', args: { why: '' } }, { tick: 2, join: 1 }],
  };
  const pathsIn = (value, path = []) => [
    path,
    ...(value && typeof value === 'object'
      ? Object.keys(value).flatMap((key) => pathsIn(value[key], [...path, key]))
      : []),
  ];
  let refused = 0;
  fc.assert(
    fc.property(fc.constantFrom(...pathsIn(whole).slice(1)), fc.jsonValue(), (path, junk) => {
      const tape = structuredClone(whole);
      path.slice(0, -1).reduce((value, key) => value[key], tape)[path.at(-1)] = junk;
      try {
        readTape(tape, loaded);
      } catch (error) {
        expect(error).toBeInstanceOf(UsageError);
        refused++;
      }
    }),
    { seed: 1, numRuns: 2000 },
  );
  expect(refused).toBeGreaterThan(500);
});

// This file never changes: it stands for the tapes that users have stored.
test('a format 1 tape opens whole', async () => {
  const tape = JSON.parse(readFileSync('test/fixtures/format-1.json', 'utf8'));
  const {
    start,
    ticks,
    log,
    expect: expectations,
    hashes,
  } = readTape(tape, await loadGame('test/fixtures/everything/game.ts'));
  expect([start, ticks, expectations.length, hashes.length]).toEqual([
    { seed: 7, players: 1, params: { wind: 0.5 } },
    420,
    6,
    840,
  ]);
  expect([log.input(122, 0), log.input(100, 1)]).toEqual([
    [0, -500, 1, 1000, 0, 3000],
    [0, 0, 0, 0, -22000, 0],
  ]);
  expect([60, 80, 150, 200, 300].flatMap((tick) => log.at(tick).actions)).toEqual([
    { command: 'plant', args: { x: 2.5 }, player: 0 },
    { join: 1 },
    { params: { wind: 2 } },
    { state: { yaw: 1 } },
    { leave: 1 },
  ]);
});
