import { expect, test } from 'vitest';
import { simOf, spawnBall, spawnFloor } from '../support/games.js';
import { colliderOf, heightOf, play, spawnBox, spawnCrate, v } from './play.js';

const ORIGIN = v(0, 0, 0);
const hinge = ({ JointData }) => JointData.revolute(ORIGIN, v(-1, 0, 0), v(0, 0, 1));
const ballJoint = ({ JointData }) => JointData.spherical(ORIGIN, v(-1, 0, 0));

/** A flap sticks out along +x from a post. Returns its lowest and its last angle. */
function swing(join, each = (_world, _joint) => {}, more = {}) {
  return play(
    {
      state: () => ({ lowest: 0, angle: 0 }),
      setup(world) {
        const post = spawnBox(world, [0.05, 0.05, 0.05], [0, 0, 0]);
        world.state.flap = spawnCrate(world, [1, 0, 0], [0.5, 0.05, 0.5]);
        world.state.joint = join(world, world.body(post), world.body(world.state.flap)).handle;
      },
      tick(world) {
        const { state } = world;
        each(world, world.physics.getImpulseJoint(state.joint));
        const [x, y] = world.pose(state.flap).position;
        state.angle = Math.atan2(y, x);
        state.lowest = Math.min(state.lowest, state.angle);
      },
      ...more,
    },
    150,
  );
}

const joined =
  (method, dataOf, fields = {}) =>
  (world, post, flap) =>
    world.physics[method](Object.assign(dataOf(world.rapier), fields), post, flap, true);

test.each([
  ['a hinge', 'createImpulseJoint', hinge, [-0.5, 0.5]],
  ['a hinge that is open above', 'createImpulseJoint', hinge, [-0.5, Infinity]],
  ['a ball joint', 'createImpulseJoint', ballJoint, [-0.5, 0.5]],
  ["a multibody's hinge", 'createMultibodyJoint', hinge, [-0.5, 0.5]],
  ["a multibody's hinge that is open above", 'createMultibodyJoint', hinge, [-0.5, Infinity]],
  ["a multibody's ball joint", 'createMultibodyJoint', ballJoint, [-0.5, 0.5]],
])('the limits on the JointData of %s stop it', async (_name, method, dataOf, limits) => {
  const { lowest, angle } = await swing(joined(method, dataOf, { limitsEnabled: true, limits }));
  expect(lowest).toBeGreaterThan(-0.56);
  expect(angle).toBeCloseTo(-0.5, 1);
});

test('a hinge swings freely towards its open end, and setLimits takes one too', async () => {
  const open = await swing(joined('createImpulseJoint', hinge, { limits: [-Infinity, 0.5] }));
  expect(open.lowest).toBeLessThan(-2.8);
  const set = await swing(
    joined('createImpulseJoint', hinge),
    (_world, joint) => joint.setLimits(-0.5, Infinity),
    {
      physics: 'scalar',
    },
  );
  expect(set.angle).toBeCloseTo(-0.5, 1);
});

test('a slider stops at its one limit', async () => {
  const slider = ({ JointData }) => JointData.prismatic(ORIGIN, v(-1, 0, 0), v(0, 1, 0));
  const fields = { limitsEnabled: true, limits: [-1, Infinity] };
  const { angle } = await swing(joined('createImpulseJoint', slider, fields), undefined, {
    physics: 'scalar',
  });
  expect(angle).toBeCloseTo(-Math.PI / 4, 1);
});

test.each([
  ['a ball joint', ballJoint, 'Spherical', ({ JointAxis }) => [JointAxis.AngZ]],
  ['a hinge', hinge, 'Revolute', () => []],
])("%s's motor wakes a sleeping flap and turns it", async (_name, dataOf, type, axisOf) => {
  const { angle } = await swing(
    joined('createImpulseJoint', dataOf),
    (world, joint) => {
      expect(joint.type()).toBe(world.rapier.JointType[type]);
      if (world.tick !== 90) return;
      expect(joint.body2().isSleeping()).toBe(true);
      joint.configureMotorPosition(...axisOf(world.rapier), 0.6, 2000, 200);
    },
    { gravity: [0, 0, 0] },
  );
  expect(angle).toBeCloseTo(0.6, 1);
});

test('a joint whose contacts are turned off lets a resting body through', async () => {
  const { height } = await play(
    {
      setup(world) {
        const { state, physics, rapier } = world;
        const floor = world.body(spawnFloor(world));
        state.crate = spawnCrate(world, [0, 0.5, 0]);
        const rope = rapier.JointData.rope(2, ORIGIN, ORIGIN);
        state.joint = physics.createImpulseJoint(rope, floor, world.body(state.crate), true).handle;
      },
      tick(world) {
        if (world.tick === 90) world.physics.getImpulseJoint(world.state.joint).setContactsEnabled(false);
        world.state.height = heightOf(world, world.state.crate);
      },
    },
    200,
  );
  expect(height).toBeCloseTo(-2.5, 1);
});

test.each([
  ['dynamic', 'setSensor'],
  ['kinematicPositionBased', 'setSensor'],
  ['kinematicPositionBased', 'setActiveCollisionTypes'],
  ['dynamic', 'setActiveEvents'],
  ['dynamic', 'setCollisionGroups'],
])('a %s body that stands in a zone is reported after a later %s', async (type, setter) => {
  const { events } = await play(
    {
      gravity: [0, 0, 0],
      state: () => ({ events: [] }),
      setup(world) {
        const { ColliderDesc, RigidBodyDesc, ActiveCollisionTypes } = world.rapier;
        const shape = ColliderDesc.cuboid(2, 2, 2)
          .setSensor(setter !== 'setSensor')
          .setSolverGroups(0);
        if (setter === 'setActiveCollisionTypes')
          shape.setActiveCollisionTypes(ActiveCollisionTypes.DYNAMIC_FIXED);
        if (setter === 'setCollisionGroups') shape.setCollisionGroups(0);
        world.state.zone = world.spawn({
          kind: 'zone',
          colliders: [shape],
          events: setter !== 'setActiveEvents',
        });
        world.state.hero = spawnBall(world, [0, 0, 0], { body: RigidBodyDesc[type](), events: false });
      },
      tick(world) {
        const { ActiveCollisionTypes, ActiveEvents } = world.rapier;
        const value = {
          setSensor: true,
          setActiveCollisionTypes: ActiveCollisionTypes.ALL,
          setActiveEvents: ActiveEvents.COLLISION_EVENTS,
          setCollisionGroups: 0xffffffff,
        }[setter];
        if (world.tick === 90) colliderOf(world, world.state.zone)[setter](value);
        if (world.tick === 95) world.teleport(world.state.hero, { position: [9, 0, 0] });
        for (const { started, sensor } of world.collisions)
          if (sensor) world.state.events.push([world.tick, started]);
      },
    },
    100,
  );
  // Turning events on does not report what began before.
  const start = setter === 'setActiveEvents' ? [] : [[91, true]];
  expect(events.slice(-start.length - 1)).toEqual([...start, [96, false]]);
});

test('contact forces over the threshold are reported, with the weight that presses', async () => {
  const end = await play(
    {
      setup(world) {
        const { ColliderDesc, ActiveEvents } = world.rapier;
        world.state.floor = spawnFloor(world);
        world.state.crates = [2, 10].map((mass) => {
          const shape = ColliderDesc.cuboid(0.5, 0.5, 0.5)
            .setMass(mass)
            .setActiveEvents(ActiveEvents.CONTACT_FORCE_EVENTS)
            .setContactForceEventThreshold(50);
          return spawnBall(world, [mass, 0.5, 0], { colliders: [shape] });
        });
      },
      tick(world) {
        world.state.forces = structuredClone(world.contactForces);
      },
    },
    20,
  );
  expect(end.forces).toEqual([
    {
      a: end.floor,
      b: end.crates[1],
      force: expect.closeTo(98.1, 0),
      normal: [0, 1, 0].map((n) => expect.closeTo(n)),
    },
  ]);
});

test('a collider that is placed in the world keeps that place on its body', async () => {
  const { at } = await play(
    {
      gravity: [0, 0, 0],
      setup(world) {
        world.state.crate = spawnCrate(world, [1, 0, 0]);
        world.teleport(world.state.crate, { rotation: [0, 1, 0, 0] });
      },
      tick(world) {
        const collider = colliderOf(world, world.state.crate);
        if (world.tick === 1) collider.setTranslation(v(3, 0, 0));
        if (world.tick === 2) world.teleport(world.state.crate, { position: [1, 5, 0] });
        world.state.at = collider.translation();
      },
    },
    10,
  );
  expect(at).toEqual(v(expect.closeTo(3), expect.closeTo(5), expect.closeTo(0)));
});

test.each([
  ["the descriptor's additional mass", (Body) => Body.dynamic().setAdditionalMass(7), () => {}],
  ['setAdditionalMass', (Body) => Body.dynamic(), (body) => body.setAdditionalMass(7, true)],
  ['setMass', (Body) => Body.dynamic(), (body) => body.collider(0).setMass(8)],
  ['a resize', (Body) => Body.dynamic(), (body) => body.collider(0).setHalfExtents(v(1, 1, 1))],
])('an impulse goes by %s from the same tick', async (_name, bodyOf, change) => {
  const { speed } = await play(
    {
      tick(world) {
        const body = world.body(
          spawnBox(world, [0.5, 0.5, 0.5], [0, 0, 0], { body: bodyOf(world.rapier.RigidBodyDesc) }),
        );
        change(body);
        body.applyImpulse(v(16, 0, 0), true);
        world.state.speed = body.linvel().x;
      },
    },
    2,
  );
  expect(speed).toBeCloseTo(2);
});

test('each gain of a PID controller is its own', async () => {
  const corrections = [];
  await simOf({
    setup(world) {
      const ball = spawnBall(world, [0, 0, 0]);
      const pid = world.pid(ball, { kp: 2, ki: 0, kd: 0 });
      const correct = () =>
        corrections.push(pid.linearCorrection(world.body(ball), v(1, 0, 0), v(10, 0, 0)).x);
      correct();
      pid.setKd(0.5, world.rapier.PidAxesMask.All);
      correct();
      pid.setKi(20, world.rapier.PidAxesMask.All);
      correct();
    },
  });
  // By the third call, an error of 1 m has lasted three ticks.
  expect(corrections).toEqual([2, 2 + 5, expect.closeTo(2 + 5 + 20 * (3 / 60))]);
});

const join = (world, data, method = 'createImpulseJoint') =>
  world.physics[method](data, world.body(world.state.box), world.body(world.state.ball), true);
const withFields = (world, fields) => join(world, Object.assign(hinge(world.rapier), fields));
const ballOf = (world) => colliderOf(world, world.state.ball);

test.each([
  [/a revolute joint has no stiffness/, (world) => withFields(world, { stiffness: 5 })],
  [/limitsEnabled needs limits/, (world) => withFields(world, { limitsEnabled: true })],
  [/a least and a greatest value, got 1 and -1/, (world) => withFields(world, { limits: [1, -1] })],
  [/got NaN and 1/, (world) => withFields(world, { limits: [Number.NaN, 1] })],
  [/axis must not be zero/, (world) => withFields(world, { axis: ORIGIN })],
  [
    /a rope joint has no limits/,
    (world) => join(world, Object.assign(world.rapier.JointData.rope(1, ORIGIN, ORIGIN), { limits: [0, 1] })),
  ],
  [
    /multibody/,
    (world) => join(world, world.rapier.JointData.rope(1, ORIGIN, ORIGIN), 'createMultibodyJoint'),
  ],
  [/AngX, AngY or AngZ/, (world) => join(world, ballJoint(world.rapier)).configureMotorVelocity(0, 1, 1)],
  [/setHalfExtents does not apply to a Ball/, (world) => ballOf(world).setHalfExtents(v(1, 1, 1))],
  [/setVoxel does not apply to a Ball/, (world) => ballOf(world).setVoxel(0, 0, 0, true)],
  [/setRadius needs a size of at least 0/, (world) => ballOf(world).setRadius(-1)],
  [/a Fixed body takes no velocity/, (world) => world.body(world.state.box).setLinvel(v(1, 0, 0), true)],
  [
    /KinematicPositionBased body takes no velocity/,
    (world) =>
      spawnBall(world, [0, 0, 0], {
        body: world.rapier.RigidBodyDesc.kinematicPositionBased().setLinvel(1, 0, 0),
      }),
  ],
  [/position-based kinematic/, (world) => world.body(world.state.ball).setNextKinematicTranslation(ORIGIN)],
  [/from -128 to 127, got 200/, (world) => world.body(world.state.ball).setDominanceGroup(200)],
  [/has 0 wheels, and no wheel 2/, (world) => world.vehicle(world.state.ball).setWheelBrake(2, 1)],
  [/from 1 to 1000, got -1/, (world) => Object.assign(world.physics, { numSolverIterations: -1 })],
  [/lengthUnit must be over 0/, (world) => Object.assign(world.physics, { lengthUnit: 0 })],
  [/from 0 to 1000, got 5000/, (world) => world.body(world.state.ball).setAdditionalSolverIterations(5000)],
  [/profiler has no clock/, (world) => Object.assign(world.physics, { profilerEnabled: true })],
])('a setting that could do nothing is refused: %s', async (message, set) => {
  const started = simOf({
    setup(world) {
      world.state = { box: spawnFloor(world), ball: spawnBall(world, [0, 2, 0]) };
      set(world);
    },
  });
  await expect(started).rejects.toThrow(message);
});

test('each resize reaches every shape that it applies to', async () => {
  const sizes = [];
  await simOf({
    setup(world) {
      const { ColliderDesc: Shape } = world.rapier;
      const add = (shape) => colliderOf(world, world.spawn({ kind: 'thing', colliders: [shape] }));
      for (const name of ['capsule', 'cylinder', 'roundCylinder', 'cone', 'roundCone']) {
        const collider = add(Shape[name](1, 1, 0.1));
        collider.setRadius(2);
        collider.setHalfHeight(3);
        if (name.startsWith('round')) collider.setRoundRadius(0.25);
        const { radius, halfHeight, borderRadius = 0.25 } = collider.shape;
        sizes.push([radius, halfHeight, borderRadius]);
      }
      const box = add(Shape.roundCuboid(1, 1, 1, 0.1));
      box.setHalfExtents(v(2, 3, 4));
      box.setRoundRadius(0.25);
      sizes.push([box.halfExtents().x, box.halfExtents().y, box.roundRadius()]);
    },
  });
  expect(sizes).toEqual(Array(6).fill([2, 3, 0.25]));
});
