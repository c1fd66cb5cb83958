// A puck on the unit circle, so that extrapolation shows as a step outside it. `work` makes a tick slow.
import { defineGame, delta } from 'sametick';

export const RADIANS_PER_TICK = 0.3;

export default defineGame({
  name: 'orbit',
  input: { look: delta() },
  params: { work: 0 },
  state: () => ({ sum: 0 }),
  setup: (world) =>
    void world.spawn({ kind: 'puck', body: world.rapier.RigidBodyDesc.kinematicPositionBased() }),
  tick(world) {
    let sum = world.input(0).look;
    for (let count = 0; count < world.params.work; count++) sum = (sum * 31 + count) % 1_000_003;
    world.state.sum = sum;
    const angle = world.tick * RADIANS_PER_TICK;
    world.body(1).setNextKinematicTranslation({ x: Math.cos(angle), y: Math.sin(angle), z: 0 });
  },
});
