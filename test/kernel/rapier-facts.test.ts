// What the kernel assumes of Rapier 0.21.0's insides.

import { createRequire } from 'node:module';
import { describe, expect, test, vi } from 'vitest';
import { Heap } from '#dist/kernel/physics/heap/heap.js';
import { run, simOf, spawnBall, spawnFloor, terrain } from '../support/games.js';

/** An engine keeps its heap private, so it is caught as the engine calls it. */
function heapOf(sim) {
  const spy = vi.spyOn(Heap.prototype, 'usedBytes');
  sim.timeline.engine.report();
  const [heap] = spy.mock.contexts;
  spy.mockRestore();
  return heap;
}

describe.each(['simd', 'scalar'])('%s', (physics) => {
  test('motion read from the heap equals the getters, as bodies fall, sleep, wake and are moved', async () => {
    const sim = await simOf({
      physics,
      setup(world) {
        const { RigidBodyDesc: Body, ColliderDesc: Shape } = world.rapier;
        spawnFloor(world);
        for (let i = 0; i < 12; i++)
          world.spawn({
            kind: 'box',
            body: Body.dynamic().setTranslation((i % 4) * 3, 0.6 + Math.floor(i / 4) * 1.1, 0),
            colliders: [Shape.cuboid(0.5, 0.5, 0.5)],
          });
        world.spawn({
          kind: 'lift',
          body: Body.kinematicVelocityBased().setTranslation(-9, 1, 0).setLinvel(0, 0.1, 0),
          colliders: [Shape.ball(1)],
        });
      },
      tick(world) {
        const [first, second] = world.ofKind('box');
        if (world.tick === 200) spawnBall(world, [0.1, 6, 0]);
        if (world.tick === 210) world.body(second).setTranslation({ x: 20, y: 0.5, z: 3 }, false);
        if (world.tick === 220)
          world.body(world.ofKind('floor')[0]).setTranslation({ x: 0.1, y: -0.5, z: 0 }, false);
        if (world.tick === 300) world.despawn(first);
      },
    });
    let asleep = 0;
    for (let tick = 0; tick < 400; tick++) {
      sim.step();
      const { entities } = sim.dump();
      sim.read((world) => {
        const plain = (value) => JSON.parse(JSON.stringify(value).replaceAll('"-0"', '0'));
        for (const [name, dumped] of Object.entries(entities)) {
          const entity = Number(name.split(' ')[1]);
          const body = world.body(entity);
          const { position, rotation, linvel, angvel, sleeping } = dumped;
          expect(plain([position, rotation, linvel, angvel, sleeping]), `${name} at ${tick}`).toEqual(
            plain([body.translation(), body.rotation(), body.linvel(), body.angvel(), body.isSleeping()]),
          );
          expect(world.pose(entity)).toEqual({
            position: Object.values(body.translation()),
            rotation: Object.values(body.rotation()),
          });
          if (body.isDynamic() && sleeping) asleep++;
        }
      });
    }
    expect(asleep).toBeGreaterThan(100);
  });

  test('the patched binary steps as the published package does', async () => {
    const stock = createRequire(import.meta.url)(
      `@dimforge/rapier3d-${physics === 'simd' ? 'simd-' : ''}compat`,
    );
    await stock.init();
    const build = ({ RigidBodyDesc, ColliderDesc }, world) => {
      world.createCollider(ColliderDesc.cuboid(9, 0.1, 9));
      for (let i = 0; i < 20; i++)
        world.createCollider(
          ColliderDesc.cuboid(0.4, 0.4, 0.4),
          world.createRigidBody(RigidBodyDesc.dynamic().setTranslation(i * 0.05, 1 + i, i * 0.03)),
        );
    };
    const poses = (world) => world.bodies.getAll().map((body) => ({ ...body.translation() }));
    const bare = new stock.World({ x: 0, y: -9.81, z: 0 });
    bare.step();
    build(stock, bare);
    const before = poses(bare);
    const sim = await simOf({ physics, setup: (world) => build(world.rapier, world.physics) });
    expect(sim.read((world) => poses(world.physics))).toEqual(before);
    bare.timestep = 0;
    bare.step();
    bare.timestep = 1 / 60;
    for (let tick = 0; tick < 200; tick++) bare.step();
    run(sim, 200);
    expect(sim.read((world) => poses(world.physics))).toEqual(poses(bare));
    bare.free();
  });

  test('a snapshot, which copies only marked pages, holds every byte of the heap, and a restore puts every byte back', async () => {
    const sim = await simOf({
      physics,
      setup: spawnFloor,
      tick(world) {
        const { RigidBodyDesc: Body, ColliderDesc: Shape, JointData } = world.rapier;
        const draw = (count) => Math.floor(world.random() * count);
        const balls = [0, 1].map(() => world.body(spawnBall(world, [draw(4), 1, draw(4)])));
        world.physics.createImpulseJoint(
          JointData.rope(2, { x: 0, y: 0, z: 0 }, { x: 0, y: 0, z: 0 }),
          ...balls,
          true,
        );
        // These arrays are written into the heap by JavaScript.
        const heights = Float32Array.from({ length: 81 * 81 }, () => world.random() / 4);
        const cloud = Float32Array.from({ length: 60 }, () => world.random());
        if (world.tick % 9 === 0)
          world.spawn({
            kind: 'hill',
            colliders: [Shape.heightfield(80, 80, heights, { x: 90, y: 1, z: 90 })],
          });
        if (world.tick % 7 === 0)
          world.spawn({ kind: 'hill', colliders: [Shape.trimesh(...terrain(10 + draw(10)))] });
        world.spawn({
          kind: 'rock',
          body: Body.dynamic().setTranslation(draw(9), 2, 0).setCcdEnabled(true),
          colliders: [Shape.convexHull(cloud)],
        });
        // Rapier's arrays outgrow their room, and move by a bulk copy that no later store touches.
        for (let post = 0; post < 8; post++)
          world.spawn({
            kind: 'post',
            pose: { position: [99, world.tick, post] },
            colliders: [Shape.ball(0.1)],
          });
        for (const kind of ['hill', 'rock', 'ball'])
          for (const old of world.ofKind(kind).slice(0, kind === 'hill' ? -3 : -20)) world.despawn(old);
      },
    });
    const heap = heapOf(sim);
    const whole = () => Buffer.from(heap.bytes.subarray(0x100000, heap.end));
    const saved = [];
    for (let round = 0; round < 150; round++) {
      run(sim, 1 + (round % 3));
      saved.push([sim.save(), whole()]);
      if (saved.length > 4) saved.splice(round % 4, 1)[0][0].release();
      const [snapshot, bytes] = saved[round % 5 === 0 ? 0 : saved.length - 1];
      run(sim, 1);
      sim.restore(snapshot);
      expect(whole().equals(bytes), `round ${round}`).toBe(true);
    }
    expect(sim.tick).toBeGreaterThan(30);

    // The control: a write that marks no page stays.
    const [snapshot, bytes] = [sim.save(), whole()];
    heap.bytes[heap.end - 100] ^= 1;
    sim.restore(snapshot);
    expect(whole().equals(bytes)).toBe(false);
  });

  test('static geometry stays out of snapshots and unchanged, even when its collider comes and goes', async () => {
    const level = (cells) => ({
      physics,
      setup(world) {
        world.spawn({ kind: 'level', colliders: [world.rapier.ColliderDesc.trimesh(...terrain(cells))] });
        spawnBall(world, [0, 1, 0]);
      },
      tick: (world) => world.tick === 60 && world.despawn(world.ofKind('level')[0]),
    });
    // This one takes the spare instance, whose memory an earlier test has grown.
    await simOf(level(4));
    const [small, large] = [await simOf(level(4)), await simOf(level(150))];
    const heap = heapOf(large);
    const digest = heap.staticDigest();
    const [, snapshot] = [small.save(), large.save()];
    expect(large.memory().wasmBytes - small.memory().wasmBytes).toBeGreaterThan(5e6);
    expect(large.memory().snapshotBytes).toBeLessThan(2 * small.memory().snapshotBytes);
    const hashes = run(large, 100);
    for (let again = 0; again < 5; again++) {
      large.restore(snapshot);
      expect(run(large, 100)).toEqual(hashes);
    }
    expect(heap.staticDigest()).toBe(digest);
    heap.bytes[heap.staticRanges[0][0] + 1000] ^= 1;
    expect(heap.staticDigest()).not.toBe(digest);
  });
});

test("Rapier's own restore, which the binary lacks, is refused with the fix", () =>
  expect(
    simOf({ setup: (world) => void world.rapier.World.restoreSnapshot(new Uint8Array(8)) }),
  ).rejects.toThrow(/use sim\.save\(\)/));

test("every field of Rapier's wrappers is classified as constant or saved", async () => {
  const CLASSIFIED = {
    world:
      'gravity integrationParameters islands broadPhase narrowPhase bodies colliders impulseJoints multibodyJoints softBodies ccdSolver physicsPipeline serializationPipeline debugRenderPipeline characterControllers pidControllers vehicleControllers',
    set: 'raw map',
    body: 'rawSet colliderSet handle',
    collider: 'colliderSet handle _parent',
    joint: 'rawSet bodySet handle',
    link: 'rawSet handle',
    character:
      'params bodies colliders broadPhase narrowPhase raw rawCharacterCollision _applyImpulsesToDynamicBodies _characterMass _state',
    vehicle: 'raw broadPhase narrowPhase bodies colliders _chassis _state',
    pid: 'params bodies raw',
  };
  const found = {};
  await simOf({
    setup(world) {
      const [a, b] = [spawnBall(world, [0, 0, 0]), spawnBall(world, [2, 0, 0])];
      const joint = [
        world.rapier.JointData.spherical({ x: 0, y: 0, z: 0 }, { x: 2, y: 0, z: 0 }),
        world.body(a),
        world.body(b),
        true,
      ];
      const { physics } = world;
      const wrappers = {
        world: physics,
        set: physics.bodies,
        body: world.body(a),
        collider: world.body(a).collider(0),
        joint: physics.createImpulseJoint(...joint),
        link: physics.createMultibodyJoint(...joint),
        character: world.character(a),
        vehicle: world.vehicle(a),
        pid: world.pid(a),
      };
      for (const [name, wrapper] of Object.entries(wrappers)) found[name] = Object.keys(wrapper).join(' ');
    },
  });
  expect(found).toEqual(CLASSIFIED);
});
