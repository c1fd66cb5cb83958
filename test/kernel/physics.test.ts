import { createRequire } from 'node:module';
import { describe, expect, test } from 'vitest';
import { run, simOf, spawnBall, spawnFloor, terrain } from '../support/games.js';

const ZERO = { x: 0, y: 0, z: 0 };
const DOWN = { x: 0, y: -1, z: 0 };
const heapOf = (sim) => sim.timeline.engine.heapBytes;

/** A floor and three balls; `act` runs in tick 5. */
const scene = (act) => ({
  state: () => ({ balls: [], note: null }),
  setup(world) {
    spawnFloor(world);
    world.state.balls = [0, 1, 2].map((i) => spawnBall(world, [i * 2, 0.6, 0]));
  },
  tick: (world) => void (world.tick === 5 && act(world, world.body(world.state.balls[0]), world.rapier)),
  observe: (world) => world.state.note,
});
const spawnShape = (world, shape, body = undefined) =>
  world.spawn({ kind: 'thing', colliders: [shape], ...(body && { body }) });
/** The edge names a particle that is not there. */
const panic = (world) =>
  world.physics.createSoftBody(new world.rapier.SoftBodyDesc([0, 0, 0, 1, 0, 0]).setEdges([0, 7]));
const castDown = (world, predicate) =>
  world.physics.castRay(
    new world.rapier.Ray({ x: 0, y: 5, z: 0 }, DOWN),
    20,
    true,
    undefined,
    undefined,
    undefined,
    undefined,
    predicate,
  );

describe('a mistake names its tick and its fix, and a restore makes the world whole', () => {
  const foreign = createRequire(import.meta.url)('@dimforge/rapier3d-compat');
  test.each([
    [
      'numbers for a vector',
      (_, body) => body.setTranslation(0, 15, 0),
      /ball 2, RigidBody.setTranslation: tra must be a vector/,
    ],
    [
      'a NaN impulse',
      (_, body) => body.applyImpulse({ x: Number.NaN, y: 0, z: 0 }, true),
      /ball 2, RigidBody.applyImpulse: impulse must be/,
    ],
    ['an infinite damping', (_, body) => body.setLinearDamping(Infinity), /factor must be a finite number/],
    [
      'a NaN in a descriptor',
      (world, _, R) =>
        spawnShape(world, R.ColliderDesc.ball(1), R.RigidBodyDesc.dynamic().setLinearDamping(Number.NaN)),
      /spawning thing: body.linearDamping is NaN/,
    ],
    [
      'a NaN ray',
      (world, _, R) => world.physics.castRay(new R.Ray({ x: Number.NaN, y: 0, z: 0 }, DOWN), 1, true),
      /ray.origin must hold finite/,
    ],
    [
      'a NaN gravity',
      (world) => Object.assign(world.physics.gravity, { y: Number.NaN }),
      /gravity must hold/,
    ],
    [
      'a short heightfield',
      (world, _, R) =>
        spawnShape(world, R.ColliderDesc.heightfield(2, 2, new Float32Array(4), { x: 1, y: 1, z: 1 })),
      /heightfield of 2 x 2 cells needs 9 heights, got 4/,
    ],
    [
      'a bad index',
      (world, _, R) =>
        spawnShape(world, R.ColliderDesc.trimesh(new Float32Array(9), Uint32Array.of(0, 1, 7))),
      /3 vertices, but indices\[2\] is 7/,
    ],
    [
      'a dynamic trimesh',
      (world, _, R) => spawnShape(world, R.ColliderDesc.trimesh(...terrain(2)), R.RigidBodyDesc.dynamic()),
      /use ColliderDesc.convexHull/,
    ],
    [
      'a hull of one point',
      (world, _, R) => spawnShape(world, R.ColliderDesc.convexHull(new Float32Array(3))),
      /cannot build|could not carry out|no volume/,
    ],
    ['a negative size', (world, _, R) => spawnShape(world, R.ColliderDesc.cuboid(1, -1, 1)), /at least 0/],
    ['a missing size', (world, _, R) => spawnShape(world, R.ColliderDesc.cuboid(1, 1)), /sizes of a cuboid/],
    [
      'an imported descriptor',
      (world) => spawnShape(world, foreign.ColliderDesc.ball(1)),
      /must come from world.rapier/,
    ],
    [
      'an imported joint',
      (world, body) =>
        world.physics.createImpulseJoint(foreign.JointData.spherical(ZERO, ZERO), body, body, true),
      /must come from world.rapier/,
    ],
    [
      'a removed body',
      (world, body) => [world.despawn(world.state.balls[0]), body.linvel()],
      /was removed, rolled back/,
    ],
    [
      'a collider that is not there',
      (_, body) => body.collider(4),
      /RigidBody.collider: 4 is not the index of one of its 1 colliders/,
    ],
    ['a trap', panic, /Rapier could not carry out World.createSoftBody/],
    [
      'a trap outside the guards',
      (_, __, R) =>
        new R.Heightfield(2, 2, new Float32Array(1), DOWN).containsPoint(ZERO, { ...ZERO, w: 1 }, ZERO),
      /could not carry out a call on a shape/,
    ],
    ['a swallowed trap', (world) => expect(() => panic(world)).toThrow(), /Rapier could not carry out/],
    [
      'a change inside a predicate',
      (world, body) => castDown(world, () => body.applyImpulse(DOWN, true)),
      /cannot run inside a callback of World.castRay; note the entities/,
    ],
    [
      'a despawn inside a predicate',
      (world) => castDown(world, (collider) => world.despawn(world.entityOf(collider))),
      /cannot run inside a callback/,
    ],
    ['a step of its own', (world) => world.physics.step(), /the kernel steps the world/],
    ['a loose controller', (world) => world.physics.createCharacterController(0.1), /use world.character/],
    [
      'a force too great',
      (_, body) => [0, 1, 2].map(() => body.applyImpulse({ x: 3e38, y: 0, z: 0 }, true)),
      /ball 2.*not finite/,
    ],
  ])('%s', async (_, act, message) => {
    let armed = true;
    const sim = await simOf(scene((...args) => armed && act(...args)));
    const snapshot = sim.save();
    expect(() => run(sim, 9)).toThrow(
      expect.objectContaining({ tick: 5, message: expect.stringMatching(message) }),
    );
    expect(() => sim.step()).toThrow(/restore a snapshot/);
    armed = false;
    sim.restore(snapshot);
    expect(run(sim, 30)).toEqual(run(await simOf(scene(() => {})), 30));
  });
});

test.each([
  ['a predicate', (world, boom) => castDown(world, boom)],
  ['a list of bodies', (world, boom) => world.physics.forEachActiveRigidBody(boom)],
  ['a list of hits', (world, boom) => world.physics.intersectionsWithPoint({ x: 0, y: 0.5, z: 0 }, boom)],
])("a throw in %s reaches the caller with the game's stack", async (_, act) => {
  function boom() {
    throw new Error('boom');
  }
  const sim = await simOf(scene((world) => act(world, boom)));
  expect(() => run(sim, 9)).toThrow(
    expect.objectContaining({ message: 'tick 5: boom', stack: expect.stringMatching(/at (Object\.)?boom/) }),
  );
});

test('a body can be switched off and on', async () => {
  const sim = await simOf({
    setup: (world) => void spawnBall(world, [0, 0, 0]),
    tick: (world) => world.body(1).setEnabled(world.tick < 5 || world.tick > 20),
  });
  const heightAfter = (ticks) => run(sim, ticks) && sim.dump().entities['ball 1'].position.y;
  const [stopped, later, falling] = [heightAfter(6), heightAfter(10), heightAfter(10)];
  expect([later, falling < stopped]).toEqual([stopped, true]);
});

test('filterContact decides what collides, and its throw is kept', async () => {
  const game = (filterContact) => ({
    filterContact,
    setup(world) {
      spawnFloor(world);
      spawnBall(world, [0, 1, 0], {
        colliders: [
          world.rapier.ColliderDesc.ball(0.5).setActiveHooks(world.rapier.ActiveHooks.FILTER_CONTACT_PAIRS),
        ],
      });
    },
    observe: (world) => world.pose(2).position[1],
  });
  const heightWith = async (filter) => {
    const sim = await simOf(game(filter));
    run(sim, 60);
    return sim.observe();
  };
  expect(
    await heightWith((world, a, b) => world.pose(a).position[1] !== world.pose(b).position[1]),
  ).toBeCloseTo(0.5, 1);
  expect(await heightWith(() => false)).toBeLessThan(-2);
  await expect(heightWith((world, a) => world.body(a).mass())).rejects.toThrow(
    /tick \d+: RigidBody.mass cannot run inside this callback/,
  );
});

test('bodies can be pushed and removed while they are listed', async () => {
  const sim = await simOf(
    scene((world, _, R) => {
      world.physics.forEachActiveRigidBody((body) => body.applyImpulse({ x: 0, y: 1, z: 0 }, true));
      world.physics.intersectionsWithShape(
        { x: 2, y: 1, z: 0 },
        { ...ZERO, w: 1 },
        new R.Cuboid(9, 0.6, 9),
        () => {
          world.state.note++;
          for (const ball of world.state.balls) world.despawn(ball);
          return true;
        },
      );
    }),
  );
  run(sim, 9);
  expect([sim.observe(), Object.keys(sim.dump().entities)]).toEqual([1, ['floor 1']]);
});

test('ten thousand traps do not wear the instance out', async () => {
  let armed = true;
  const sim = await simOf(scene((world) => armed && panic(world)));
  run(sim, 5);
  const snapshot = sim.save();
  for (let round = 0; round < 10_000; round++) {
    expect(() => sim.step()).toThrow(/could not carry out/);
    sim.restore(snapshot);
  }
  armed = false;
  expect(run(sim, 5).at(-1)).toBe(run(await simOf(scene(() => {})), 10).at(-1));
});

test("Rapier's leaking calls leave the heap flat", async () => {
  const sim = await simOf({
    setup: (world) =>
      void spawnShape(
        world,
        world.rapier.ColliderDesc.cuboid(1, 1, 1),
        world.rapier.RigidBodyDesc.kinematicPositionBased(),
      ),
    tick(world) {
      for (let call = 0; call < 50; call++) {
        world.body(1).collider(0).setHalfExtents({ x: 1, y: 2, z: 1 });
        world.character(1).setUp(world.character(1).up());
      }
    },
  });
  run(sim, 5);
  const warm = heapOf(sim);
  run(sim, 500);
  expect(heapOf(sim)).toBe(warm);
});

test('a minute of heavy spawning leaves the heap flat, and every start has one stop', async () => {
  const touching = new Map();
  let starts = 0;
  const sim = await simOf({
    state: () => ({ live: [] }),
    setup(world) {
      spawnFloor(world);
      spawnShape(world, world.rapier.ColliderDesc.ball(2).setSensor(true));
    },
    tick(world) {
      for (const { a, b, started } of world.collisions) {
        const key = `${world.kind(a)} ${a} ${world.kind(b)} ${b}`;
        expect(touching.has(key), key).toBe(!started);
        if (started) touching.set(key, starts++);
        else touching.delete(key);
      }
      for (let i = 0; i < 5 && world.tick < 3600; i++)
        world.state.live.push(spawnBall(world, [world.random() * 8 - 4, 0.55, world.random() * 8 - 4]));
      while (world.state.live.length > (world.tick < 3600 ? 30 : 0)) world.despawn(world.state.live.shift());
    },
  });
  run(sim, 1800);
  const warm = heapOf(sim);
  run(sim, 1805);
  expect(heapOf(sim)).toBeLessThanOrEqual(warm + 0x10000);
  expect(starts).toBeGreaterThan(10_000);
  expect([...touching.keys()]).toEqual([]);
});

test('a collision has its point, its normal from a to b, and its impulse', async () => {
  for (const floorFirst of [true, false]) {
    const sim = await simOf({
      setup: (world) =>
        void (floorFirst
          ? [spawnFloor(world), spawnBall(world, [3, 2, 0])]
          : [spawnBall(world, [3, 2, 0]), spawnFloor(world)]),
      observe: (world) => world.collisions,
    });
    while (sim.observe().length === 0 && sim.tick < 100) sim.step();
    const [hit] = sim.observe();
    expect(hit).toMatchObject({ a: 1, b: 2, started: true, sensor: false });
    expect(hit.point[0]).toBeCloseTo(3, 2);
    expect(hit.normal[1]).toBeCloseTo(floorFirst ? 1 : -1, 4);
    expect(hit.impulse).toBeGreaterThan(1);
  }
});

test.each(['kinematicPositionBased', 'kinematicVelocityBased'])(
  'a character rides a %s platform that sways, sinks and turns',
  async (type) => {
    const place = (tick) => [3 * Math.sin(tick / 30), 2 * Math.cos(tick / 25), 0];
    const sim = await simOf({
      setup(world) {
        const { RigidBodyDesc: Body, ColliderDesc: Shape } = world.rapier;
        spawnShape(world, Shape.cuboid(3, 0.25, 3), Body[type]().setTranslation(...place(0)));
        spawnShape(world, Shape.capsule(0.4, 0.3), Body.kinematicPositionBased().setTranslation(2, 2.97, 0));
      },
      tick(world) {
        world.character(2).move({ x: 0, y: -0.02, z: 0 });
        const [x, y, z] = place(world.tick + 1).map((to, axis) => (to - place(world.tick)[axis]) * 60);
        const half = (world.tick + 1) / 120;
        if (type === 'kinematicPositionBased')
          world.move(1, {
            position: place(world.tick + 1),
            rotation: [0, Math.sin(half), 0, Math.cos(half)],
          });
        else {
          world.body(1).setLinvel({ x, y, z }, true);
          world.body(1).setAngvel({ x: 0, y: 1, z: 0 }, true);
        }
      },
      observe: (world) => [
        world.character(2).grounded,
        ...world.pose(2).position.map((at, axis) => at - world.pose(1).position[axis]),
      ],
    });
    for (let tick = 1; tick <= 600; tick++) {
      sim.step();
      expect(sim.observe(), `tick ${tick}`).toEqual([
        true,
        ...[2 * Math.cos(tick / 60), 0.97, -2 * Math.sin(tick / 60)].map((at) => expect.closeTo(at, 1)),
      ]);
    }
  },
);

test('a character that presses onto level ground never sticks', async () => {
  const slowest = async (walk) => {
    let least = Infinity;
    const sim = await simOf({
      setup(world) {
        const { RigidBodyDesc: Body, ColliderDesc: Shape } = world.rapier;
        spawnShape(world, Shape.cylinder(0.25, 3).setTranslation(0, -0.25, 0));
        spawnShape(
          world,
          Shape.capsule(0.25, 0.35),
          Body.kinematicPositionBased().setTranslation(0, 0.62, 0),
        );
      },
      tick(world) {
        const way = { x: 0, y: -0.008, z: world.tick % 40 < 20 ? 0.1 : -0.1 };
        least = Math.min(least, Math.abs(walk(world.character(2), way, world).z));
      },
    });
    run(sim, 2000);
    return least;
  };
  expect(await slowest((hero, way) => hero.move(way))).toBeGreaterThan(0.09);
  const withRapierAlone = (hero, way, world) => {
    hero.computeColliderMovement(world.body(2).collider(0), way);
    const [made, { position }] = [hero.computedMovement(), world.pose(2)];
    world.move(2, { position: [position[0] + made.x, position[1] + made.y, position[2] + made.z] });
    return made;
  };
  expect(await slowest(withRapierAlone)).toBeLessThan(0.01);
});

test('a kinematic body sets off a fixed sensor', async () => {
  const seen = [];
  const sim = await simOf({
    setup(world) {
      spawnShape(
        world,
        world.rapier.ColliderDesc.ball(0.5),
        world.rapier.RigidBodyDesc.kinematicPositionBased().setTranslation(-3, 0, 0),
      );
      spawnShape(world, world.rapier.ColliderDesc.ball(0.5).setSensor(true));
    },
    tick(world) {
      world.move(1, { position: [world.tick / 10 - 3, 0, 0] });
      seen.push(...world.collisions.map(({ started, sensor }) => [started, sensor]));
    },
  });
  run(sim, 60);
  expect(seen).toEqual([
    [true, true],
    [false, true],
  ]);
});

test('queries see colliders made in setup, which moves nothing', async () => {
  const sim = await simOf({
    state: () => ({ hits: [] }),
    setup(world) {
      spawnFloor(world);
      world.state.hits.push(castDown(world).timeOfImpact);
      for (const y of [0.3, 0.9]) spawnBall(world, [0, y, 0]);
    },
    tick: (world) => void world.state.hits.push(castDown(world).timeOfImpact),
  });
  expect(sim.dump().entities['ball 3']).toMatchObject({ position: { y: Math.fround(0.9) }, linvel: ZERO });
  sim.step();
  expect(sim.dump().state.hits).toEqual([5, expect.closeTo(3.6, 4)]);
});

test('a wrapper from a discarded branch is refused, not taken for another body', async () => {
  let kept;
  const sim = await simOf({
    tick(world) {
      const ball = spawnBall(world, [0, 0, 0]);
      kept ??= world.body(ball);
      kept.wakeUp();
    },
  });
  const snapshot = sim.save();
  sim.step();
  sim.restore(snapshot);
  expect(kept.isValid()).toBe(false);
  expect(() => sim.step()).toThrow(/keep the entity/);
});

test('gravity, user data, shapes and controller settings go back with a restore', async () => {
  const sim = await simOf({
    setup(world) {
      world.body(spawnBall(world, [0, 0, 0])).userData = { team: 'red' };
      world.character(1);
    },
    tick(world) {
      world.physics.gravity.y = 3;
      world.body(1).userData = { team: 'blue' };
      world.body(1).collider(0).setRadius(2);
      world.character(1).setCharacterMass(9);
    },
    observe: (world) => [
      world.physics.gravity.y,
      world.body(1).userData.team,
      world.body(1).collider(0).shape.radius,
      world.character(1).characterMass(),
    ],
  });
  const snapshot = sim.save();
  sim.step();
  expect(sim.observe()).toEqual([3, 'blue', 2, 9]);
  sim.restore(snapshot);
  expect(sim.observe()).toEqual([-9.81, 'red', 0.5, null]);
});

test('a soft body is hashed, rolled back and checkpointed', async () => {
  const game = {
    setup(world) {
      spawnFloor(world);
      world.physics.createSoftBody(
        world.rapier.SoftBodyDesc.rope({ x: 0, y: 2, z: 0 }, { x: 2, y: 3, z: 0 }, 6),
      );
    },
    observe: (world) => world.physics.softBodies.getAll()[0].particlePosition(0).y,
  };
  const sim = await simOf(game);
  run(sim, 10);
  const [snapshot, from] = [sim.save(), sim.checkpoint()];
  const hashes = run(sim, 60);
  expect(sim.observe()).toBeLessThan(0.5);
  expect(sim.dump().softBodies[0]).toHaveLength(18);
  sim.restore(snapshot);
  expect(run(sim, 60)).toEqual(hashes);
  expect(run(await simOf(game, { from }), 60)).toEqual(hashes);
});

test('the two builds give different hashes, and side by side each keeps its own', async () => {
  const game = (physics) => ({
    physics,
    setup: (world) =>
      void [
        spawnFloor(world),
        ...Array.from({ length: 30 }, (_, i) => spawnBall(world, [world.random(), 1 + i, world.random()])),
      ],
  });
  const sims = [await simOf(game('simd')), await simOf(game('scalar')), await simOf(game('simd'))];
  for (let tick = 0; tick < 200; tick++) for (const sim of sims) sim.step();
  expect(sims[0].hash()).toBe(sims[2].hash());
  expect(sims[0].hash()).not.toBe(sims[1].hash());
});
