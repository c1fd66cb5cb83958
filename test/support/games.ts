import { createSim, defineGame } from 'sametick';
import { onTestFinished } from 'vitest';

/** A simulation that is disposed of when the test ends. */
export async function simOf(definition, options = {}) {
  const sim = await createSim(
    'codec' in definition ? definition : defineGame({ name: 'test', tick() {}, ...definition }),
    options,
  );
  onTestFinished(() => sim.dispose());
  return sim;
}

/** Steps, and returns each tick's hash. */
export function run(sim, ticks, inputAt = (_tick) => ({})) {
  return Array.from({ length: ticks }, () => {
    sim.step([inputAt(sim.tick)]);
    return sim.hash();
  });
}

export function spawnFloor(world, half = 30) {
  return world.spawn({
    kind: 'floor',
    pose: { position: [0, -0.5, 0] },
    colliders: [world.rapier.ColliderDesc.cuboid(half, 0.5, half)],
  });
}

export function spawnBall(world, position, more = {}) {
  const { RigidBodyDesc, ColliderDesc } = world.rapier;
  return world.spawn({
    kind: 'ball',
    pose: { position },
    body: RigidBodyDesc.dynamic(),
    colliders: [ColliderDesc.ball(0.5)],
    ...more,
  });
}

/** A bumpy square of 2 × cells² triangles. */
export function terrain(cells) {
  const side = cells + 1;
  const vertices = Float32Array.from({ length: side * side * 3 }, (_, at) => {
    const [x, z] = [Math.floor(at / 3) % side, Math.floor(at / 3 / side)];
    return [x - cells / 2, ((x * 7 + z * 13) % 5) / 20, z - cells / 2][at % 3];
  });
  const indices = Uint32Array.from({ length: cells * cells * 6 }, (_, at) => {
    const cell = Math.floor(at / 6);
    return cell + Math.floor(cell / cells) + [0, side, 1, 1, side, side + 1][at % 6];
  });
  return [vertices, indices];
}
