import { expect } from 'vitest';
import { run, simOf } from '../support/games.js';

export const v = (x, y, z) => ({ x, y, z });

/**
 * Plays a game with no input, and returns its last state. It plays it again in hops of 7 ticks, each run ahead and
 * rolled back first, and from a checkpoint half-way. All must agree.
 */
export async function play(rules, ticks) {
  const game = { state: () => ({}), observe: (world) => world.state, ...rules };
  const straight = await simOf(game, { seed: 1 });
  const hashes = run(straight, ticks);

  const hopping = await simOf(game, { seed: 1 });
  while (hopping.tick < ticks / 2) hop(hopping, ticks);
  const resumed = await simOf(game, { from: hopping.checkpoint() });
  while (resumed.tick < ticks) hop(resumed, ticks);
  expect(resumed.hash()).toBe(hashes.at(-1));
  return straight.observe();
}

function hop(sim, end) {
  const snapshot = sim.save();
  run(sim, Math.min(10, end - sim.tick));
  sim.restore(snapshot);
  snapshot.release();
  run(sim, Math.min(7, end - sim.tick));
}

/** A fixed box, or with `body` any other. */
export function spawnBox(world, half, position, more = {}) {
  return world.spawn({
    kind: 'box',
    pose: { position },
    colliders: [world.rapier.ColliderDesc.cuboid(...half)],
    ...more,
  });
}

export const spawnCrate = (world, position, half = [0.5, 0.5, 0.5]) =>
  spawnBox(world, half, position, { body: world.rapier.RigidBodyDesc.dynamic() });

export const colliderOf = (world, entity) => world.body(entity).collider(0);
export const heightOf = (world, entity) => world.pose(entity).position[1];

/** A level square of `cells` x `cells`, facing up. */
export function flatMesh(size, cells) {
  const points = [];
  const faces = [];
  for (let i = 0; i <= cells; i++)
    for (let j = 0; j <= cells; j++) {
      points.push((i / cells - 0.5) * size, 0, (j / cells - 0.5) * size);
      const corner = i * (cells + 1) + j;
      const across = corner + cells + 1;
      if (i < cells && j < cells) faces.push(corner, corner + 1, across, across, corner + 1, across + 1);
    }
  return [new Float32Array(points), new Uint32Array(faces)];
}
