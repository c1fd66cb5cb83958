// A field of crates that drop to the floor and come to rest.
import { defineGame } from 'sametick';

export default defineGame({
  name: 'crates',
  params: { crates: 500 },
  setup(world) {
    const { RigidBodyDesc: Body, ColliderDesc: Shape } = world.rapier;
    const side = Math.ceil(Math.sqrt(world.params.crates));
    world.spawn({ kind: 'floor', colliders: [Shape.cuboid(2 * side, 0.5, 2 * side)] });
    for (let index = 0; index < world.params.crates; index++) {
      const body = Body.dynamic().setTranslation(
        (index % side) * 2,
        1 + world.random() / 10,
        Math.floor(index / side) * 2,
      );
      world.spawn({ kind: 'crate', body, colliders: [Shape.cuboid(0.5, 0.5, 0.5)] });
    }
  },
  tick() {},
});
