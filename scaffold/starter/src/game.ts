// Emberroll: roll over every ember before the time is up. The sweeper and the edge are in the way.
import { button, command, defineGame, stick, type World } from 'sametick';
import type { Playing } from 'sametick/test';
import { setup } from 'xstate';

const EMBERS = 5;
const SECONDS = 30;
const START = [0, 1, 6] as const;

const round = setup({ types: { events: {} as { type: 'WIN' | 'LOSE' | 'RETRY' } } }).createMachine({
  initial: 'ready',
  states: { ready: { after: { 1000: 'playing' } }, playing: {}, won: {}, lost: {} },
  on: { WIN: '.won', LOSE: '.lost', RETRY: '.ready' },
});

const state = () => ({ ball: 0, score: 0, playedTicks: 0 });
type Island = World<{ state: ReturnType<typeof state> }>;

/** Clears the island and lays out a new round. */
function deal(world: Island): void {
  const { RigidBodyDesc: Body, ColliderDesc: Shape } = world.rapier;
  const around = (turn: number, radius: number) => ({
    position: [Math.sin(turn) * radius, 0.6, Math.cos(turn) * radius] as const,
  });
  for (const kind of ['ball', 'ember', 'crate'])
    for (const entity of world.ofKind(kind)) world.despawn(entity);
  const body = Body.dynamic().setLinearDamping(1.2).setAngularDamping(1.2);
  const ball = world.spawn({
    kind: 'ball',
    pose: { position: START },
    body,
    colliders: [Shape.ball(0.5).setMass(1)],
  });
  for (let index = 0; index < EMBERS; index++) {
    const turn = ((index + 0.5) / EMBERS) * 2 * Math.PI;
    const crate = Shape.cuboid(0.4, 0.4, 0.4).setMass(0.3);
    world.spawn({
      kind: 'ember',
      pose: around(turn, 3.5 + world.random() * 3),
      colliders: [Shape.ball(0.55).setSensor(true)],
    });
    world.spawn({ kind: 'crate', pose: around(turn + 0.4, 6.8), body: Body.dynamic(), colliders: [crate] });
  }
  world.state = { ball, score: 0, playedTicks: 0 };
}

function restart(world: Island): void {
  deal(world);
  world.chart().send({ type: 'RETRY' });
}

function placeBall(world: Island, position: readonly [number, number, number]): void {
  world.teleport(world.state.ball, { position });
  world.body(world.state.ball).setLinvel({ x: 0, y: 0, z: 0 }, true);
  world.body(world.state.ball).setAngvel({ x: 0, y: 0, z: 0 }, true);
}

const game = defineGame({
  name: 'emberroll',
  input: { move: stick(), jump: button(), restart: button() },
  params: { push: 18, jump: 5.5 },
  state,
  charts: { round },
  chart: 'round',

  setup(world) {
    const { RigidBodyDesc: Body, ColliderDesc: Shape } = world.rapier;
    const turning = Body.kinematicVelocityBased().setTranslation(0, 0.3, 0).setAngvel({ x: 0, y: 1.2, z: 0 });
    world.spawn({ kind: 'island', pose: { position: [0, -0.5, 0] }, colliders: [Shape.cylinder(0.5, 8)] });
    world.spawn({
      kind: 'sweeper',
      body: turning,
      colliders: [Shape.cuboid(4, 0.25, 0.2), Shape.cylinder(0.9, 0.7)],
    });
    deal(world);
  },

  tick(world) {
    // Only at a result, so that a stray key costs nothing. The menu sends the command.
    const over = world.chart().matches('won') || world.chart().matches('lost');
    if (over && world.pressed(0, 'restart')) restart(world);
    const { state, params, rapier } = world;
    const ball = world.body(state.ball);
    if (ball.translation().y < -6) {
      world.emit('fell');
      placeBall(world, START);
    }
    if (!world.chart().matches('playing')) return;

    const [x, z] = world.input(0).move;
    const onGround = () => {
      const down = new rapier.Ray(ball.translation(), { x: 0, y: -1, z: 0 });
      return (
        world.physics.castRay(
          down,
          0.6,
          true,
          rapier.QueryFilterFlags.EXCLUDE_SENSORS,
          undefined,
          undefined,
          ball,
        ) !== null
      );
    };
    const jumps = world.pressed(0, 'jump') && onGround();
    ball.applyImpulse(
      { x: x * params.push * world.dt, y: jumps ? params.jump : 0, z: z * params.push * world.dt },
      true,
    );
    if (jumps) world.emit('jump');

    for (const { a, b, started, point, impulse } of world.collisions) {
      const other = a === state.ball ? b : b === state.ball ? a : 0;
      if (!started || !world.alive(other)) continue;
      if (impulse > 1) world.emit('bump', { position: point });
      if (world.kind(other) !== 'ember') continue;
      world.emit('ember', { position: world.pose(other).position, score: ++state.score });
      world.despawn(other);
    }
    state.playedTicks++;
    if (state.score >= EMBERS) world.chart().send({ type: 'WIN' });
    else if (state.playedTicks * world.dt >= SECONDS) world.chart().send({ type: 'LOSE' });
  },

  // What the page, the tests and the bots see.
  observe: (world) => ({
    playing: world.chart().matches('playing'),
    won: world.chart().matches('won'),
    lost: world.chart().matches('lost'),
    score: world.state.score,
    targetScore: EMBERS,
    secondsLeft: SECONDS - world.state.playedTicks * world.dt,
    player: world.body(world.state.ball).translation(),
  }),

  // They go on the tape like any input. Those named `test:` are set-ups for tests.
  commands: {
    restart: command(),
    'test:complete': command(),
    'test:lost': command(),
    'test:player': command({ x: 'f64', y: 'f64', z: 'f64' }),
  },
  onCommand: {
    restart,
    'test:complete': (world) => world.chart().send({ type: 'WIN' }),
    'test:lost': (world) => world.chart().send({ type: 'LOSE' }),
    'test:player': (world, { x, y, z }) => placeBall(world, [x, y, z]),
  },
});
export default game;

/** What `sametick explore` checks on every tick. */
export const playing: Playing<typeof game> = {
  invariants: {
    'each ember is gathered or still there': (world) =>
      world.state.score + world.ofKind('ember').length === EMBERS,
  },
  floors: [{ x: [-5, 5], z: [-5, 5], y: 0 }],
};
