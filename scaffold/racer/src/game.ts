// Dustlight: four buggies race round a canyon at sundown. A player who joins takes a rival's wheel, and hands it back on leaving.
import { button, chartScope, command, defineGame, stick, type World } from 'sametick';
import { setup } from 'xstate';
import { autopilot, type Car, drive, NOBODY, PARKED, type Pedals, spawnCar, WALL_GROUPS } from './car.js';
import { classify, type Field, placeOf, type Result } from './results.js';
import { HALF_WIDTH, NODES, poseAt, spot } from './track.js';

const SEATS = 4;

type Phase = 'three' | 'two' | 'one' | 'racing' | 'closing' | 'over';

const race = setup({
  types: { events: {} as { type: 'FIRST_HOME' | 'ALL_HOME' | 'RETRY' | 'CALL_OFF' } },
  actions: {
    dropFlag() {
      const { state } = chartScope<{ state: Field }>().world;
      classify(state, state.cars);
    },
  },
}).createMachine({
  initial: 'three',
  states: {
    three: { after: { 600: 'two' } },
    two: { after: { 600: 'one' } },
    one: { after: { 600: 'racing' } },
    racing: { tags: 'green', on: { FIRST_HOME: 'closing' } },
    closing: { tags: 'green', after: { 8000: 'over' }, on: { ALL_HOME: 'over' } },
    over: { entry: 'dropFlag' },
  },
  on: { RETRY: '.three', CALL_OFF: '.over' },
});

const spark = setup({ types: { events: {} as { type: 'TAKE' } } }).createMachine({
  initial: 'lit',
  states: { lit: { on: { TAKE: 'taken' } }, taken: { after: { 2500: 'lit' } } },
});

const input = { move: stick(), boost: button(), restart: button() };
const params = { laps: 3, topSpeed: 27, rivalPace: 0.86 };
const state = () => ({ cars: [] as Car[], raceTicks: 0, results: [] as Result[] });
const charts = { race, spark };
type Race = World<{
  input: typeof input;
  params: typeof params;
  state: ReturnType<typeof state>;
  charts: typeof charts;
}>;

function buildCircuit(world: Race): void {
  const { ColliderDesc: Shape } = world.rapier;
  const vertices: number[] = [];
  const indices: number[] = [];
  const walls = [];
  for (let node = 0; node < NODES; node++) {
    const next = (node + 1) % NODES;
    indices.push(node * 2, node * 2 + 1, next * 2, next * 2, node * 2 + 1, next * 2 + 1);
    for (const side of [-1, 1]) {
      vertices.push(...poseAt(node, side * (HALF_WIDTH + 1), 0).position);
      const from = spot(node, side * (HALF_WIDTH + 1));
      const to = spot(next, side * (HALF_WIDTH + 1));
      const { position, rotation } = poseAt(node + 0.5, side * (HALF_WIDTH + 1), 2);
      const wall = Shape.cuboid(1, 4, Math.hypot(to.x - from.x, to.z - from.z) / 2 + 0.1);
      walls.push(
        wall
          .setTranslation(...position)
          .setRotation({ x: 0, y: rotation[1], z: 0, w: rotation[3] })
          .setFriction(0)
          .setCollisionGroups(WALL_GROUPS),
      );
    }
  }
  world.spawn({
    kind: 'road',
    events: false,
    colliders: [Shape.trimesh(new Float32Array(vertices), new Uint32Array(indices))],
  });
  world.spawn({ kind: 'walls', events: false, colliders: walls });
}

/** Lays out a new race. Whoever had a seat keeps it. */
function lineUp(world: Race): void {
  const { RigidBodyDesc: Body, ColliderDesc: Shape } = world.rapier;
  for (const kind of ['car', 'spark', 'barrel'])
    for (const entity of world.ofKind(kind)) world.despawn(entity);
  const cars = Array.from({ length: SEATS }, (_, seat) =>
    spawnCar(world, seat, world.state.cars[seat]?.player ?? NOBODY),
  );
  world.state = { ...state(), cars };
  for (let along = 8; along < NODES - 10; along += 19) {
    const side = world.random() < 0.5 ? -1 : 1;
    for (let step = 0; step < 3; step++) {
      const colliders = [Shape.ball(1.1).setSensor(true)];
      world.spawn({
        kind: 'spark',
        chart: 'spark',
        pose: poseAt(along + step * 1.3, side * (2.6 - step), 1),
        colliders,
      });
      world.spawn({
        kind: 'barrel',
        pose: poseAt(along + 8 + step * 0.4, side * (4.2 + (step % 2) * 1.1), 0.62),
        body: Body.dynamic().setLinearDamping(0.4).setAngularDamping(0.6),
        colliders: [Shape.cylinder(0.6, 0.45).setMass(6)],
      });
    }
  }
}

/** Gives each player who has no car a rival's, while there is one and nobody is home yet. The rest watch. */
function fillSeats({ players, state: { cars, results } }: Race, leaving = NOBODY): void {
  if (results.length > 0) return;
  for (const player of players) {
    if (player === leaving || cars.some((car) => car.player === player)) continue;
    const car = [cars[player % SEATS], ...cars].find((car) => car.player === NOBODY);
    if (car) car.player = player;
  }
}

function restart(world: Race): void {
  lineUp(world);
  fillSeats(world);
  world.chart(0, 'race').send({ type: 'RETRY' });
}

/** Steering opens the throttle too, so that one thumb or one key is enough to drive. */
function pedalsOf(world: Race, player: number): Pedals {
  const { move, boost } = world.input(player);
  const [steer, back] = move;
  return {
    steer: Math.max(-1, Math.min(1, steer * 1.4)),
    gas: back > 0.4 ? -back : Math.min(1, Math.hypot(steer, back)),
    boost,
  };
}

function collide(world: Race): void {
  for (const { a, b, started, sensor, point, impulse } of world.collisions) {
    const car = started && world.state.cars.find(({ entity }) => entity === a || entity === b);
    if (!car) continue;
    const other = car.entity === a ? b : a;
    if (!sensor && point && impulse > 40)
      world.emit('bump', { car: car.entity, position: point, strength: Math.min(1, impulse / 900) });
    if (!sensor || !world.alive(other) || !world.chart(other).matches('lit')) continue;
    world.chart(other, 'spark').send({ type: 'TAKE' });
    world.emit('spark', { car: car.entity, position: world.pose(other).position });
    car.charge = Math.min(1, car.charge + 0.2);
    car.score += 10;
  }
}

function countLaps(world: Race, car: Car, before: number): void {
  const { state } = world;
  const advanced = car.along >= car.furthest + 1;
  if (advanced) {
    car.furthest++;
    car.score++;
  }
  const past = car.along - world.params.laps * NODES;
  if (past >= 0) {
    // The fraction of the tick at which it crossed the line breaks a tie.
    car.finishTicks = state.raceTicks - Math.min(0.99, past / Math.max(1e-6, car.along - before));
  } else if (advanced && car.furthest % NODES === 0)
    world.emit('lap', { car: car.entity, lap: car.furthest / NODES + 1 });
}

/** Places the cars that have crossed the line in this tick. */
function welcomeHome(world: Race, arrivals: readonly Car[]): void {
  classify(world.state, arrivals);
  for (const car of arrivals) {
    const place = placeOf(world.state, car);
    car.score += (SEATS + 1 - place) * 100;
    world.chart(0, 'race').send({ type: 'FIRST_HOME' });
    world.emit('finish', { car: car.entity, place });
  }
}

/** For tests: ends the race at once, with the chosen car first. */
function callOff(world: Race, chosen: (car: Car) => boolean): void {
  const car = world.state.cars.find(chosen);
  if (car) car.finishTicks = 1;
  world.state.results = [];
  if (car) classify(world.state, [car]);
  world.chart(0, 'race').send({ type: 'CALL_OFF' });
}

const game = defineGame({
  name: 'dustlight',
  gravity: [0, -20, 0],
  maxEntities: 255,
  input,
  commands: { restart: command(), 'test:complete': command(), 'test:lost': command() },
  params,
  state,
  charts,
  chart: 'race',

  setup(world) {
    buildCircuit(world);
    lineUp(world);
  },

  join(world, player) {
    fillSeats(world);
    world.emit('joined', { player });
  },

  leave(world, player) {
    for (const car of world.state.cars) if (car.player === player) car.player = NOBODY;
    fillSeats(world, player);
    world.emit('left', { player });
  },

  onCommand: {
    // With other players present, nobody may restart a race under way.
    restart(world) {
      if (world.players.length === 1 || world.chart().matches('over')) restart(world);
    },
    'test:complete': (world, _, player) => callOff(world, (car) => car.player === player),
    'test:lost': (world) => callOff(world, (car) => car.player === NOBODY),
  },

  tick(world) {
    const race = world.chart(0, 'race');
    // Only at a result, so that a stray key costs nothing. The menu sends the command.
    if (race.matches('over') && world.players.some((player) => world.pressed(player, 'restart')))
      restart(world);

    const { cars } = world.state;
    const { topSpeed, rivalPace } = world.params;
    const green = race.hasTag('green');
    if (green) world.state.raceTicks++;
    const onTheRoad = cars.filter((car) => car.finishTicks === 0);
    cars.forEach((car, seat) => {
      const before = car.along;
      const lane = Math.sin(car.along * 0.13 + seat * 1.7) * 2.8;
      if (car.finishTicks > 0)
        drive(world, car, { ...autopilot(world, car, lane), boost: false }, topSpeed / 2);
      else if (!green) drive(world, car, PARKED, topSpeed);
      else if (car.player === NOBODY)
        drive(world, car, autopilot(world, car, lane), topSpeed * (rivalPace - (3 - seat) * 0.03));
      else drive(world, car, pedalsOf(world, car.player), topSpeed);
      if (green && car.finishTicks === 0) countLaps(world, car, before);
    });
    welcomeHome(
      world,
      onTheRoad.filter((car) => car.finishTicks > 0),
    );
    if (green) collide(world);

    const racing = cars.filter((car) => car.finishTicks === 0);
    if (race.matches('closing') && (racing.length <= 1 || racing.every((car) => car.player === NOBODY)))
      race.send({ type: 'ALL_HOME' });
  },

  observe(world) {
    const { cars, raceTicks, results } = world.state;
    const winner = results[0]?.driver;
    const { laps } = world.params;
    const phase = world.chart().value as Phase;
    // Tools follow one player: the first who is present.
    const followed = cars.find((car) => car.player === world.players[0]) ?? cars[0];
    return {
      phase,
      won: phase === 'over' && winner !== NOBODY,
      lost: phase === 'over' && winner === NOBODY,
      playing: world.chart().hasTag('green'),
      score: followed.score,
      progress: followed.along,
      player: { ...world.body(followed.entity).translation() },
      seconds: raceTicks * world.dt,
      laps,
      players: [...world.players],
      cars: cars.map((car) => ({
        ...car,
        place: placeOf(world.state, car),
        /** Who gets the credit. It differs from `player` once they have finished and left. */
        driver: results.find(({ entity }) => entity === car.entity)?.driver ?? car.player,
        finishSeconds: car.finishTicks * world.dt,
        lap: Math.max(1, Math.min(Math.ceil(laps), Math.floor(car.along / NODES) + 1)),
      })),
    };
  },
});

export default game;
export { playing } from './playing.js';
