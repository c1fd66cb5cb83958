import { readFileSync } from 'node:fs';
import { crc32, deflateRawSync } from 'node:zlib';
import fc from 'fast-check';
import { axis, buffer, command, createSim, defineGame, formatTape, SaveError } from 'sametick';
import { describe, expect, test } from 'vitest';
import { run, simOf } from '../support/games.js';

const gameOf = (more = {}) =>
  defineGame({
    name: 'mine',
    physics: false,
    input: { dig: axis() },
    commands: { pay: command() },
    onCommand: { pay: (world) => void world.state.gold-- },
    params: { depth: 1, yield: 1 },
    state: () => ({ gold: 0, order: [] }),
    buffers: { cells: buffer('i16', 5000) },
    setup: (world) => void world.state.order.push('setup'),
    join: (world) => void world.state.order.push('join'),
    tick(world) {
      if (world.input(0).dig === 0) return;
      world.state.gold += world.params.yield;
      world.buffer('cells').set(world.tick % 5000, -7);
    },
    observe: ({ state, seed, params, buffer }) => ({
      ...state,
      seed,
      params,
      cells: [...buffer('cells').read(0, 4)],
    }),
    save: {
      version: 2,
      write: (world) => ({ gold: world.state.gold, cells: world.buffer('cells').read() }),
      read(world, { gold, cells }) {
        world.state.order.push('read');
        world.state.gold = gold;
        world.buffer('cells').write(0, cells);
      },
    },
    ...more,
  });
const dig = () => ({ dig: 1 });

async function saveOf(game = gameOf()) {
  const sim = await simOf(game, { seed: 9, params: { depth: 4 } });
  run(sim, 3, dig);
  return sim.saveGame();
}

test('a save brings its data, seed and chosen params to a tuned build, after setup and join', async () => {
  const saved = await saveOf();
  const tuned = gameOf({ params: { depth: 1, yield: 10 } });
  const expected = {
    gold: 3,
    order: ['setup', 'join', 'read'],
    seed: 9,
    params: { depth: 4, yield: 10 },
    cells: [-7, -7, -7, 0],
  };
  for (const form of [
    saved,
    saved.slice().buffer,
    Buffer.from(saved),
    `${Buffer.from(saved).toString('base64')}\r\n`,
  ])
    expect((await simOf(tuned, { saved: form })).observe()).toEqual(expected);
  expect((await simOf(tuned, { saved, seed: 2, params: { depth: 5 } })).observe()).toMatchObject({
    seed: 2,
    params: { depth: 5 },
  });
  expect((await simOf(gameOf({ params: { depth: 'deep' } }), { saved })).observe().params).toEqual({
    depth: 'deep',
  });
});

test('read is told the version, and so migrates', async () => {
  const read = (world, data, version) =>
    void Object.assign(world.state, { gold: version < 3 ? data.gold * 100 : data.cents });
  const later = gameOf({ save: { version: 3, write: (world) => ({ cents: world.state.gold }), read } });
  const sim = await simOf(later, { saved: await saveOf() });
  expect(sim.observe().gold).toBe(300);
  expect((await simOf(later, { saved: sim.saveGame() })).observe().gold).toBe(300);
  expect((await simOf(later, { saved: { version: 1, data: { gold: 5 } } })).observe().gold).toBe(500);
});

test('a run begun from a save has a tape that replays, and checkpoints', async () => {
  const sim = await simOf(gameOf(), { saved: await saveOf() });
  const hashes = run(sim, 5, dig);
  const replayed = await simOf(gameOf(), { tape: JSON.parse(formatTape(sim.tape())) });
  for (const hash of hashes) {
    replayed.step();
    expect(replayed.hash()).toBe(hash);
  }
  expect(replayed.observe().gold).toBe(8);
  expect((await simOf(gameOf(), { from: sim.checkpoint() })).tape()).toEqual(sim.tape());
});

describe('format 1', () => {
  const stored = readFileSync('test/fixtures/format-1.save');
  const reader = gameOf({
    save: { version: 2, write() {}, read: (world, data) => void Object.assign(world.state, { data }) },
  });

  /** As docs/saves.md says, with none of the kernel's code. */
  function build(json, length = undefined) {
    const text = Buffer.from(json);
    const word = (value) => Buffer.from(Uint32Array.of(value).buffer);
    const contents = Buffer.concat([word(text.length), text]);
    const rest = Buffer.concat([word(length ?? contents.length), deflateRawSync(contents)]);
    return Buffer.concat([Buffer.from('sametick save\n\x01'), word(crc32(rest)), rest]);
  }

  test('a stored save opens whole', async () => {
    const { data, seed, params } = (await simOf(reader, { saved: stored })).observe();
    expect([seed, params]).toEqual([9, { depth: 4, yield: 1 }]);
    expect(data).toEqual({
      text: 'Zoë 🗝',
      numbers: [1.5, -0, Infinity, -Infinity],
      rest: [true, null, undefined],
      holes: Object.assign([], { 2: 'c' }),
      bare: { a: 1 },
      cells: Int16Array.of(-7, 0, 300),
      heights: Float32Array.of(0.5),
    });
    expect(Object.getPrototypeOf(data.bare)).toBe(null);
  });

  test('one written from the manual opens', async () => {
    const saved = build('{"game":"mine","version":1,"data":["list",[1,["number","-0"]]]}');
    expect((await simOf(reader, { saved })).observe().data).toEqual([1, -0]);
  });

  test.each([
    [
      'a newer format',
      Buffer.from(stored).fill(2, 14, 15),
      'has format 2, and this release reads format 1; upgrade sametick',
    ],
    [
      'a newer version',
      build('{"game":"mine","version":3}'),
      'has version 3, and the game reads up to version 2; update the game',
    ],
    ["another game's", build('{"game":"other","version":1}'), 'is of the game "other", not "mine"'],
    ['one with no version', build('{"game":"mine"}'), 'is damaged: its version must be'],
    ['an oversized one', build('{}', 2 ** 31), 'is damaged: its length must be'],
    [
      'one nested too deep',
      build(`{"data":${'{"a":'.repeat(200)}1${'}'.repeat(201)}`),
      'is nested more than 100 deep',
    ],
    ['an empty file', new Uint8Array(0), 'this is not a save'],
    ['JSON', '{"gold":3}', 'a save as text must be base64'],
    ['null', null, 'saved must be what saveGame() returned'],
  ])('%s is refused', async (_, saved, message) => {
    const error = await createSim(reader, { saved }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(SaveError);
    expect(error.message).toContain(message);
  });

  test('any flipped bit or cut is refused, and the bytes are left alone', async () => {
    const damage = fc.asyncProperty(fc.nat(stored.length - 1), fc.nat(8), async (at, bit) => {
      const saved = Uint8Array.from(bit === 8 ? stored.subarray(0, at) : stored);
      saved[at] ^= 1 << bit;
      const before = saved.slice();
      await expect(createSim(reader, { saved })).rejects.toThrow(SaveError);
      expect(saved).toEqual(before);
    });
    await fc.assert(damage, { seed: 1, numRuns: 400 });
  });
});

test('faults of the game are named', async () => {
  const withSave = (save) => gameOf({ save: { version: 2, write() {}, read() {}, ...save } });
  await expect(saveOf(gameOf({ save: undefined }))).rejects.toThrow('the game "mine" has no saves');
  await expect(saveOf(withSave({ write: () => ({ seen: new Set() }) }))).rejects.toThrow(
    /^tick 3, saving: save.write\(\).seen/,
  );
  await expect(saveOf(withSave({ write: (world) => world.random() }))).rejects.toThrow('changes the world');
  expect(() => withSave({ version: 0 })).toThrow('save.version must be a whole number');
  expect(() => withSave({ read: async () => {} })).toThrow('save.read must not be async');
});

test('a checkpoint without its past does not grow, keeps a waiting command, and gives no false tape', async () => {
  const sim = await simOf(gameOf({ tick() {} }));
  const sizes = [100, 10_000].map((ticks) => {
    run(sim, ticks, (tick) => ({ dig: Math.sin(tick) }));
    return [sim.checkpoint({ past: false }).length, sim.checkpoint().length];
  });
  expect(sizes[1][0]).toBeLessThan(sizes[0][0] + 20);
  expect(sizes[1][1]).toBeGreaterThan(80_000);

  sim.send('pay');
  const first = await simOf(gameOf({ tick() {} }), { from: sim.checkpoint({ past: false }) });
  const second = await simOf(gameOf({ tick() {} }), { from: first.checkpoint() });
  expect(run(second, 3)).toEqual(run(sim, 3));
  expect(second.observe().gold).toBe(-1);
  expect(() => second.tape()).toThrow('this run has no tape: it began at tick 10100');
});
