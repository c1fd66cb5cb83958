import { button, defineGame } from 'sametick';

/** A floor (entity 1) and a crate (entity 2), with one fault added. All share tapes/jump.json, which jumps at tick 200. */
export const faulty = ({ setup = (_world) => {}, ...fault }) =>
  defineGame({
    name: 'faulty',
    input: { jump: button() },
    state: () => ({ count: 0, enemies: [{ hp: 3 }, { hp: 3 }] }),
    setup(world) {
      const { RigidBodyDesc: Body, ColliderDesc: Shape } = world.rapier;
      world.spawn({ kind: 'floor', colliders: [Shape.cuboid(9, 0.5, 9)] });
      world.spawn({
        kind: 'crate',
        body: Body.dynamic().setTranslation(0, 1, 0),
        colliders: [Shape.cuboid(0.5, 0.5, 0.5)],
      });
      setup(world);
    },
    tick() {},
    ...fault,
  });
