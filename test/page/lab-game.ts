import { angle, axis, buffer, button, choice, command, defineGame, delta, integer, stick } from 'sametick';
import { createMachine } from 'xstate';

const lamp = createMachine({
  initial: 'off',
  states: { off: { after: { 500: 'on' } }, on: { initial: 'dim', states: { dim: {} } } },
});

export default defineGame({
  name: 'lab',
  input: {
    move: stick(),
    jump: button(),
    fire: button(),
    gas: axis(),
    aim: angle(),
    look: delta(),
    gear: integer(1, 3),
    stance: choice(['stand', 'crouch']),
  },
  commands: {
    make: command({ kind: 'string' }),
    warp: command(),
    fail: command(),
    build: command(),
    dig: command(),
  },
  params: { level: 1 },
  state: () => ({ jumps: 0, made: [] }),
  components: { tank: { fuel: 'f32', shots: 'i32', yaw: 'angle' } },
  buffers: { trail: buffer('u16', 100_000) },
  charts: { lamp },
  async load() {
    await new Promise((resolve) => setTimeout(resolve));
    return { startMark: 99 };
  },
  setup(world) {
    const { RigidBodyDesc: Body, ColliderDesc: Shape } = world.rapier;
    const body = Body.dynamic().setGravityScale(0).setLinvel(6, 0, 0).setAngvel({ x: 1, y: 2, z: 0 });
    const wing = Shape.cuboid(1, 0.1, 0.2)
      .setTranslation(0, 1, 2)
      .setRotation({ x: 0, y: 0.6, z: 0, w: 0.8 })
      .setDensity(0);
    world.spawn({
      kind: 'puck',
      body,
      colliders: [Shape.ball(0.5), wing],
      with: { tank: {} },
      chart: 'lamp',
    });
    world.buffer('trail').set(world.params.level, world.resources.startMark);
    world.emit('ready');
  },
  onCommand: {
    make: (world, { kind }) =>
      void world.state.made.push(world.spawn({ kind, pose: { position: [0, world.state.made.length, 0] } })),
    warp: (world) => world.teleport(1, { position: [0, 100, 0] }),
    build(world) {
      const { RigidBodyDesc: Body, ColliderDesc: Shape } = world.rapier;
      const cells = Int32Array.from({ length: 81 }, (_, at) => (Math.floor(at / 3 / 3 ** (at % 3)) % 3) - 1);
      world.state.made.push(
        world.spawn({
          kind: 'rock',
          body: Body.fixed(),
          colliders: [Shape.voxels(cells, { x: 1, y: 2, z: 1 })],
        }),
      );
    },
    dig(world) {
      world.body(world.state.made[0]).collider(0).setVoxel(0, 1, 0, false);
      world.body(1).collider(0).setRadius(2);
    },
    fail() {
      throw new Error('planted');
    },
  },
  tick(world) {
    Object.assign(world.get(1, 'tank'), {
      fuel: world.tick + 1,
      shots: world.tick + 1,
      yaw: world.input(0).aim,
    });
    if (!world.pressed(0, 'jump')) return;
    world.emit('jump', { count: ++world.state.jumps });
    world.buffer('trail').set(world.state.jumps * 1000, world.state.jumps);
    world.despawn(world.state.made.shift() ?? 0);
  },
  save: {
    version: 1,
    write: (world) => ({ jumps: world.state.jumps }),
    read: (world, data) => void Object.assign(world.state, data),
  },
  observe: (world) => ({ ...world.input(0), jumps: world.state.jumps, level: world.params.level }),
});
