// Changes to a running world that Rapier, left to itself, panics on or gets wrong.
import { describe, expect, test } from 'vitest';
import { run, simOf, spawnBall, spawnFloor } from '../support/games.js';

const ZERO = { x: 0, y: 0, z: 0 };
const DOWN = { x: 0, y: -1, z: 0 };

describe('in tick 0, a body from setup', () => {
  test.each([
    ['is despawned', (world) => world.despawn(1), null],
    ['is disabled', (world) => world.body(1).setEnabled(false), 3],
    ['is made fixed', (world) => world.body(1).setBodyType(world.rapier.RigidBodyType.Fixed, true), 3],
    ['falls asleep', (world) => world.body(1).sleep(), 3],
  ])('%s', async (_, act, height) => {
    const sim = await simOf({
      setup: (world) => void [0, 3].map((x) => spawnBall(world, [x, 3, 0])),
      tick: (world) => void (world.tick === 0 && act(world)),
      observe: (world) => [1, 2].map((ball) => (world.alive(ball) ? world.pose(ball).position[1] : null)),
    });
    run(sim, 30);
    expect(sim.observe()).toEqual([height, expect.closeTo(1.76, 1)]);
  });
});

test('a query in setup sees every body, however often they were moved', async () => {
  const sim = await simOf({
    state: () => ({ hits: [] }),
    setup(world) {
      const balls = [0, 3, 6].map((x) => spawnBall(world, [x, 0, 0]));
      for (let height = 1; height <= 12; height++) {
        for (const [index, ball] of balls.entries())
          world.teleport(ball, { position: [index * 3, height, 0] });
        const hit = world.physics.castRay(new world.rapier.Ray({ x: 0, y: 20, z: 0 }, DOWN), 30, true);
        world.state.hits.push(hit?.timeOfImpact ?? null);
      }
    },
    observe: (world) => world.state.hits,
  });
  expect(sim.observe()).toEqual(Array.from({ length: 12 }, (_, index) => expect.closeTo(18.5 - index, 3)));
});

/** What `observe` gives after 40 ticks, which must not depend on a rollback or a checkpoint in tick 10. */
async function outcome(game) {
  const straight = await simOf(game);
  run(straight, 10);
  const snapshot = straight.save();
  const resumed = await simOf(game, { from: straight.checkpoint() });
  const hashes = run(straight, 30);
  const observed = straight.observe();
  straight.restore(snapshot);
  for (const sim of [straight, resumed]) expect([run(sim, 30), sim.observe()]).toEqual([hashes, observed]);
  return observed;
}

const spawnJelly = (world, y) =>
  world.physics.createSoftBody(
    world.rapier.SoftBodyDesc.cuboid({ x: 0, y, z: 0 }, { x: 0.4, y: 0.4, z: 0.4 }, 2, 2, 2),
  );

describe('a collider without a body', () => {
  const slab = (world) => world.physics.createCollider(world.rapier.ColliderDesc.cuboid(2, 0.5, 2));

  test('leaves no wall when it is removed in the tick that made it', async () => {
    const seen = await outcome({
      setup: (world) => void spawnBall(world, [0, 1.1, 0]),
      tick: (world) => world.physics.removeCollider(slab(world), true),
      observe: (world) => [world.pose(1).position[1] < 0, world.physics.colliders.len()],
    });
    expect(seen).toEqual([true, 1]);
  });

  test('is where its entity is, whichever of the two is moved', async () => {
    const seen = await outcome({
      state: () => ({ xs: [] }),
      setup: (world) =>
        void world.physics.createCollider(world.rapier.ColliderDesc.ball(1).setTranslation(5, 0, 0)),
      tick(world) {
        const [collider] = world.physics.colliders.getAll();
        if (world.tick === 15) world.teleport(1, { position: [20, 0, 0] });
        if (world.tick === 25) collider.setTranslation({ x: 30, y: 0, z: 0 });
        if (world.tick % 10 === 5) world.state.xs.push(world.pose(1).position[0], collider.translation().x);
      },
      observe: (world) => world.state.xs,
    });
    expect(seen).toEqual([5, 5, 20, 20, 30, 30, 30, 30]);
  });
});

test.each([1.25, 1.5, 1.75])('a ball at x = %s drops into the voxel that is dug from under it', async (x) => {
  const height = await outcome({
    setup(world) {
      const cells = Array.from({ length: 32 }, (_, at) => [at & 3, at >> 4, (at >> 2) & 3]);
      const size = { x: 1, y: 1, z: 1 };
      world.spawn({
        kind: 'land',
        colliders: [world.rapier.ColliderDesc.voxels(Int32Array.from(cells.flat()), size)],
      });
      spawnBall(world, [x, 2.3, 1.5], { colliders: [world.rapier.ColliderDesc.ball(0.3)] });
    },
    tick: (world) => void (world.tick === 2 && world.body(1).collider(0).setVoxel(1, 1, 1, false)),
    observe: (world) => world.pose(2).position[1],
  });
  expect(height).toBeLessThan(1.5);
});

describe('a soft body', () => {
  test.each([
    ['removeSoftBody', (world) => world.physics.removeSoftBody(world.physics.softBodies.getAll()[0])],
    ['despawn', (world) => world.despawn(world.ofKind('softBody')[0])],
  ])('that is the last leaves nothing behind after %s', async (_, remove) => {
    const counts = await outcome({
      setup: (world) => void spawnJelly(world, 1),
      tick: (world) => void (world.tick === 2 && remove(world)),
      observe: ({ physics, ofKind }) => [
        ofKind('softBody').length,
        ...[physics.bodies, physics.colliders, physics.softBodies].map((set) => set.len()),
      ],
    });
    expect(counts).toEqual([0, 0, 0, 0]);
  });

  test('is an entity that its collisions name, and that falls with it', async () => {
    const seen = await outcome({
      state: () => ({ hits: [] }),
      setup: (world) => void [spawnFloor(world), spawnJelly(world, 1.6)],
      tick: (world) =>
        void world.state.hits.push(...world.collisions.map(({ a, b }) => [a, b].map(world.kind))),
      observe: (world) => [world.state.hits[0], world.pose(2).position[1] < 1],
    });
    expect(seen).toEqual([['floor', 'softBody'], true]);
  });
});

test("a set's own methods make and remove entities, as the world's do", async () => {
  const counts = await outcome({
    state: () => ({ counts: [] }),
    tick({ tick, physics, rapier, state, ofKind }) {
      const { bodies, colliders } = physics;
      if (tick === 1) bodies.createRigidBody(colliders, rapier.RigidBodyDesc.dynamic());
      if (tick === 21) bodies.remove(bodies.getAll()[0].handle);
      if (tick % 10 === 0) state.counts.push(ofKind('body').length);
    },
    observe: (world) => world.state.counts,
  });
  expect(counts).toEqual([0, 1, 1, 0]);
});

test('observe may call any getter, and no setter', async () => {
  const sim = await simOf({ setup: (world) => void spawnBall(world, [0, 0, 0]) });
  expect(sim.read((world) => world.body(1).additionalSolverIterations())).toBe(0);
  for (const write of [
    (world) => world.physics.bodies.remove(world.body(1).handle),
    (world) => Object.assign(world.body(1), { userData: 1 }),
    (world) => Object.assign(world.physics.gravity, { y: 1 }),
  ])
    expect(() => sim.read(write)).toThrow(/observe must only read/);
});

describe('a field on a Rapier object', () => {
  test("is kept if it is a collider's or a joint's userData", async () => {
    const seen = await outcome({
      setup(world) {
        const [first, second] = [0, 2].map((x) => world.body(spawnBall(world, [x, 0, 0])));
        first.collider(0).userData = 0;
        world.physics.createImpulseJoint(
          world.rapier.JointData.rope(3, ZERO, ZERO),
          first,
          second,
          true,
        ).userData = 0;
      },
      tick(world) {
        world.body(1).collider(0).userData++;
        world.physics.impulseJoints.getAll()[0].userData--;
      },
      observe: (world) => [
        world.body(1).collider(0).userData,
        world.physics.impulseJoints.getAll()[0].userData,
      ],
    });
    expect(seen).toEqual([40, -40]);
  });

  test.each([
    ['a body', (world) => world.body(1)],
    ['a collider', (world) => world.body(1).collider(0)],
    ['the world', (world) => world.physics],
    ['a set', (world) => world.physics.bodies],
    ['a controller', (world) => world.vehicle(1)],
  ])('is refused if it is new on %s', (_, pick) =>
    expect(
      simOf({ setup: (world) => void [spawnBall(world, [0, 0, 0]), Object.assign(pick(world), { hp: 3 })] }),
    ).rejects.toThrow(/hp cannot be set on a Rapier object.*use userData/),
  );

  test('is copied if it is gravity', async () => {
    const seen = await outcome({
      state: () => ({ pull: { x: 0, y: -9, z: 0 } }),
      setup: (world) => void Object.assign(world.physics, { gravity: world.state.pull }),
      tick: (world) => void world.state.pull.y++,
      observe: (world) => world.physics.gravity,
    });
    expect(seen).toEqual({ x: 0, y: -9, z: 0 });
  });
});

test('a handle that an integer column has turned into 0 names nothing', async () => {
  const sim = await simOf({
    setup(world) {
      const [first, second] = [0, 2].map((x) => world.body(spawnBall(world, [x, 0, 0])));
      world.physics.createImpulseJoint(world.rapier.JointData.rope(3, ZERO, ZERO), first, second, true);
    },
    observe: ({ physics }) => [physics.getRigidBody(0), physics.getCollider(0), physics.getImpulseJoint(0)],
  });
  expect(sim.observe()).toEqual([null, null, null]);
});

describe('what Rapier cannot do is refused by the call, and the game goes on', () => {
  const link = (world, parent, child) =>
    world.physics.createMultibodyJoint(
      world.rapier.JointData.spherical(DOWN, ZERO),
      world.body(parent),
      world.body(child),
      true,
    );
  const spawnVoxel = ({ spawn, rapier }) =>
    spawn({
      kind: 'rock',
      body: rapier.RigidBodyDesc.dynamic().setTranslation(9, 1, 0),
      colliders: [rapier.ColliderDesc.voxels(new Int32Array(3), { x: 1, y: 1, z: 1 })],
    });
  const halfSpace = ({ rapier }) => new rapier.HalfSpace({ x: 0, y: 1, z: 0 });

  test.each([
    ['disabling a link', (world) => world.body(3).setEnabled(false), /goes on moving a disabled link/],
    ['fixing a link', (world) => world.body(3).setBodyType(1, true), /only the root of a multibody/],
    ['a fixed second link', (world) => link(world, 2, 1), /second body must be dynamic/],
    ['a loop of links', (world) => link(world, 3, 2), /would close a loop/],
    ['a second parent', (world) => link(world, 1, 3), /already hangs from another/],
    [
      'a half-space under moving voxels',
      (world) => world.body(1).collider(0).setShape(halfSpace(world)),
      /cannot test voxels against a half-space/,
    ],
    [
      'a half-space cast at voxels',
      (world) => world.physics.castShape(ZERO, { ...ZERO, w: 1 }, DOWN, halfSpace(world), 0, 9, true),
      /cannot test voxels against a half-space/,
    ],
    ['digging out the last voxel', (world) => world.body(4).collider(0).setVoxel(0, 0, 0, false), /one cell/],
    ['a negative length unit', (world) => Object.assign(world.physics, { lengthUnit: -1 }), /over 0/],
    ['a negative offset', (world) => world.character(2).setOffset(-1), /offset must be at least 0/],
    [
      'a negative prediction',
      ({ body }) => body(1).collider(0).contactCollider(body(2).collider(0), -1),
      /prediction must be at least 0/,
    ],
    ['a negative mass', (world) => world.body(2).collider(0).setMass(-1), /mass must be at least 0/],
    ['a rotation of zeros', (world) => world.body(2).setRotation({ ...ZERO, w: 0 }, true), /not all 0/],
    ['a missing particle', (world) => spawnJelly(world, 9).particleMass(8), /one of its 8 particles/],
  ])('%s', async (_, act, message) => {
    const sim = await simOf({
      setup(world) {
        spawnFloor(world);
        link(world, spawnBall(world, [0, 2, 0]), spawnBall(world, [0, 1, 0]));
        spawnVoxel(world);
      },
      tick: (world) => void (world.tick === 3 && expect(() => act(world)).toThrow(message)),
      observe: (world) => world.pose(4).position[1],
    });
    run(sim, 60);
    expect(sim.observe()).toBeCloseTo(0, 1);
  });
});

test('a joint to a disabled body holds nothing', async () => {
  const height = await outcome({
    setup(world) {
      const [off] = [0, 2].map((x) => world.body(spawnBall(world, [x, 0, 0])));
      off.setEnabled(false);
    },
    tick({ tick, physics, rapier, body }) {
      if (tick === 1)
        physics.createImpulseJoint(rapier.JointData.spherical(ZERO, ZERO), body(1), body(2), true);
    },
    observe: (world) => world.pose(2).position,
  });
  expect(height).toEqual([2, expect.closeTo(-2.2, 1), 0]);
});

test("a polyline's vertices and a voxel's size can be read back", async () => {
  const seen = await outcome({
    setup({ spawn, rapier: { ColliderDesc } }) {
      const line = ColliderDesc.polyline(Float32Array.of(0, 0, 0, 1, 2, 3));
      spawn({
        kind: 'level',
        colliders: [line, ColliderDesc.voxels(new Int32Array(3), { x: 1, y: 2, z: 3 })],
      });
    },
    observe: ({ body }) => [[...body(1).collider(0).shape.vertices], body(1).collider(1).shape.voxelSize],
  });
  expect(seen).toEqual([[0, 0, 0, 1, 2, 3], { x: 1, y: 2, z: 3 }]);
});

test('a vehicle that setup has updated is updated in tick 0 too, as after a restore', async () => {
  const sim = await simOf({
    setup(world) {
      spawnFloor(world);
      const vehicle = world.vehicle(spawnBall(world, [0, 0.8, 0]));
      vehicle.addWheel(ZERO, DOWN, { x: 1, y: 0, z: 0 }, 1, 0.3);
      vehicle.updateVehicle(world.dt);
    },
  });
  const start = sim.save();
  const hashes = run(sim, 3);
  sim.restore(start);
  expect(run(sim, 3)).toEqual(hashes);
});

test('a joint is off while either body is disabled, whichever was made or enabled last', async () => {
  const heights = await outcome({
    state: () => ({ heights: [] }),
    setup(world) {
      const { RigidBodyDesc, JointData } = world.rapier;
      const hook = world.spawn({ kind: 'hook', body: RigidBodyDesc.fixed().setEnabled(false) });
      const post = world.spawn({ kind: 'post', body: RigidBodyDesc.fixed() });
      const ball = spawnBall(world, [0, -0.5, 0]);
      for (const other of [post, ball])
        world.physics.createImpulseJoint(
          JointData.rope(2, ZERO, ZERO),
          world.body(hook),
          world.body(other),
          true,
        );
      world.body(ball).setLinvel({ x: 0, y: -10, z: 0 }, true);
    },
    tick(world) {
      if (world.tick === 15) {
        world.state.heights.push(world.pose(3).position[1]);
        world.teleport(3, { position: [0, -1, 0] });
        world.body(1).setEnabled(true);
      }
    },
    observe: (world) => [...world.state.heights, world.pose(3).position[1]],
  });
  expect(heights).toEqual([expect.closeTo(-3.3, 1), expect.closeTo(-2, 1)]);
});

describe('is refused with the reason:', () => {
  const hinge = ({ JointData }) => JointData.spherical(ZERO, ZERO);
  const link = ({ physics, rapier, body }) =>
    physics.createMultibodyJoint(hinge(rapier), body(1), body(2), true);
  const tie = (world) =>
    world.physics.createImpulseJoint(
      hinge(world.rapier),
      world.body(2),
      spawnJelly(world, 3).rootBody(),
      true,
    );
  const spawnWith = (world, fields) =>
    world.spawn({ kind: 'odd', colliders: [Object.assign(world.rapier.ColliderDesc.ball(1), fields)] });

  test.each([
    ['a soft body tied to a link', (world) => [link(world), tie(world)], /cannot join a soft body to a link/],
    ['a link tied to a soft body', (world) => [tie(world), link(world)], /joined to a soft body cannot be/],
    [
      'a negative damping ratio',
      (world) => spawnJelly(world, 3).setClusterEdgeSoftness(0, { naturalFrequency: 20, dampingRatio: -1 }),
      /dampingRatio must not be negative/,
    ],
    [
      'a misspelt field',
      (world) => spawnWith(world, { fiction: 1 }),
      /unknown field of a collider.*friction/,
    ],
    [
      "the broad phase's own cast of voxels over a half-space",
      ({ physics, rapier: { ColliderDesc, HalfSpace, Voxels } }) => {
        const { broadPhase, narrowPhase, bodies, colliders } = physics;
        physics.createCollider(new ColliderDesc(new HalfSpace(DOWN)));
        const voxels = new Voxels(new Int32Array(3), { x: 1, y: 1, z: 1 });
        broadPhase.castShape(
          narrowPhase,
          bodies,
          colliders,
          ZERO,
          { ...ZERO, w: 1 },
          DOWN,
          voxels,
          0,
          5,
          false,
        );
      },
      /voxels against a half-space/,
    ],
    ['a mass that would not count', (world) => spawnWith(world, { mass: 5 }), /call setMass/],
    [
      "Rapier's own movement of voxels over a half-space",
      ({ physics, rapier: { ColliderDesc, HalfSpace }, character }) => {
        physics.createCollider(new ColliderDesc(new HalfSpace(DOWN)));
        const voxels = physics.createCollider(ColliderDesc.voxels(new Int32Array(3), { x: 1, y: 1, z: 1 }));
        character(1).computeColliderMovement(voxels, DOWN);
      },
      /voxels against a half-space/,
    ],
  ])('%s', async (_, act, reason) => {
    const setup = (world) => {
      const { RigidBodyDesc, ColliderDesc } = world.rapier;
      world.spawn({
        kind: 'hero',
        body: RigidBodyDesc.kinematicPositionBased(),
        colliders: [ColliderDesc.ball(0.5)],
      });
      spawnBall(world, [3, 0, 0]);
      act(world);
    };
    await expect(simOf({ setup })).rejects.toThrow(reason);
  });
});

describe('what would overflow the solver is refused:', () => {
  const spherical = ({ rapier }) => rapier.JointData.spherical(ZERO, DOWN);
  const link = (world, child, data = spherical(world)) =>
    world.physics.createMultibodyJoint(data, world.body(1), world.body(child), true);
  const spawnBare = ({ spawn, rapier }, change = (body) => body) =>
    spawn({ kind: 'knuckle', body: change(rapier.RigidBodyDesc.dynamic()) });
  const setUp = (act) =>
    simOf({
      setup(world) {
        for (const x of [0, 2]) spawnBall(world, [x, 3, 0]);
        act(world);
      },
    });
  const tieRope = (world, data, entity = 1) => {
    const rope = world.physics.createSoftBody(world.rapier.SoftBodyDesc.rope(ZERO, DOWN, 5));
    world.physics.createImpulseJoint(data, world.body(entity), rope.rootBody(), true);
  };

  test.each([
    ['a link without mass', (world) => link(world, spawnBare(world)), /needs mass.*knuckle 3 lacks/],
    [
      'a link whose only collider is disabled',
      (world) =>
        link(
          world,
          world.spawn({
            kind: 'ghost',
            body: world.rapier.RigidBodyDesc.dynamic(),
            colliders: [world.rapier.ColliderDesc.ball(1).setEnabled(false)],
          }),
        ),
      /needs mass/,
    ],
    [
      'a link without inertia',
      (world) =>
        link(
          world,
          spawnBare(world, (body) => body.setAdditionalMass(1)),
        ),
      /needs mass/,
    ],
    [
      'a link that is locked',
      (world) => [world.body(2).lockRotations(true, true), link(world, 2)],
      /no locked axis/,
    ],
    [
      'a lock on a link',
      (world) => [link(world, 2), world.body(2).restrictRotations(true, false, true, true)],
      /a locked axis/,
    ],
    ['a ball joint on a soft rope', (world) => tieRope(world, spherical(world)), /use attachParticle/],
    [
      'negative friction',
      (world) => world.body(1).collider(0).setFriction(-1),
      /friction must be at least 0/,
    ],
  ])('%s', async (_, act, message) => {
    await expect(setUp(act)).rejects.toThrow(message);
  });

  test('but not a marker without mass on a fixed joint, nor a spring on a soft rope', async () => {
    const sim = await setUp((world) => {
      const upright = { ...ZERO, w: 1 };
      link(world, spawnBare(world), world.rapier.JointData.fixed(DOWN, upright, ZERO, upright));
      tieRope(world, world.rapier.JointData.spring(1, 5, 1, ZERO, ZERO), 2);
    });
    run(sim, 20);
    expect(sim.read((world) => world.pose(1).position[1] - world.pose(3).position[1])).toBeCloseTo(1, 2);
  });
});
