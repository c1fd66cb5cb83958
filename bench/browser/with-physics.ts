import { button, defineGame } from 'sametick';

export default defineGame({
  name: 'nudge',
  input: { push: button() },
  setup: (world) =>
    void world.spawn({ kind: 'puck', body: world.rapier.RigidBodyDesc.kinematicVelocityBased() }),
  tick: (world) => world.body(1).setLinvel({ x: world.input(0).push ? 60 : 0, y: 0, z: 0 }, true),
});
