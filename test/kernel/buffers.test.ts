import fc from 'fast-check';
import { buffer, command, createSim, defineGame, diffDumps } from 'sametick';
import { describe, expect, test } from 'vitest';
import { platform } from '#dist/bindings/node/platform.js';
import { BufferView } from '#dist/bindings/page/buffer-view.js';
import { Publisher } from '#dist/kernel/timeline/frames.js';
import { load, startTimeline } from '#dist/kernel/timeline/start.js';
import { run, simOf } from '../support/games.js';

const gameOf = (type, length, more = {}) =>
  defineGame({
    name: 'field',
    physics: false,
    maxEntities: 1,
    buffers: { other: buffer('u8', 3), cells: buffer(type, length) },
    commands: Object.fromEntries(
      ['set', 'fill', 'write'].map((name) => [name, command({ at: 'i32', count: 'i32', value: 'f64' })]),
    ),
    onCommand: {
      set: (world, { at, value }) => world.buffer('cells').set(at, value),
      fill: (world, { at, count, value }) => world.buffer('cells').fill(value, at, at + count),
      write: (world, { at, count, value }) => world.buffer('cells').write(at, ramp(count, value)),
    },
    tick() {},
    ...more,
  });
const ramp = (count, value) => Array.from({ length: count }, (_, index) => value + (index % 3));
const cellsOf = (sim) => sim.read((world) => world.buffer('cells').read());
const bytesOf = (array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);
const edit = (sim, name, at, value, count = 0) => {
  sim.send(name, { at, count, value });
  sim.step();
};

test.each([
  ['u8', Uint8Array],
  ['i16', Int16Array],
  ['f64', Float64Array],
])(
  'a buffer of %s equals a plain array through edits, restores and checkpoints, on the page too',
  async (type, Cells) => {
    const LENGTH = 3000;
    const game = gameOf(type, LENGTH, { setup: (world) => world.buffer('cells').fill(9, 1000, 1500) });
    const step = fc.record({
      name: fc.constantFrom('set', 'set', 'fill', 'write', 'save', 'restore', 'fail'),
      at: fc.nat(LENGTH - 1),
      count: fc.nat(LENGTH),
      value: fc.constantFrom(0, 0, 9, -1, 2.5, 300),
    });
    const property = fc.asyncProperty(fc.array(step, { maxLength: 30, size: 'max' }), async (steps) => {
      const sim = await createSim(game);
      const publisher = new Publisher(sim.timeline.engine, [], ['cells']);
      const view = new BufferView(game.buffers.cells);
      const heard = new Cells(LENGTH);
      view.subscribe((ranges) =>
        ranges.map(([start, end]) => heard.set(view.cells.subarray(start, end), start)),
      );
      let model = new Cells(LENGTH).fill(9, 1000, 1500);
      const kept = [[sim.save(), model.slice()]];
      for (const { name, at, count: wanted, value } of steps) {
        const count = Math.min(wanted, LENGTH - at);
        if (name === 'save') kept.push([sim.save(), model.slice()]);
        else if (name === 'restore' || name === 'fail') {
          if (name === 'fail') {
            sim.send('fill', { at, count, value });
            expect(() => edit(sim, 'set', -1, 0)).toThrow('no cell -1');
          }
          const [snapshot, cells] = kept[at % kept.length];
          sim.restore(snapshot);
          model = cells.slice();
        } else {
          edit(sim, name, at, value, count);
          if (name === 'write') model.set(ramp(count, value), at);
          else model.fill(value, at, name === 'set' ? at + 1 : at + count);
        }
        expect(bytesOf(cellsOf(sim)).equals(bytesOf(model))).toBe(true);
        if (wanted % 3 > 0) continue;
        view.apply(publisher.publish(publisher.capture([])).buffers[0], false);
        view.announce((listener, ranges) => listener(ranges));
        expect(bytesOf(heard).equals(bytesOf(model))).toBe(true);
      }

      // The hash is of the contents, whatever way they came about.
      const direct = await createSim(
        gameOf(type, LENGTH, { setup: (world) => world.buffer('cells').write(0, model) }),
      );
      const resumed = await createSim(game, { from: sim.checkpoint() });
      run(direct, sim.tick);
      expect([run(direct, 1), run(resumed, 1)]).toEqual(new Array(2).fill(run(sim, 1)));
      expect(bytesOf(cellsOf(resumed)).equals(bytesOf(model))).toBe(true);
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  },
);

test('the hash tells cells and pages apart, and a difference names the cell', async () => {
  const game = gameOf('u8', 5000);
  const sims = await Promise.all([0, 1, 2, 3].map(() => simOf(game)));
  for (const [index, at] of [7, 8, 1031, 4999].entries()) edit(sims[index], 'set', at, 3);
  expect(new Set(sims.map((sim) => sim.hash())).size).toBe(4);
  expect(sims[2].dump().buffers).toEqual({ other: {}, cells: { 1024: '0*7 3 0*1016' } });
  expect(diffDumps(sims[0].dump(), sims[1].dump()).concat(diffDumps(sims[2].dump(), sims[3].dump()))).toEqual(
    [
      { path: 'buffers.cells[7]', a: 3, b: 0 },
      { path: 'buffers.cells[8]', a: 0, b: 3 },
      { path: 'buffers.cells[1031]', a: 3, b: 0 },
      { path: 'buffers.cells[4999]', a: 0, b: 3 },
    ],
  );
});

describe('in a large buffer', () => {
  const setup = (world) =>
    world.buffer('cells').write(
      0,
      Uint16Array.from({ length: 1_000_000 }, () => 1 + world.random() * 999),
    );

  test('a frame and a checkpoint hold only what changed', async () => {
    const sim = await simOf(gameOf('u16', 1_000_000, { setup }));
    const publisher = new Publisher(sim.timeline.engine, [], ['cells']);
    const patch = () => publisher.publish(publisher.capture([])).buffers[0];
    expect([...patch().ranges]).toEqual([0, 2_000_000]);
    edit(sim, 'set', 777_777, 5000);
    expect(patch()).toEqual({ ranges: Uint32Array.of(1_555_554, 1_555_556), bytes: Uint8Array.of(136, 19) });
    sim.step();
    expect(patch()).toBeUndefined();
    expect(sim.checkpoint().length).toBeLessThan(1500);
  });

  test('keyframes count the pages that they hold against their budget', async () => {
    const countKeyframes = async (cellsPerTick) => {
      const tick = (world) => world.buffer('cells').fill(1 + (world.tick % 200), 0, cellsPerTick);
      const loaded = await load(gameOf('u8', 1_000_000, { tick }), platform);
      const timeline = await startTimeline(loaded, {}, { keep: 'keyframes', budgetBytes: 4_000_000 });
      timeline.advanceTo(330);
      const kept = new Set(Array.from({ length: 330 }, (_, at) => timeline.keyframes.latestAt(at)));
      timeline.advanceTo(100);
      expect(timeline.engine.read((world) => world.buffer('cells').get(0))).toBe(100);
      return kept.size;
    };
    expect([await countKeyframes(10), await countKeyframes(1_000_000)]).toEqual([11, 3]);
  });
});

test.each([
  [(cells) => cells.get(10), 'tick 0: buffer cells has cells 0 to 9, and no cell 10'],
  [(cells) => cells.set(1.5, 1), 'no cell 1.5'],
  [(cells) => cells.set(1, Number.NaN), 'cell 1 of buffer cells must be a number, got NaN'],
  [(cells) => cells.fill(1, 5, 11), 'has 10 cells, and no range from 5 to 11'],
  [(cells) => cells.read(-1), 'no range from -1 to 10'],
  [(cells) => cells.write(9, [1, 2]), 'no range from 9 to 11'],
  [(cells) => cells.write(2, Float32Array.of(1, Number.NaN)), 'cell 3 of buffer cells must be a number'],
  [(cells) => cells.write([1], 0), 'takes a start and a list of numbers'],
  [(cells) => Object.assign(cells, { 3: 1 }), 'not extensible'],
  [(_, world) => world.buffer('cell'), 'unknown buffer "cell"; use one of: other, cells'],
])('%s is refused', async (use, message) => {
  const sim = await simOf(gameOf('f32', 10, { tick: (world) => void use(world.buffer('cells'), world) }));
  expect(() => sim.step()).toThrow(message);
});

test('observe cannot write, and a declaration is checked', async () => {
  const sim = await simOf(gameOf('u8', 10, { observe: (world) => world.buffer('cells').set(0, 1) }));
  expect(() => sim.observe()).toThrow('buffer.set changes the world');
  expect(() => buffer('u64', 1)).toThrow('unknown buffer type "u64"');
  expect(() => buffer('u8', 0)).toThrow("a buffer's length must be a whole number from 1");
  expect(() => gameOf('u8', 2 ** 29)).toThrow('at most 512 MB in all');
  expect(() => gameOf('u8', 1, { buffers: { cells: new Uint8Array(4) } })).toThrow(
    'must be made by buffer()',
  );
});
