// One ball for each player, in a walled pen.
import { button, defineGame, stick } from 'sametick';

export default defineGame({
  name: 'bump',
  maxEntities: 127,
  input: { move: stick(), jump: button() },
  state: () => ({ balls: {} as Record<number, number> }),
  setup(world) {
    const { RigidBodyDesc: Body, ColliderDesc: Shape } = world.rapier;
    const walls = [-3, 3].flatMap((at) => [
      Shape.cuboid(0.5, 9, 3).setTranslation(at, 0, 0),
      Shape.cuboid(3, 9, 0.5).setTranslation(0, 0, at),
    ]);
    world.spawn({ kind: 'pen', body: Body.fixed(), colliders: [Shape.cuboid(3, 0.5, 3), ...walls] });
  },
  join(world, player) {
    const { RigidBodyDesc: Body, ColliderDesc: Shape } = world.rapier;
    const body = Body.dynamic().setTranslation(
      (player % 3) * 1.2 - 1.2,
      1.5,
      Math.floor(player / 3) * 1.2 - 1.2,
    );
    world.state.balls[player] = world.spawn({ kind: 'ball', body, colliders: [Shape.ball(0.5)] });
  },
  leave(world, player) {
    world.despawn(world.state.balls[player] as number);
    delete world.state.balls[player];
  },
  tick(world) {
    for (const player of world.players) {
      const [x, z] = world.input(player).move;
      world
        .body(world.state.balls[player] as number)
        .applyImpulse({ x: x * 0.2, y: world.pressed(player, 'jump') ? 1 : 0, z: z * 0.2 }, true);
    }
    for (const { a, b, started } of world.collisions) if (started) world.emit('bump', { a, b });
  },
  observe: (world) => ({ players: [...world.players], balls: world.state.balls }),
});
