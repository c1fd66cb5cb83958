import { defineGame, stick } from 'sametick';

/** A ball among crates that never sleep. It is endless, or is won by lasting until `winTick`. */
export const crowd = (crates: number, winTick?: number) =>
  defineGame({
    name: 'crowd',
    input: { move: stick() },
    state: () => ({ ball: 0 }),
    setup(world) {
      const { RigidBodyDesc: Body, ColliderDesc: Shape } = world.rapier;
      const side = Math.ceil(Math.sqrt(crates));
      const reach = side + 8;
      world.spawn({
        kind: 'floor',
        pose: { position: [0, -0.5, 0] },
        colliders: [Shape.cuboid(reach, 0.5, reach)],
      });
      for (const at of [-reach, reach]) {
        world.spawn({
          kind: 'wall',
          pose: { position: [at, 0, 0] },
          colliders: [Shape.cuboid(0.5, 4, reach)],
        });
        world.spawn({
          kind: 'wall',
          pose: { position: [0, 0, at] },
          colliders: [Shape.cuboid(reach, 4, 0.5)],
        });
      }
      for (let index = 0; index < crates; index++) {
        const position = [(index % side) * 2 - side + 0.5, 0.3, Math.floor(index / side) * 2 - side] as const;
        world.spawn({
          kind: 'crate',
          pose: { position },
          body: Body.dynamic().setCanSleep(false),
          colliders: [Shape.cuboid(0.3, 0.3, 0.3)],
        });
      }
      const body = Body.dynamic()
        .setTranslation(0, 0.5, side + 2)
        .setLinearDamping(1);
      world.state.ball = world.spawn({ kind: 'ball', body, colliders: [Shape.ball(0.5).setMass(5)] });
    },
    tick(world) {
      const [x, z] = world.input(0).move;
      world.body(world.state.ball).applyImpulse({ x: x * 1.5, y: 0, z: z * 1.5 }, true);
    },
    observe: (world) => ({
      score: 0,
      ...(winTick !== undefined && { won: world.tick >= winTick }),
      player: world.body(world.state.ball).translation(),
    }),
  });
