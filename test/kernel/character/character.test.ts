import { describe, expect, test } from 'vitest';
import { run } from '../../support/games.js';
import { turnAbout, v } from './shapes.js';
import { box, OPTIONS, play, STANDING, spawnHero, walk } from './stage.js';

const near = (...values) => values.map((value) => expect.closeTo(value, 2));
const nearVector = (...values) => v(...near(...values));
const east =
  (speed) =>
  (world, { hero }) =>
    walk(world, hero, speed);
const heroAnd = (more) => (world, Shape) => ({
  hero: spawnHero(world, [0, STANDING, 0]),
  ...more(world, Shape),
});
const withWall = heroAnd((world) => ({ wall: box(world, [0.5, 2, 2], [2.5, 2, 0]) }));

test('it reports its ground and what it hit, also as Rapier does', async () => {
  const { ground, hits, named, notes } = await play(60, withWall, (world, { hero }, notes) => {
    const made = walk(world, hero, 4, 1);
    const character = world.character(hero);
    const { collider, normal1 } = character.computedCollision(0);
    notes.splice(
      0,
      9,
      made,
      character.computedMovement(),
      character.computedGrounded(),
      world.entityOf(collider),
      normal1,
    );
  });
  expect(ground).toEqual({ entity: named.floor, normal: v(0, 1, 0), point: nearVector(1.68, 0, 1) });
  expect(hits).toMatchObject([{ entity: named.wall, normal: v(-1, 0, 0), point: { x: expect.closeTo(2) } }]);
  expect(notes).toEqual([nearVector(0, 0, 1 / 60), notes[0], true, named.wall, v(-1, 0, 0)]);
});

test('no speed takes it through a thin wall or floor, and two moves in a tick add up', async () => {
  const thin = heroAnd((world) => ({ wall: box(world, [0.001, 900, 2], [20, 0, 0]) }));
  const { at } = await play(1, thin, (world, { hero }) => {
    world.character(hero).move(v(5000, 500, 0));
    world.character(hero).move(v(0, -1e5, 1));
  });
  expect(at.hero).toEqual(near(19.679, STANDING, 1));
});

test('it obeys filterContact, and a filter that throws fails the tick', async () => {
  const build = heroAnd((world) => {
    const hooked = (shape) => shape.setActiveHooks(world.rapier.ActiveHooks.FILTER_CONTACT_PAIRS);
    return {
      curtain: box(world, [0.1, 2, 2], [1, 2, 0], 'fixed', hooked),
      wall: box(world, [0.1, 2, 2], [3.1, 2, 0], 'fixed', hooked),
    };
  });
  const filterContact = (world, a, b) => ![a, b].includes(world.state.named.curtain);
  expect((await play(90, build, east(4), { filterContact })).at.hero[0]).toBeCloseTo(2.68);
  const changes = (world, a) => world.despawn(a);
  await expect(play(90, build, east(4), { filterContact: changes })).rejects.toThrow(
    /inside a callback of filterContact/,
  );
});

test.each([
  ['spawned', (world) => box(world, [0.5, 2, 2], [1, 2, 0]), 0.18],
  ['teleported', (world, wall) => world.teleport(wall, { position: [1, 2, 0] }), 0.18],
  [
    'resized',
    (world, wall) =>
      world
        .body(wall)
        .collider(0)
        .setHalfExtents(v(2, 2, 2)),
    0.18,
  ],
  ['despawned', (world, wall) => world.despawn(wall), 5],
  ['disabled', (world, wall) => world.body(wall).setEnabled(false), 5],
  ['made a sensor', (world, wall) => world.body(wall).collider(0).setSensor(true), 5],
])(
  'it sees a wall that was %s earlier in the tick, and the old wall after a rollback',
  async (_, change, x) => {
    let changes = true;
    const { sim } = await play(1, withWall, (world, { hero, wall }) => {
      if (world.tick === 1 && changes) change(world, wall);
      world.character(hero).move(v(world.tick * 5, 0, 0));
    });
    const snapshot = sim.save();
    sim.step();
    expect(sim.observe().at.hero[0]).toBeCloseTo(x);
    sim.restore(snapshot);
    changes = false;
    sim.step();
    expect(sim.observe().at.hero[0]).toBeCloseTo(1.68);
  },
);

test('a collider that was added in a tick that is rolled back leaves nothing behind', async () => {
  let half = 1.5;
  const { sim } = await play(1, withWall, (world, { hero, wall }) => {
    if (world.tick === 0) return;
    world.physics.createCollider(world.rapier.ColliderDesc.cuboid(half, 2, 2), world.body(wall));
    world.character(hero).move(v(5, 0, 0));
    if (half === 1.5) throw new Error('abandoned');
  });
  const snapshot = sim.save();
  expect(() => sim.step()).toThrow('abandoned');
  sim.restore(snapshot);
  half = 1;
  sim.step();
  expect(sim.observe().at.hero[0]).toBeCloseTo(1.18);
});

test('it keeps its pace and climbs steps 8 km from the origin', async () => {
  const build = (world) => {
    for (let i = 0; i < 9; i++) box(world, [0.5, 0.5, 9], [8000 + i, 0.25 * Math.max(0, i - 4) - 0.5, 8000]);
    return { hero: spawnHero(world, [8000, STANDING, 8000]) };
  };
  const { at } = await play(240, build, east(2));
  expect(at.hero).toEqual([expect.closeTo(8008, 0), ...near(1 + STANDING, 8000)]);
});

test('it crouches under a beam, is refused standing up there, and stands up beyond it', async () => {
  const build = heroAnd((world) => ({ beam: box(world, [1, 0.5, 2], [2, 1.6, 0]) }));
  const { at, notes } = await play(150, build, (world, { hero }, notes) => {
    const halfHeight = { 30: 0.2, 70: 0.5, 140: 0.5 }[world.tick];
    if (halfHeight) {
      const done = world.character(hero).setShape(new world.rapier.Capsule(halfHeight, 0.3));
      notes.push([done, world.body(hero).collider(0).halfHeight(), world.body(hero).translation().x]);
    }
    walk(world, hero, 2);
    if (!world.character(hero).grounded) notes.push('in the air');
  });
  expect(notes).toEqual([
    [true, ...near(0.2, 0.681)],
    [false, ...near(0.2, 2.014)],
    [true, ...near(0.5, 4.348)],
  ]);
  expect(at.hero[1]).toBeCloseTo(STANDING);
});

describe('it starts', () => {
  test.each([
    ['half in the floor', [0, 0, 0], () => {}, [0, STANDING, 0]],
    ['in a wall', [1.9, STANDING, 0], (world) => [box(world, [0.5, 2, 2], [2.5, 2, 0])], [1.68, STANDING, 0]],
    [
      'in the seam of a thick wall',
      [0.2, STANDING, 0],
      (world) => [-0.5, 0.5].map((z) => box(world, [1, 3, 0.5], [0, 3, z])),
      undefined,
    ],
  ])('%s, and is out after one move', async (_, position, build, end) => {
    const { at, crushed } = await play(
      1,
      (world) => ({ ...build(world), hero: spawnHero(world, position) }),
      east(0),
    );
    expect(crushed).toBe(false);
    if (end) expect(at.hero).toEqual(near(...end));
    else expect(Math.max(Math.abs(at.hero[0]), Math.abs(at.hero[2]))).toBeGreaterThan(1.3);
  });
});

describe('steps', () => {
  const stairs =
    (step, options = OPTIONS, figure = undefined) =>
    (world, Shape) => {
      for (let i = 0; i < 4; i++)
        world.spawn({
          kind: 'step',
          pose: { position: [10 + i * 0.4, 0.25 * i - 0.25, 0] },
          colliders: [step(Shape)],
        });
      return { hero: spawnHero(world, [0.6, STANDING, 0], options, figure?.(Shape, world.rapier)) };
    };
  const square = (Shape) => Shape.cuboid(9, 0.5, 2);

  test('are climbed at a crawl, and with rounded edges', async () => {
    expect((await play(3000, stairs(square), east(0.04))).at.hero[1]).toBeCloseTo(1 + STANDING);
    const rounded = stairs((Shape) => Shape.roundCuboid(8.9, 0.4, 2, 0.1));
    expect((await play(400, rounded, east(0.4))).at.hero[1]).toBeCloseTo(1 + STANDING);
  });

  test('stop a character with no stepHeight', async () => {
    expect((await play(100, stairs(square, {}), east(3))).at.hero).toEqual([
      expect.closeTo(0.69, 1),
      ...near(STANDING, 0),
    ]);
  });

  test('are walked down without leaving the ground, and a cliff is left without a dip', async () => {
    const { notes } = await play(120, stairs(square), (world, { hero }, notes) => {
      walk(world, hero, world.tick < 60 ? 3 : -3);
      if (!world.character(hero).grounded) notes.push(world.tick);
    });
    expect(notes).toEqual([]);
    const cliff = (world) => ({
      top: box(world, [1, 2, 1], [0, 2, 0]),
      hero: spawnHero(world, [0, 4 + STANDING, 0]),
    });
    const { at, grounded } = await play(13, cliff, east(6));
    expect([grounded, at.hero[1] > 3.9 + STANDING]).toEqual([false, true]);
  });

  const at = (y) => v(0, y, 0);
  const still = { x: 0, y: 0, z: 0, w: 1 };
  test.each([
    ['a cone', (Shape) => Shape.cone(0.8, 0.3)],
    ['a round cylinder', (Shape) => Shape.roundCylinder(0.7, 0.2, 0.1)],
    ['a collider off its body', (Shape) => Shape.ball(0.3).setTranslation(0, -0.5, 0)],
    [
      'a compound',
      (Shape, { Compound, Ball, Cuboid }) =>
        new Shape(
          new Compound([new Ball(0.3), new Cuboid(0.2, 0.5, 0.2)], [at(-0.5), at(0.3)], [still, still]),
        ),
    ],
    [
      'a mesh',
      (Shape) =>
        Shape.trimesh(
          Float32Array.of(0.3, -0.8, 0, -0.3, -0.8, 0.3, -0.3, -0.8, -0.3, 0, 0.8, 0),
          Uint32Array.of(0, 1, 2, 0, 1, 3, 1, 2, 3, 2, 0, 3),
        ),
    ],
    ['a segment', (Shape) => Shape.segment(at(-0.8), at(0.8))],
  ])('are climbed by %s', async (_, figure) => {
    expect((await play(60, stairs(square, OPTIONS, figure), east(3))).at.hero).toEqual(
      near(3.6, 1 + STANDING, 0),
    );
  });
});

test('it can stand, and so jump, where two steep slopes hold it', async () => {
  const build = (world, Shape) => {
    for (const side of [-1, 1])
      world.spawn({
        kind: 'slope',
        pose: { position: [0, 2, 0], rotation: turnAbout([0, 0, 1], side * 1.1) },
        colliders: [Shape.cuboid(5, 0.01, 5)],
      });
    return { hero: spawnHero(world, [0.5, 6, 0]) };
  };
  const { at, grounded } = await play(120, build, east(0));
  expect([at.hero[0], at.hero[1], grounded]).toEqual([...near(0, 2.5 + 0.33 / Math.cos(1.1)), true]);
});

test('it stands on a rough heightfield where a ray finds the ground', async () => {
  const build = (world, Shape) => {
    const heights = Float32Array.from({ length: 24 }, () => 1 + world.random() / 2);
    world.spawn({ kind: 'field', colliders: [Shape.heightfield(3, 5, heights, v(12, 1, 8))] });
    return { hero: spawnHero(world, [-5, 2, -3], { ...OPTIONS, offset: 0.002 }, Shape.ball(0.01)) };
  };
  const { notes } = await play(200, build, (world, { hero }, notes) => {
    const ray = new world.rapier.Ray(world.body(hero).translation(), v(0, -1, 0));
    const { timeOfImpact } = world.physics.castRay(
      ray,
      9,
      true,
      undefined,
      undefined,
      undefined,
      world.body(hero),
    );
    if (world.tick > 30) notes.push(Math.abs(timeOfImpact - 0.012));
    walk(world, hero, 3, 1.7);
  });
  expect(Math.max(...notes)).toBeLessThan(0.002);
});

test("Rapier's setters steer it: with another up, a wall is its floor", async () => {
  const { at, ground, named } = await play(60, withWall, (world, { hero }) => {
    world.character(hero).setUp(v(-1, 0, 0));
    world.character(hero).setOffset(0.1);
    world.character(hero).move(v(0.1, 0.02, 0));
  });
  expect([at.hero[0], ground.entity]).toEqual([...near(1.6), named.wall]);
});

test('what it reports is hashed, and goes back with a restore', async () => {
  const pressing = (speed) =>
    play(60, withWall, (world, named) => east(world.tick < 58 ? 4 : speed)(world, named));
  const [pressed, resting] = [await pressing(4), await pressing(0)];
  expect(pressed.at).toEqual(resting.at);
  expect(pressed.sim.hash()).not.toBe(resting.sim.hash());
  const { sim } = await play(10, withWall, east(4));
  const [snapshot, before] = [sim.save(), sim.observe()];
  const hashes = run(sim, 40);
  expect(sim.observe().hits).toHaveLength(1);
  sim.restore(snapshot);
  expect(sim.observe()).toEqual(before);
  expect(run(sim, 40)).toEqual(hashes);
});

test.each([
  [
    (world) => spawnHero(world, [0, 1, 0], { stepHeight: -1 }),
    /options.stepHeight must be a number of at least 0, got -1/,
  ],
  [(world) => spawnHero(world, [0, 1, 0], { maxSlope: 45 }), /maxSlope is in radians/],
  [
    (world) => world.character(box(world, [1, 1, 1], [0, 3, 0], 'dynamic')).move(v(0, 0, 0)),
    /needs a position-based kinematic body/,
  ],
  [
    (world) => world.character(spawnHero(world, [0, 1, 0])).setShape(world.rapier.ColliderDesc.ball(1)),
    /a shape must come from/,
  ],
  [
    (world) => world.character(spawnHero(world, [0, 1, 0])).setShape(new world.rapier.HalfSpace(v(0, 1, 0))),
    /needs a shape of finite size/,
  ],
])('a mistake is named: %#', async (act, message) => {
  await expect(play(1, withWall, act)).rejects.toThrow(message);
});

test.each([
  ['a polyline', (Shape) => Shape.polyline(Float32Array.of(2, 1, -3, 2, 1, 0.5, 2, 1, 3))],
  ['a round triangle', (Shape) => Shape.roundTriangle(v(2.1, 0, -3), v(2.1, 0, 3), v(2.1, 5, 0), 0.1)],
  [
    'a round cone',
    (Shape) =>
      Shape.roundCone(1, 5, 0.1)
        .setTranslation(3.1, 1, 0)
        .setRotation({ x: 0, y: 0, z: -Math.SQRT1_2, w: Math.SQRT1_2 }),
  ],
  ['a half-space', (Shape, { HalfSpace }) => new Shape(new HalfSpace(v(-1, 0, 0))).setTranslation(2, 0, 0)],
  [
    'a compound',
    (Shape, { Compound, Cuboid }) =>
      new Shape(
        new Compound([new Cuboid(2, 2, 1)], [v(3, 1, 0)], [{ x: 0, y: Math.SQRT1_2, z: 0, w: Math.SQRT1_2 }]),
      ),
  ],
])('%s with no body stops it', async (_, shape) => {
  const build = heroAnd((world, Shape) => void world.physics.createCollider(shape(Shape, world.rapier)));
  expect((await play(60, build, east(4))).at.hero).toEqual(near(1.68, STANDING, 0));
});

test('it falls when the voxel under it is dug out', async () => {
  const build = (world, Shape) => ({
    pillar: world.spawn({
      kind: 'pillar',
      colliders: [Shape.voxels(Int32Array.of(0, 0, 0, 0, 1, 0), v(1, 1, 1))],
    }),
    hero: spawnHero(world, [0.5, 2 + STANDING, 0.5]),
  });
  const { at, ground, named } = await play(60, build, (world, { hero, pillar }) => {
    if (world.tick === 9) world.body(pillar).collider(0).setVoxel(0, 1, 0, false);
    walk(world, hero);
  });
  expect([at.hero, ground.entity]).toEqual([near(0.5, 1 + STANDING, 0.5), named.pillar]);
});
