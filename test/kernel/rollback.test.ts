import { expect, test } from 'vitest';
import { run, simOf } from '../support/games.js';
import { churn } from './churn.js';

test('memory stays flat over rollbacks that each cross a growth', async () => {
  const sim = await simOf(churn('simd'));
  const start = sim.memory().wasmBytes;
  const cycle = () => {
    const snapshot = sim.save();
    run(sim, 2, () => ({ flood: true }));
    sim.restore(snapshot);
    snapshot.release();
    return sim.memory();
  };
  const warm = cycle();
  expect(warm.wasmBytes).toBeGreaterThan(start);
  for (let round = 0; round < 200; round++) expect(cycle()).toEqual(warm);
});

test('a snapshot from any branch brings its own tape', async () => {
  const sim = await simOf(churn('simd'));
  const root = sim.save();
  run(sim, 20, () => ({ spawn: true }));
  const [left, tape] = [sim.save(), sim.tape()];
  sim.restore(root);
  run(sim, 30, () => ({ push: [1, 0] }));
  sim.restore(left);
  expect(sim.tape()).toEqual(tape);
  left.release();
  expect(() => sim.restore(left)).toThrow(/released/);
  await expect(async () => (await simOf(churn('simd'))).restore(root)).rejects.toThrow(/another simulation/);
});
