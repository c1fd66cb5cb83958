import { buffer, diffDumps } from 'sametick';
import { expect, test } from 'vitest';
import { simOf } from '../support/games.js';
import { edit, editAtRandom, fillWithNoise, gameOf } from './buffer-game.js';

test.each([
  ['u8', Uint8Array],
  ['i16', Int16Array],
  ['f64', Float64Array],
])('a buffer of %s equals a plain array through edits, restores and checkpoints', (type, Cells) =>
  editAtRandom(type, Cells),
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

test('a checkpoint of a large buffer holds only what changed since setup', async () => {
  const sim = await simOf(gameOf('u16', 1_000_000, { setup: fillWithNoise }));
  edit(sim, 'set', 777_777, 5000);
  expect(sim.checkpoint().length).toBeLessThan(1500);
});

test('memory() counts each page that snapshots hold, once', async () => {
  const sim = await simOf(gameOf('u8', 1_000_000));
  const megabytes = () => Math.round(sim.memory().snapshotBytes / 1.25e6);
  edit(sim, 'fill', 0, 1, 1_000_000);
  const [first, same] = [sim.save(), sim.save()];
  expect(megabytes()).toBe(1);
  edit(sim, 'fill', 0, 2, 1_000_000);
  const second = sim.save();
  sim.restore(first);
  sim.save();
  expect(megabytes()).toBe(2);
  for (const snapshot of [first, same, second]) snapshot.release();
  expect(megabytes()).toBe(1);
});
