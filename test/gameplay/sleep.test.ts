import { expect, test } from 'vitest';
import { spawnFloor } from '../support/games.js';
import { colliderOf, heightOf, play, spawnBox, spawnCrate, v } from './play.js';

/** Lets `spawn`'s entity fall asleep, makes the change, and returns how far it has gone a second later. */
async function wayAfter(spawn, change, each = (_world, _entity) => {}) {
  const end = await play(
    {
      setup(world) {
        world.state.floor = spawnFloor(world);
        world.state.entity = spawn(world);
      },
      tick(world) {
        const { state } = world;
        if (world.tick === 150) {
          expect(world.body(state.entity).isSleeping()).toBe(true);
          state.from = [...world.pose(state.entity).position];
          change(world, state.entity, state.floor);
        }
        each(world, state.entity);
        state.way = state.from?.map((from, axis) => world.pose(state.entity).position[axis] - from) ?? [];
        state.asleep = world.body(state.entity).isSleeping();
      },
    },
    211,
  );
  return { x: end.way[0], y: end.way[1], z: end.way[2], asleep: end.asleep };
}

const FALL = -9.81 / 2;
const GROUND_CHANGES = [
  ['is removed', FALL, (world, _entity, floor) => world.despawn(floor)],
  ['is disabled', FALL, (world, _entity, floor) => world.body(floor).setEnabled(false)],
  ['becomes a sensor', FALL, (world, _entity, floor) => colliderOf(world, floor).setSensor(true)],
  ['is lowered', -0.3, (world, _entity, floor) => world.teleport(floor, { position: [0, -0.8, 0] })],
  ['gets thinner', -0.3, (world, _entity, floor) => colliderOf(world, floor).setHalfExtents(v(30, 0.2, 30))],
  [
    'gets another shape',
    -0.3,
    (world, _entity, floor) => colliderOf(world, floor).setShape(new world.rapier.Cuboid(30, 0.2, 30)),
  ],
  ['gets thicker', 0.1, (world, _entity, floor) => colliderOf(world, floor).setHalfExtents(v(30, 0.6, 30))],
];
const near = (value) => expect.closeTo(value, value === FALL ? 0 : 1);
const crate = (world) => spawnCrate(world, [0, 0.5, 0]);

test.each([
  ...GROUND_CHANGES,
  ['leaves its groups', FALL, (world, _entity, floor) => colliderOf(world, floor).setCollisionGroups(0)],
  ['leaves its solver groups', FALL, (world, _entity, floor) => colliderOf(world, floor).setSolverGroups(0)],
  ['gets a skin', 0.1, (world, _entity, floor) => colliderOf(world, floor).setContactSkin(0.1)],
])('a sleeping crate notices when its ground %s', async (_name, rise, change) => {
  expect((await wayAfter(crate, change)).y).toEqual(near(rise));
});

test.each([
  ['assigned', (world) => Object.assign(world.physics, { gravity: v(0, 9.81, 0) })],
  ['changed in place', (world) => Object.assign(world.physics.gravity, { y: 9.81 })],
])('a sleeping crate notices gravity that is %s', async (_name, change) => {
  expect((await wayAfter(crate, change)).y).toBeCloseTo(-FALL, 0);
});

test('a sleeping crate is pushed out of a wall that is built in it', async () => {
  const build = (world) => spawnBox(world, [0.5, 2, 2], [0.8, 0.5, 0]);
  expect((await wayAfter(crate, build)).x).toBeLessThan(-0.19);
});

test('a sleeping crate gives way to a slow kinematic wall from the first touch', async () => {
  const spawnWall = (world) => {
    const body = world.rapier.RigidBodyDesc.kinematicVelocityBased().setLinvel(-0.07, 0, 0);
    spawnBox(world, [0.5, 2, 2], [1.03, 2.1, 0], { body });
  };
  expect((await wayAfter(crate, spawnWall)).x).toBeCloseTo(-0.04, 2);
});

test('a sleeping crate tips over when its weight moves outside it', async () => {
  const shift = (world, entity) =>
    colliderOf(world, entity).setMassProperties(1, v(1, 0, 0), v(1, 1, 1), { x: 0, y: 0, z: 0, w: 1 });
  expect((await wayAfter(crate, shift)).x).toBeGreaterThan(0.2);
});

test('a crate that sleeps on a ramp slides when the ramp turns to ice, and not for a setting that stays', async () => {
  const rotation = [0, 0, Math.sin(0.1), Math.cos(0.1)];
  const onRamp = (world) => {
    world.teleport(world.state.floor, { position: [0, 0, 0], rotation });
    const entity = spawnCrate(world, [-Math.sin(0.2), Math.cos(0.2), 0]);
    world.teleport(entity, { rotation });
    return entity;
  };
  const icy = await wayAfter(onRamp, (world, entity, floor) => {
    for (const each of [entity, floor]) colliderOf(world, each).setFriction(0);
  });
  expect(icy.x).toBeCloseTo(FALL * Math.sin(0.2) * Math.cos(0.2), 1);
  const same = await wayAfter(
    onRamp,
    () => {},
    (world) => colliderOf(world, world.state.floor).setFriction(0.5),
  );
  expect(same).toMatchObject({ x: 0, asleep: true });
});

test.each([
  ['a capsule that crouches', (Shape) => Shape.capsule(0.6, 0.3), (collider) => collider.setHalfHeight(0.2)],
  ['a ball that shrinks', (Shape) => Shape.ball(0.9), (collider) => collider.setRadius(0.5)],
  [
    'a box that shrinks',
    (Shape) => Shape.cuboid(1, 0.9, 1),
    (collider) => collider.setHalfExtents(v(1, 0.5, 1)),
  ],
  ['a cylinder that shrinks', (Shape) => Shape.cylinder(0.9, 1), (collider) => collider.setHalfHeight(0.5)],
])('%s comes down to the ground', async (_name, shapeOf, resize) => {
  const spawn = (world) =>
    world.spawn({
      kind: 'hero',
      body: world.rapier.RigidBodyDesc.dynamic().setTranslation(0, 0.9, 0).lockRotations(),
      colliders: [shapeOf(world.rapier.ColliderDesc)],
    });
  expect((await wayAfter(spawn, (world, entity) => resize(colliderOf(world, entity)))).y).toBeCloseTo(
    -0.4,
    2,
  );
});

/** On four sprung wheels, with its nose towards +z. */
function car(world, mass = 400) {
  const { RigidBodyDesc, ColliderDesc } = world.rapier;
  const entity = world.spawn({
    kind: 'car',
    body: RigidBodyDesc.dynamic().setTranslation(0, 0.7, 0),
    colliders: [ColliderDesc.cuboid(0.9, 0.25, 1.6).setMass(mass)],
  });
  const vehicle = world.vehicle(entity);
  vehicle.setIndexForwardAxis = 2;
  for (let wheel = 0; wheel < 4; wheel++) {
    vehicle.addWheel(
      v(wheel % 2 ? 0.8 : -0.8, 0, wheel < 2 ? 1.2 : -1.2),
      v(0, -1, 0),
      v(-1, 0, 0),
      0.4,
      0.35,
    );
    vehicle.setWheelSuspensionStiffness(wheel, 50);
    vehicle.setWheelSuspensionCompression(wheel, 4);
    vehicle.setWheelSuspensionRelaxation(wheel, 5);
  }
  return entity;
}

function setWheels(world, entity, setter, value) {
  for (let wheel = 0; wheel < 4; wheel++) world.vehicle(entity)[setter](wheel, value);
}

test.each([300, -300, -4])('a parked car drives off with %i N on each wheel', async (force) => {
  const way = await wayAfter(car, (world, entity) => setWheels(world, entity, 'setWheelEngineForce', force));
  expect(way.z / (force / 100 / 2)).toBeCloseTo(1, 1);
});

test.each(GROUND_CHANGES)('a parked car notices when its ground %s', async (_name, rise, change) => {
  expect((await wayAfter(car, change)).y).toEqual(near(rise));
});

test('a parked car stays asleep with its brakes set in each tick, and stores no speed', async () => {
  const way = await wayAfter(
    car,
    () => {},
    (world, entity) => {
      setWheels(world, entity, 'setWheelBrake', 50);
      if (world.tick > 150) expect(world.body(entity).linvel()).toEqual(v(0, 0, 0));
    },
  );
  expect(way).toEqual({ x: 0, y: 0, z: 0, asleep: true });
});

test('a parked car rises on longer springs', async () => {
  const raise = (world, entity) => setWheels(world, entity, 'setWheelSuspensionRestLength', 0.6);
  expect((await wayAfter(car, raise)).y).toBeCloseTo(0.2, 1);
});

test('wheels stand on ground that was spawned in the same tick', async () => {
  const end = await play(
    {
      tick(world) {
        if (world.tick === 1) {
          world.state.car = car(world);
          spawnBox(world, [5, 0.5, 5], [0, -0.5, 0]);
        }
        if (world.tick === 2) world.state.touching = world.vehicle(world.state.car).wheelIsInContact(0);
        if (world.tick > 1) world.state.height = heightOf(world, world.state.car);
      },
    },
    10,
  );
  expect(end).toMatchObject({ touching: true, height: expect.closeTo(0.7, 1) });
});

/** Plays a car that `each` drives, and returns its height and forward speed. */
function drive(mass, ticks, each) {
  return play(
    {
      setup(world) {
        spawnFloor(world);
        world.state.car = car(world, mass);
      },
      tick(world) {
        each(world, world.state.car);
        world.state.height = heightOf(world, world.state.car);
        world.state.speed = world.body(world.state.car).linvel().z;
      },
    },
    ticks,
  );
}

test.each([400, 3000, 40_000])(
  'a vehicle of %i kg rides at the height that its springs give',
  async (mass) => {
    expect((await drive(mass, 90, () => {})).height).toBeCloseTo(0.75 - 9.81 / 200, 2);
  },
);

test("a game's own cap on the springs holds, from the tick that sets it", async () => {
  const cap = (world, entity) =>
    world.tick === 30 && setWheels(world, entity, 'setWheelMaxSuspensionForce', 6000);
  expect((await drive(3000, 120, cap)).height).toBeCloseTo(0.25, 1);
});

// A brake of 5 is 300 N at 60 Hz, so on four wheels it takes 3 m/s from 400 kg in a second.
test.each([
  ['holds a weaker engine', 200, 0, 0],
  ['takes its share from a stronger engine', 500, 0, 2],
  ['does so in reverse', -500, 0, -2],
  ['slows a car against a weaker engine', 100, 6, 4],
  ['adds to an engine that slows a car', -100, 6, 2],
])('a brake %s', async (_name, force, from, to) => {
  const { speed } = await drive(400, 91, (world, entity) => {
    if (world.tick !== 30) return;
    world.body(entity).setLinvel(v(0, 0, from), true);
    setWheels(world, entity, 'setWheelEngineForce', force);
    setWheels(world, entity, 'setWheelBrake', 5);
  });
  expect(speed).toBeCloseTo(to, 1);
});

test('a vehicle without mass stays where it is, also with a wheel in the ground', async () => {
  const end = await play(
    {
      setup(world) {
        const { ColliderDesc, HalfSpace, RigidBodyDesc } = world.rapier;
        world.spawn({
          kind: 'ground',
          pose: { position: [0, 1, 0] },
          colliders: [new ColliderDesc(new HalfSpace(v(0, 1, 0)))],
        });
        world.state.car = world.spawn({ kind: 'car', body: RigidBodyDesc.dynamic() });
        world.vehicle(world.state.car).addWheel(v(0, 0, 0), v(0, -1, 0), v(-0.47, -0.09, -0.91), 0.29, 0.67);
      },
      tick(world) {
        world.state.height = heightOf(world, world.state.car);
      },
    },
    5,
  );
  expect(end.height).toBe(0);
});

/** Four crates, each overhanging the one below, so that they topple once awake. */
function leaningStack(world) {
  return [0, 1, 2, 3].map((level) =>
    spawnBox(world, [0.5, 0.5, 0.5], [level * 0.4, 0.5 + level, 0], {
      body: world.rapier.RigidBodyDesc.dynamic().setSleeping(true),
    }),
  );
}

function playStack(spawnTick, each = (_world) => {}) {
  return play(
    {
      setup(world) {
        spawnFloor(world);
        if (spawnTick < 0) world.state.stack = leaningStack(world);
      },
      tick(world) {
        const { state } = world;
        if (world.tick === spawnTick) state.stack = leaningStack(world);
        each(world);
        state.asleep = state.stack?.map((crate) => world.body(crate).isSleeping()) ?? [];
        state.top = state.stack ? heightOf(world, state.stack[3]) : 0;
      },
    },
    150,
  );
}

test.each([
  ['setup', -1],
  ['play', 5],
])('a stack that is spawned asleep in %s sleeps on', async (_when, tick) => {
  expect(await playStack(tick)).toMatchObject({
    asleep: [true, true, true, true],
    top: expect.closeTo(3.5, 2),
  });
});

test.each([
  ['is hit later', 20, (world) => world.body(spawnCrate(world, [-1.5, 0.5, 0])).setLinvel(v(5, 0, 0), true)],
  ['is hit at once', 5, (world) => world.body(spawnCrate(world, [-1, 0.5, 0])).setLinvel(v(5, 0, 0), true)],
  ['is woken at once', 5, (world) => world.body(world.state.stack[0]).wakeUp()],
  ['loses its lowest crate', 20, (world) => world.teleport(world.state.stack[0], { position: [9, 0.5, 0] })],
])('a stack that is spawned asleep falls when it %s', async (_name, tick, disturb) => {
  expect((await playStack(5, (world) => world.tick === tick && disturb(world))).top).toBeLessThan(2.6);
});
