// A yard much wider than what a client predicts. Its rules do to far bodies all that they do to near ones.
import { button, defineGame, stick, type World } from 'sametick';

const HALF_WIDTH = 9;
const ORIGIN = { x: 0, y: 0, z: 0 };

function addCrate(world: Pick<World, 'spawn' | 'rapier'>, x: number, y: number, z: number): number {
  const { RigidBodyDesc: Body, ColliderDesc: Shape } = world.rapier;
  const body = Body.dynamic().setTranslation(x, y, z);
  return world.spawn({ kind: 'crate', body, colliders: [Shape.cuboid(0.5, 0.5, 0.5)] });
}

export default defineGame({
  name: 'yard',
  maxEntities: 127,
  input: { move: stick(), jump: button() },
  state: () => ({ balls: {} as Record<number, number>, crates: [] as number[], lift: 0 }),
  predict: { around: (world, player) => world.state.balls[player], radius: 2 },
  setup(world) {
    const { RigidBodyDesc: Body, ColliderDesc: Shape, JointData } = world.rapier;
    const walls = [-HALF_WIDTH, HALF_WIDTH].flatMap((at) => [
      Shape.cuboid(0.5, 9, HALF_WIDTH).setTranslation(at, 0, 0),
      Shape.cuboid(HALF_WIDTH, 9, 0.5).setTranslation(0, 0, at),
    ]);
    const floor = Shape.cuboid(HALF_WIDTH, 0.5, HALF_WIDTH).setTranslation(0, -0.5, 0);
    world.spawn({ kind: 'yard', colliders: [floor, ...walls] });
    const lift = Body.kinematicPositionBased().setTranslation(-6, 0.2, 6);
    world.state.lift = world.spawn({ kind: 'lift', body: lift, colliders: [Shape.cuboid(1, 0.2, 1)] });
    // A wall of touching crates, so that the border runs through one island, then a chain and a crate on the lift.
    const wall = [-2, -1, 0, 1, 2, 3].map((x) => addCrate(world, x, 0.5, 0));
    const top = [-0.5, 1.5].map((x) => addCrate(world, x, 1.5, 0));
    const chain = [0, 1.5, 3].map((x) => addCrate(world, x, 0.5, 4));
    for (const link of [0, 1]) {
      const [first, second] = [link, link + 1].map((index) => world.body(chain[index] as number));
      const joint = JointData.spherical({ x: 1.5, y: 0, z: 0 }, ORIGIN);
      if (first && second) world.physics.createImpulseJoint(joint, first, second, true);
    }
    world.state.crates = [...wall, ...top, ...chain, addCrate(world, -6, 0.9, 6)];
  },
  join(world, player) {
    const { RigidBodyDesc: Body, ColliderDesc: Shape } = world.rapier;
    const body = Body.dynamic().setTranslation((player % 4) * 3 - 4, 0.5, player < 4 ? -2 : 2);
    world.state.balls[player] = world.spawn({ kind: 'ball', body, colliders: [Shape.ball(0.5)] });
  },
  leave(world, player) {
    world.despawn(world.state.balls[player] as number);
    delete world.state.balls[player];
  },
  tick(world) {
    const { RigidBodyType, JointData } = world.rapier;
    const { crates, balls, lift } = world.state;
    world.move(lift, { position: [-6, 0.7 - 0.5 * Math.cos(world.tick / 30), 6] });
    for (const player of world.players) {
      const [x, z] = world.input(player).move;
      world.body(balls[player] as number).applyImpulse({ x: x * 0.2, y: 0, z: z * 0.2 }, true);
      if (!world.pressed(player, 'jump')) continue;
      const index = Math.floor(world.random() * crates.length);
      const crate = crates[index] as number;
      const body = world.body(crate);
      const next = world.body(crates[(index + 1) % crates.length] as number);
      const above = [index - 6, 3, 0] as const;
      const deeds = [
        () => body.applyImpulse({ x, y: 4, z }, true),
        () => world.teleport(crate, { position: above }),
        () => body.setEnabled(!body.isEnabled()),
        () => body.sleep(),
        () =>
          body.setBodyType(
            body.isDynamic() ? RigidBodyType.KinematicVelocityBased : RigidBodyType.Dynamic,
            true,
          ),
        () => world.physics.createImpulseJoint(JointData.rope(12, ORIGIN, ORIGIN), body, next, true),
        () => {
          world.despawn(crate);
          crates[index] = addCrate(world, ...above);
        },
      ];
      deeds[Math.floor(world.random() * deeds.length)]?.();
    }
    for (const { a, b, started } of world.collisions) if (started) world.emit('bump', { a, b });
  },
  observe: (world) => ({ players: [...world.players], balls: world.state.balls }),
});
