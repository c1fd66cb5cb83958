import { expect, test } from 'vitest';
import { fuzz, fuzzCulled } from './fuzz.js';

test('random calls give no panic, and the same run straight, with rollbacks and from a checkpoint', async () => {
  for (let seed = 1; seed <= 20; seed++) expect(await fuzz(seed), `seed ${seed}`).toBeUndefined();
});

test('random calls give no panic in culled ticks', async () => {
  // Seeds 5 and 7 make a multibody of far bodies.
  for (let seed = 1; seed <= 8; seed++)
    expect((await fuzzCulled(seed)).problem, `seed ${seed}`).toBeUndefined();
  expect((await fuzzCulled(5)).far).toBeGreaterThan(0);
});

test('the fuzzer catches state that escapes a rollback', async () => {
  let ticksRun = 0;
  const fault = (world) => world.state.results.push(ticksRun++);
  expect(await fuzz(1, { fault })).toMatch(/tick 0: a run with rollbacks differs/);
});

test('the fuzzer catches state that escapes a checkpoint', async () => {
  let first;
  const fault = (world) => {
    first ??= world.physics;
    world.state.results.push(world.physics === first);
  };
  expect(await fuzz(1, { fault })).toMatch(/a run from a checkpoint differs/);
});

test('the fuzzer catches a body that moves without its entity', async () => {
  const fault = ({ tick, physics, body }) =>
    tick === 4 && physics.bodies.raw.rbSetTranslation(body(1).handle, 0, -2, 0, false);
  expect(await fuzz(1, { fault, only: new Set() })).toMatch(
    /tick 4: the position of floor 1 is not Rapier's/,
  );
});

test('the fuzzer catches a panic', async () => {
  const fault = ({ tick, physics, body }) => tick === 4 && physics.bodies.raw.rbCollider(body(1).handle, 9);
  expect(await fuzz(1, { fault, only: new Set() })).toMatch(/tick 4: Rapier could not carry out/);
});
