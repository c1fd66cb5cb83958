// A hero who walks along x past a row of statues, and blocks that come and go by command.
import { command, defineGame } from 'sametick';

export default defineGame({
  name: 'lab',
  physics: false,
  params: { statues: 0 },
  commands: { block: command({ x: 'f32', color: 'u32' }), clear: command({ entity: 'entity' }) },
  state: () => ({ hero: 0 }),
  setup(world) {
    world.state.hero = world.spawn({ kind: 'hero' });
    for (let index = 0; index < world.params.statues; index++)
      world.spawn({ kind: 'statue', pose: { position: [index * 4, 0, 0] }, view: { index } });
  },
  onCommand: {
    block: (world, { x, color }) =>
      void world.spawn({ kind: 'block', pose: { position: [x, -1, 0] }, view: { color } }),
    clear: (world, { entity }) => world.despawn(entity),
  },
  tick: (world) => world.teleport(world.state.hero, { position: [world.tick + 1, 1, 0] }),
});
