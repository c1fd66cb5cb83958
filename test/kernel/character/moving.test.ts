// Characters among things that move.
import { describe, expect, test } from 'vitest';
import { run } from '../../support/games.js';
import { gridMesh, turnAbout, v } from './shapes.js';
import { box, OPTIONS, play, STANDING, spawnHero, walk } from './stage.js';

const near = (...values) => values.map((value) => expect.closeTo(value, 2));
const slideTo = (world, entity, position) => world.move(entity, { position });

describe('a moving wall', () => {
  const build = (type) => (world) => ({
    hero: spawnHero(world, [0, STANDING, 0]),
    wall: box(world, [0.02, 2, 2], [-1, 2, 0], type),
  });

  test.each([1, 60])(
    'pushes a character at %d m/s, whether or not it moves, and whichever is moved first',
    async (speed) => {
      for (const order of ['wall', 'wall hero', 'hero wall']) {
        const { at, crushed } = await play(
          Math.round(300 / speed),
          build('kinematicPositionBased'),
          (world, { hero, wall }) => {
            for (const name of order.split(' '))
              name === 'hero'
                ? walk(world, hero)
                : slideTo(world, wall, [-1 + speed * (world.tick + 1) * world.dt, 2, 0]);
          },
        );
        expect([...at.hero, crushed], order).toEqual([...near(4.34, STANDING, 0), false]);
      }
    },
  );

  test('pushes by its velocity too', async () => {
    const { at } = await play(60, build('kinematicVelocityBased'), (world, { hero, wall }) => {
      if (world.tick === 0) world.body(wall).setLinvel(v(5, 0, 0), true);
      walk(world, hero, -3);
    });
    expect(at.hero).toEqual(near(4.34, STANDING, 0));
  });

  test('pushes a row of characters', async () => {
    const { at, notes } = await play(
      120,
      (world) => ({
        last: spawnHero(world, [2, STANDING, 0]),
        ...build('kinematicPositionBased')(world),
        middle: spawnHero(world, [1, STANDING, 0]),
      }),
      (world, { hero, middle, last, wall }, notes) => {
        slideTo(world, wall, [-1 + (world.tick + 1) / 20, 2, 0]);
        for (const each of [hero, middle, last]) walk(world, each);
        if ([hero, middle, last].some((each) => world.character(each).crushed)) notes.push(world.tick);
      },
    );
    expect([at.hero[0], at.middle[0], at.last[0], notes]).toEqual([...near(5.34, 5.96, 6.58), []]);
  });

  test('crushes it against a fixed wall, which it stays out of, until it draws back', async () => {
    const { at, notes, crushed } = await play(
      160,
      (world) => ({ ...build('kinematicPositionBased')(world), far: box(world, [0.02, 2, 2], [1.02, 2, 0]) }),
      (world, { hero, wall }, notes) => {
        slideTo(world, wall, [0.6 - Math.abs(world.tick - 80) / 50, 2, 0]);
        walk(world, hero);
        if (world.character(hero).crushed) notes.push(world.tick);
      },
    );
    // The wall's face passes the hero's back, at x = 0.38, in tick 69 and again in tick 92.
    expect([notes[0], notes.at(-1), notes.length, crushed]).toEqual([70, 92, 23, false]);
    expect(at.hero).toEqual(near(0.68, STANDING, 0));
  });
});

test('a press crushes a character, and does not push it through a thin floor', async () => {
  const { at, crushed } = await play(
    100,
    (world) => ({
      hero: spawnHero(world, [0, 5.01 + STANDING, 0]),
      deck: box(world, [9, 0.01, 9], [0, 5, 0]),
      press: box(world, [5, 3, 5], [0, 10, 0], 'kinematicPositionBased'),
    }),
    (world, { hero, press }) => {
      slideTo(world, press, [0, 10 - world.tick / 52, 0]);
      walk(world, hero);
    },
  );
  expect([...at.hero, crushed]).toEqual([...near(0, 5.01 + STANDING, 0), true]);
});

test.each([20, -20])(
  'a lift at %d m/s carries two characters that stand close, and keeps them grounded',
  async (speed) => {
    const { at, notes } = await play(
      60,
      (world) => ({
        lift: box(world, [2, 0.05, 2], [0, 49.95, 0], 'kinematicPositionBased'),
        hero: spawnHero(world, [0, 50 + STANDING, 0]),
        friend: spawnHero(world, [0.63, 50 + STANDING, 0]),
      }),
      (world, { hero, friend, lift }, notes) => {
        for (const each of [hero, friend]) walk(world, each);
        slideTo(world, lift, [(world.tick + 1) / 6, 49.95 + speed * (world.tick + 1) * world.dt, 0]);
        if (world.character(hero).ground?.entity !== lift) notes.push(world.tick);
      },
    );
    expect([at.hero, at.friend, notes]).toEqual([
      near(10, 50 + speed + STANDING, 0),
      near(10.63, 50 + speed + STANDING, 0),
      [],
    ]);
  },
);

test('a platform does not carry a character through a wall', async () => {
  const { at } = await play(
    60,
    (world) => ({
      belt: box(world, [9, 0.1, 2], [0, 0.9, 0], 'kinematicPositionBased'),
      wall: box(world, [0.1, 1, 2], [2.1, 2.1, 0]),
      hero: spawnHero(world, [0, 1 + STANDING, 0]),
    }),
    (world, { hero, belt }) => {
      walk(world, hero);
      slideTo(world, belt, [world.tick / 10, 0.9, 0]);
    },
  );
  expect(at.hero).toEqual(near(1.68, 1 + STANDING, 0));
});

test('a square character that turns beside a wall makes room for its corner', async () => {
  const { at } = await play(
    1,
    (world, Shape) => ({
      hero: spawnHero(world, [0, STANDING, 0], OPTIONS, Shape.cuboid(0.3, 0.8, 0.3)),
      wall: box(world, [0.1, 2, 2], [0.42, 2, 0]),
    }),
    (world, { hero }) => {
      walk(world, hero);
      world.move(hero, { rotation: turnAbout([0, 1, 0], Math.PI / 4) });
    },
  );
  expect(at.hero).toEqual(near(0.3 - 0.3 * Math.SQRT2, STANDING, 0));
});

test('characters stop at each other, and part when they start in one place', async () => {
  const build = (x) => (world) => ({
    hero: spawnHero(world, [-x, STANDING, 0]),
    other: spawnHero(world, [x, STANDING, 0]),
  });
  const met = await play(30, build(2), (world, { hero, other }) => [
    walk(world, hero, 20),
    walk(world, other, -20),
  ]);
  expect([met.at.other[0] - met.at.hero[0], met.hits[0].entity]).toEqual([...near(0.62), met.named.other]);
  const { at } = await play(2, build(0), (world, { hero, other }) => [walk(world, hero), walk(world, other)]);
  expect([Math.hypot(at.hero[0] - at.other[0], at.hero[2] - at.other[2]), at.hero[1], at.other[1]]).toEqual(
    near(0.62, STANDING, STANDING),
  );
});

describe('a dynamic body', () => {
  const push = (options, mass, half = 0.4) =>
    play(
      120,
      (world) => ({
        hero: spawnHero(world, [0, STANDING, 0], options),
        crate: box(world, [half, half, half], [1, half, 0], 'dynamic', (shape) => shape.setMass(mass)),
      }),
      (world, { hero }) => walk(world, hero, 2),
    );

  test.each([
    [0.05, 0.1],
    [0.5, 0.4],
    [20, 0.4],
  ])('of %d kg is pushed along, and not flung', async (mass, half) => {
    const { at } = await push(OPTIONS, mass, half);
    expect(at.hero[0]).toBeGreaterThan(3.5);
    expect(at.crate[0] - at.hero[0]).toBeGreaterThan(0.2);
    expect(at.crate[0] - at.hero[0]).toBeLessThan(0.8);
    expect(at.crate[1]).toBeCloseTo(half, 2);
  });

  test('stops a character that has no mass, or too little', async () => {
    for (const { at } of [await push({}, 1), await push(OPTIONS, 5000)])
      expect([at.hero[0], at.crate[0]]).toEqual([expect.closeTo(0.28, 1), expect.closeTo(1, 1)]);
  });

  test.each([0.2, 30])('of %d kg holds a character that stands on it still', async (mass) => {
    const { sim, at, ground, named } = await play(
      300,
      (world) => ({
        crate: box(world, [0.5, 0.5, 0.5], [0, 0.5, 0], 'dynamic', (shape) => shape.setMass(mass)),
        hero: spawnHero(world, [0.3, 2.5, 0.2]),
      }),
      (world, { hero }) => walk(world, hero),
    );
    expect([at.hero[1], at.crate, ground.entity]).toEqual([
      ...near(1 + STANDING),
      near(0, 0.5, 0),
      named.crate,
    ]);
    expect(Math.hypot(at.hero[0] - 0.3, at.hero[2] - 0.2)).toBeLessThan(0.01);
    run(sim, 300);
    expect(sim.observe().at).toEqual(at);
  });

  test('carries a character', async () => {
    const { at } = await play(
      60,
      (world) => ({
        sled: box(world, [1, 0.2, 1], [0, 0.2, 0], 'dynamic', (shape) => shape.setMass(200)),
        hero: spawnHero(world, [0, 0.4 + STANDING, 0]),
      }),
      (world, { hero, sled }) => {
        world.body(sled).setLinvel(v(4, 0, 0), true);
        walk(world, hero);
      },
    );
    expect(at.sled[0]).toBeGreaterThan(3.5);
    expect(Math.abs(at.hero[0] - at.sled[0])).toBeLessThan(0.1);
  });

  test('tips under the weight of a character', async () => {
    const { at } = await play(
      120,
      (world) => ({
        pivot: box(world, [0.2, 0.15, 1], [0, 0.15, 0]),
        plank: box(world, [3, 0.05, 1], [0, 0.35, 0], 'dynamic', (shape) => shape.setMass(20).setFriction(2)),
        hero: spawnHero(world, [2.5, 0.4 + STANDING, 0]),
      }),
      (world, { hero }) => walk(world, hero),
    );
    expect(at.hero[1]).toBeLessThan(0.2 + STANDING);
  });
});

test('characters that wade through small props keep to their own speed', async () => {
  const build = (world, Shape) => {
    for (let i = 0; i < 150; i++) {
      const size = 0.08 + world.random() * 0.15;
      world.spawn({
        kind: 'prop',
        pose: { position: [(i % 15) * 0.6 - 4.2, size, Math.floor(i / 15) * 0.6 - 3] },
        body: world.rapier.RigidBodyDesc.dynamic(),
        colliders: [(i % 2 ? Shape.ball(size) : Shape.cylinder(size, size)).setDensity(200)],
      });
    }
    const heroes = [0, 1, 2, 3, 4, 5].map((i) => spawnHero(world, [i - 3, 1.5, i - 3]));
    return { hero: heroes[0] };
  };
  const { notes } = await play(400, build, (world, _named, notes) => {
    for (const hero of world.ofKind('hero')) {
      const { x, z } = world.body(hero).linvel();
      notes[0] = Math.max(notes[0] ?? 0, Math.hypot(x, z));
      const heading = hero * 2 + world.tick / 25;
      walk(world, hero, 6 * Math.cos(heading), 6 * Math.sin(heading));
    }
  });
  expect(notes[0]).toBeLessThan(7);
});

test.each([
  ['ball', 8, 0],
  ['ball', 90, 0],
  ['ball', 8, 6],
  ['cuboid', 15, 6],
])('a %s thrown at %i m/s stops at a character that comes at %i m/s', async (shape, speed, pace) => {
  const build = (world, Shape) => ({
    hero: spawnHero(world, [0, STANDING, 0], {}),
    prop: world.spawn({
      kind: 'prop',
      body: world.rapier.RigidBodyDesc.dynamic()
        .setTranslation(3.07, 1, 0)
        .setLinvel(-speed, 0, 0)
        .setGravityScale(0),
      colliders: [Shape[shape](0.15, 0.15, 0.15)],
    }),
  });
  const { at, notes } = await play(30, build, (world, { hero, prop }, notes) => {
    notes.push(world.body(hero).collider(0).contactCollider(world.body(prop).collider(0), 9).distance);
    walk(world, hero, pace);
  });
  expect(Math.min(...notes)).toBeGreaterThan(-0.01);
  expect(Math.min(...notes)).toBeLessThan(0.03);
  expect(at.prop[0]).toBeGreaterThan(at.hero[0]);
});

test('a soft body does not stop it', async () => {
  const build = (world) => {
    world.physics.createSoftBody(world.rapier.SoftBodyDesc.cuboid(v(2, 0.5, 0), v(0.4, 0.4, 0.4), 2, 2, 2));
    return { hero: spawnHero(world, [0, STANDING, 0]) };
  };
  expect((await play(60, build, (world, { hero }) => walk(world, hero, 4))).at.hero[0]).toBeGreaterThan(3.5);
});

test('a fast prop passes a character whose groups leave it out', async () => {
  const build = (world, Shape) => ({
    hero: spawnHero(world, [0, STANDING, 0]),
    prop: world.spawn({
      kind: 'prop',
      body: world.rapier.RigidBodyDesc.dynamic()
        .setTranslation(3, 1, 0)
        .setLinvel(-12, 0, 0)
        .setGravityScale(0),
      colliders: [Shape.ball(0.15).setCollisionGroups(0)],
    }),
  });
  expect((await play(30, build, (world, { hero }) => walk(world, hero))).at.prop[0]).toBeCloseTo(-3, 3);
});

test('it keeps its spot on a mesh deck that rocks and sails', async () => {
  const build = (world, Shape) => ({
    deck: world.spawn({
      kind: 'deck',
      pose: { position: [0, 5, 0] },
      body: world.rapier.RigidBodyDesc.kinematicPositionBased(),
      colliders: [Shape.trimesh(...gridMesh(10, 7))],
    }),
    hero: spawnHero(world, [3, 5 + STANDING, 1]),
  });
  const { at, notes } = await play(600, build, (world, { hero, deck }, notes) => {
    walk(world, hero);
    if (!world.character(hero).grounded) notes.push(world.tick);
    const rotation = turnAbout([0, 0, 1], 0.4 * Math.sin(((world.tick + 1) * Math.PI) / 60));
    world.move(deck, { position: [0, 5, (world.tick + 1) / 10], rotation });
  });
  expect([at.hero, notes]).toEqual([[expect.closeTo(3, 1), ...near(5 + STANDING, 61)], []]);
});
