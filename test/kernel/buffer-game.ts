import fc from 'fast-check';
import { buffer, command, createSim, defineGame } from 'sametick';
import { expect } from 'vitest';
import { run } from '../support/games.js';

export const gameOf = (type, length, more = {}) =>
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
export const cellsOf = (sim) => sim.read((world) => world.buffer('cells').read());
export const bytesOf = (array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);
export const edit = (sim, name, at, value, count = 0) => {
  sim.send(name, { at, count, value });
  sim.step();
};

/** Compares a buffer with a plain array. The function that `watch` returns is given that array now and then. */
export async function editAtRandom(type, Cells, watch = (_sim, _game) => (_model) => {}) {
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
    const look = watch(sim, game);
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
      if (wanted % 3 === 0) look(model);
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
}

export function fillWithNoise(world) {
  const cells = world.buffer('cells');
  cells.write(
    0,
    Uint16Array.from({ length: cells.length }, () => 1 + world.random() * 999),
  );
}
