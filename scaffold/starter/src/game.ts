// Emberroll: roll over every ember before the time is up. The sweeper and the edge are in the way.
import { button, defineGame, stick, type World } from 'sametick';
import { setup } from 'xstate';

export const EMBERS = 5;
export const SECONDS = 30;

const round = setup({ types: { events: {} as { type: 'CLEARED' | 'FELL' | 'RETRY' } } }).createMachine({
  initial: 'ready',
  states: {
    ready: { after: { 1000: 'playing' } },
    playing: { after: { [SECONDS * 1000]: 'lost' }, on: { CLEARED: 'won', FELL: 'lost' } },
    won: {},
    lost: {},
  },
  on: { RETRY: '.ready' },
});

const state = () => ({ ball: 0, sweeper: 0, score: 0, playedTicks: 0 });

/** Clears the island and lays out a new round. */
function deal(world: World<{ state: ReturnType<typeof state> }>): void {
  const { RigidBodyDesc: Body, ColliderDesc: Shape } = world.rapier;
  for (const kind of ['ball', 'ember', 'crate']) for (const entity of world.ofKind(kind)) world.despawn(entity);
  const ball = world.spawn({
    kind: 'ball',
    body: Body.dynamic().setTranslation(0, 1, 6).setLinearDamping(0.9).setAngularDamping(0.9),
    colliders: [Shape.ball(0.5).setMass(1)],
  });
  for (let index = 0; index < EMBERS; index++) {
    const around = (turn: number, radius: number) => [Math.sin(turn) * radius, 0.6, Math.cos(turn) * radius] as const;
    const turn = ((index + 0.5) / EMBERS) * 2 * Math.PI;
    world.spawn({
      kind: 'ember',
      pose: { position: around(turn, 3.5 + world.random() * 3) },
      colliders: [Shape.ball(0.45).setSensor(true)],
    });
    world.spawn({
      kind: 'crate',
      pose: { position: around(turn + 0.6, 5) },
      body: Body.dynamic(),
      colliders: [Shape.cuboid(0.4, 0.4, 0.4).setMass(0.3)],
    });
  }
  Object.assign(world.state, { ball, score: 0, playedTicks: 0 });
}

export default defineGame({
  name: 'emberroll',
  input: { move: stick(), jump: button(), restart: button() },
  params: { push: 14, sweep: 1.2 },
  state,
  charts: { round },
  chart: 'round',

  setup(world) {
    const { RigidBodyDesc: Body, ColliderDesc: Shape } = world.rapier;
    world.spawn({ kind: 'island', pose: { position: [0, -0.5, 0] }, colliders: [Shape.cylinder(0.5, 8)] });
    const body = Body.kinematicVelocityBased().setTranslation(0, 0.3, 0).setAngvel({ x: 0, y: world.params.sweep, z: 0 });
    world.state.sweeper = world.spawn({ kind: 'sweeper', body, colliders: [Shape.cuboid(4, 0.25, 0.2)] });
    deal(world);
  },

  tick(world) {
    const { state, rapier } = world;
    const round = world.chart();
    if (world.pressed(0, 'restart')) {
      deal(world);
      round.send({ type: 'RETRY' });
    }
    if (!round.matches('playing')) return;
    state.playedTicks++;

    const ball = world.body(state.ball);
    const [x, z] = world.input(0).move;
    const push = world.params.push * world.dt;
    const down = new rapier.Ray(ball.translation(), { x: 0, y: -1, z: 0 });
    const jumps =
      world.pressed(0, 'jump') &&
      world.physics.castRay(down, 0.6, true, rapier.QueryFilterFlags.EXCLUDE_SENSORS, undefined, undefined, ball);
    ball.applyImpulse({ x: x * push, y: jumps ? 5.5 : 0, z: z * push }, true);

    for (const { a, b, started } of world.collisions) {
      const other = a === state.ball ? b : b === state.ball ? a : 0;
      if (!started || !world.alive(other) || world.kind(other) !== 'ember') continue;
      world.emit('ember', { ember: other, position: world.pose(other).position });
      world.despawn(other);
      if (++state.score === EMBERS) round.send({ type: 'CLEARED' });
    }
    if (ball.translation().y < -4) round.send({ type: 'FELL' });
  },

  observe: (world) => ({
    round: world.chart().value,
    score: world.state.score,
    secondsLeft: Math.ceil(SECONDS - world.state.playedTicks * world.dt),
    ball: world.body(world.state.ball).translation(),
  }),
});
