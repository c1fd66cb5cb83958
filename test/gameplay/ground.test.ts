import { loadGame } from 'sametick/test';
import { expect, test } from 'vitest';
import { colliderOf, flatMesh, heightOf, play, spawnBox, spawnCrate, v } from './play.js';

function eachTile(visit, size = 2) {
  for (let x = -24; x <= 24; x += size) for (let z = -8; z <= 8; z += size) visit(x, z);
}

/** The corners of a tile, with its underside shifted along x. */
const slab = (shift = 0) =>
  new Float32Array([-1, 1].flatMap((x) => [-1, 1].flatMap((z) => [x, 0.5, z, x + shift, -0.5, z])));

function compoundOf({ ColliderDesc }, makePart, includes = (_x) => true) {
  const places = [];
  eachTile((x, z) => includes(x) && places.push(v(x, -0.5, z)));
  return ColliderDesc.compound(
    places.map(makePart),
    places,
    places.map(() => ({ x: 0, y: 0, z: 0, w: 1 })),
  );
}

const GROUNDS = {
  mesh: ({ ColliderDesc }) => [ColliderDesc.trimesh(...flatMesh(60, 60))],
  'mesh that faces down, with no shared vertices'({ ColliderDesc }) {
    const [points, faces] = flatMesh(60, 30);
    const vertices = Float32Array.from(
      [...faces].reverse().flatMap((at) => [...points.subarray(at * 3, at * 3 + 3)]),
    );
    return [
      ColliderDesc.trimesh(
        vertices,
        faces.map((_, index) => index),
      ),
    ];
  },
  heightfield: ({ ColliderDesc }) => [
    ColliderDesc.heightfield(60, 60, new Float32Array(61 * 61), v(60, 1, 60)),
  ],
  'body of many boxes'({ ColliderDesc }) {
    const tiles = [];
    eachTile((x, z) => tiles.push(ColliderDesc.cuboid(1, 0.5, 1).setTranslation(x, -0.5, z)));
    return tiles;
  },
  'compound of hulls': (rapier) => [compoundOf(rapier, () => new rapier.ConvexPolyhedron(slab(), null))],
  'compound of cuboids': (rapier) => [compoundOf(rapier, () => new rapier.Cuboid(1, 0.5, 1))],
  'row of compounds': (rapier) =>
    [-1, 0, 1].map((third) =>
      compoundOf(
        rapier,
        () => new rapier.Cuboid(1, 0.5, 1),
        (x) => Math.round(x / 17) === third,
      ),
    ),
  'body of hulls with slanted joins'({ ColliderDesc }) {
    const tiles = [];
    eachTile((x, z) => tiles.push(ColliderDesc.convexHull(slab(0.6)).setTranslation(x, -0.5, z)));
    return tiles;
  },
  'body of hulls and boxes'({ ColliderDesc }) {
    const tiles = [];
    eachTile((x, z) =>
      tiles.push(
        ((x + z) % 4 ? ColliderDesc.convexHull(slab()) : ColliderDesc.cuboid(1, 0.5, 1)).setTranslation(
          x,
          -0.5,
          z,
        ),
      ),
    );
    return tiles;
  },
};

function spawnGround(world, ground) {
  if (ground in GROUNDS) world.spawn({ kind: 'ground', colliders: GROUNDS[ground](world.rapier) });
  else if (ground === 'floor of tiles') eachTile((x, z) => spawnBox(world, [1, 0.5, 1], [x, -0.5, z]));
  else
    for (let x = -24; x <= 24; x += 2) {
      // Planks of uneven length and thickness, every other one turned.
      const [long, thick] = [9 + (Math.abs(x) % 3), 0.1 + (Math.abs(x) % 5) / 10];
      const turned = x % 4 === 0;
      spawnBox(world, turned ? [long, thick, 1] : [1, thick, long], [], {
        pose: {
          position: [x, -thick, 0],
          rotation: turned ? [0, Math.SQRT1_2, 0, Math.SQRT1_2] : [0, 0, 0, 1],
        },
      });
    }
}

const ALL_GROUNDS = [...Object.keys(GROUNDS), 'floor of tiles', 'floor of planks'];

/** Frictionless bodies cross 38 m of ground at several speeds. Returns the worst hop and loss of velocity. */
function glide(spawn, more = {}) {
  const pucks = [3, 10, 25].flatMap((speed) =>
    ['ball', 'crate', 'capsule'].map((shape) => ({ speed, shape })),
  );
  return play(
    {
      ...more,
      state: () => ({ pucks: [], hop: 0, change: 0 }),
      setup(world) {
        const { ColliderDesc, RigidBodyDesc, CoefficientCombineRule } = world.rapier;
        spawn(world);
        for (const [index, { shape }] of pucks.entries()) {
          const collider = {
            ball: ColliderDesc.ball(0.5),
            crate: ColliderDesc.cuboid(0.5, 0.5, 0.5),
            capsule: ColliderDesc.capsule(0.2, 0.3),
          }[shape];
          // They pass through each other.
          collider
            .setFriction(0)
            .setFrictionCombineRule(CoefficientCombineRule.Min)
            .setCollisionGroups(0x10002);
          const body = RigidBodyDesc.dynamic().setTranslation(-20.2 + index / 7, 0.5, -6.1 + index / 11);
          world.state.pucks.push(
            world.spawn({
              kind: shape,
              body: shape === 'capsule' ? body.lockRotations() : body,
              colliders: [collider],
            }),
          );
        }
      },
      tick({ state, tick, body }) {
        for (const [index, puck] of state.pucks.entries()) {
          const wanted = v(0.96 * pucks[index].speed, 0, 0.28 * pucks[index].speed);
          if (tick === 10) body(puck).setLinvel(wanted, true);
          if (tick <= 10 || body(puck).translation().x > 18) continue;
          const { x, z } = body(puck).linvel();
          state.hop = Math.max(state.hop, Math.abs(body(puck).translation().y - 0.5));
          state.change = Math.max(state.change, Math.hypot(x - wanted.x, z - wanted.z) / pucks[index].speed);
        }
      },
    },
    150,
  );
}

test.each(ALL_GROUNDS)('bodies glide over a %s', async (ground) => {
  const { hop, change } = await glide((world) => spawnGround(world, ground));
  expect(hop).toBeLessThan(0.01);
  expect(change).toBeLessThan(0.02);
});

test('bodies glide over tiles in the scalar build', async () => {
  const { hop, change } = await glide((world) => spawnGround(world, 'floor of tiles'), { physics: 'scalar' });
  expect(Math.max(hop, change)).toBeLessThan(0.01);
});

test('a mesh with flags of 0 is as Rapier makes it, and trips them', async () => {
  const { hop } = await glide((world) =>
    world.spawn({ kind: 'ground', colliders: [world.rapier.ColliderDesc.trimesh(...flatMesh(60, 60), 0)] }),
  );
  expect(hop).toBeGreaterThan(0.05);
});

test.each(ALL_GROUNDS)(
  'a %s holds a stack, and stops a fall at 60 m/s, where its pieces meet',
  async (ground) => {
    const end = await play(
      {
        setup(world) {
          spawnGround(world, ground);
          world.state.stack = [0, 1, 2, 3, 4].map((level) => spawnCrate(world, [1, 0.5 + level, 1]));
          const { RigidBodyDesc, ColliderDesc } = world.rapier;
          world.state.falling = [ColliderDesc.ball(0.1), ColliderDesc.cuboid(0.1, 0.1, 0.1)].map(
            (shape, index) =>
              world.spawn({
                kind: 'stone',
                body: RigidBodyDesc.dynamic()
                  .setTranslation(5 + index * 4, 7.3, 1)
                  .setLinvel(0, -60, 0),
                colliders: [shape],
              }),
          );
        },
        tick(world) {
          world.state.top = [...world.pose(world.state.stack[4]).position];
          world.state.asleep = world.body(world.state.stack[4]).isSleeping();
          world.state.stones = world.state.falling.map((stone) => heightOf(world, stone));
        },
      },
      150,
    );
    expect(end.top).toEqual([1, 4.5, 1].map((value) => expect.closeTo(value, 1)));
    expect(end.asleep).toBe(true);
    expect(end.stones).toEqual([expect.closeTo(0.1, 1), expect.closeTo(0.1, 1)]);
  },
);

test.each([
  ['a step of 3 cm', (world, tile) => world.teleport(tile, { position: [2, -0.47, 0] })],
  ['the far side of a pit', (world) => world.despawn(world.state.middle)],
])('tiles still catch a crate at %s made during play', async (_name, change) => {
  const end = await play(
    {
      gravity: [0, 0, 0],
      setup(world) {
        const tiles = [-2, 0, 2].map((x) => spawnBox(world, [1, 0.5, 1], [x, -0.5, 0]));
        Object.assign(world.state, { middle: tiles[1], last: tiles[2] });
      },
      tick(world) {
        const { state } = world;
        if (world.tick === 2) {
          change(world, state.last);
          const y = world.alive(state.middle) ? 0.2 : 0.197;
          const body = world.rapier.RigidBodyDesc.dynamic().lockRotations().setLinvel(1, 0, 0);
          state.crate = spawnBox(world, [0.2, 0.2, 0.2], [0, y - (world.alive(state.middle) ? 0 : 0.03), 0], {
            body,
          });
        }
        if (state.crate) state.x = colliderOf(world, state.crate).translation().x;
      },
    },
    90,
  );
  expect(end.x).toBeCloseTo(0.8, 1);
});

test('a plank balances on the ridge where two hulls meet', async () => {
  const end = await play(
    {
      setup(world) {
        for (const side of [-2, 2]) {
          const corners = [-1, 1].flatMap((z) => [0, 0, z, 0, -2, z, side, -0.5, z, side, -2, z]);
          world.spawn({
            kind: 'roof',
            colliders: [world.rapier.ColliderDesc.convexHull(new Float32Array(corners))],
          });
        }
        world.state.plank = spawnBox(world, [1, 0.1, 0.5], [0, 0.1, 0], {
          body: world.rapier.RigidBodyDesc.dynamic().lockRotations(),
        });
      },
      tick(world) {
        world.state.height = heightOf(world, world.state.plank);
      },
    },
    40,
  );
  expect(end.height).toBeCloseTo(0.1, 2);
});

test('a ball that creeps over the joins of tiles does not sink', async () => {
  const end = await play(
    {
      state: () => ({ ball: 0, lowest: 1, x: 0 }),
      setup(world) {
        for (let x = 0; x < 8; x++) spawnBox(world, [0.11, 0.5, 1], [x * 0.22, -0.5, 0]);
        const body = world.rapier.RigidBodyDesc.dynamic()
          .setTranslation(0, 0.2, 0)
          .setLinvel(0.3, 0, 0)
          .lockRotations();
        world.state.ball = world.spawn({
          kind: 'ball',
          body,
          colliders: [world.rapier.ColliderDesc.ball(0.2)],
        });
      },
      tick({ state, body }) {
        const { x, y } = body(state.ball).translation();
        body(state.ball).setLinvel(v(0.3, body(state.ball).linvel().y, 0), true);
        Object.assign(state, { x, lowest: Math.min(state.lowest, y) });
      },
    },
    240,
  );
  expect(end.x).toBeGreaterThan(0.8);
  expect(end.lowest).toBeCloseTo(0.2, 2);
});

test("a ball glides along the racer's road", async () => {
  const { rules } = await loadGame('scaffold/racer/src/game.ts');
  const end = await play(
    {
      ...rules,
      tick(world) {
        const { state, rapier } = world;
        if (world.tick === 0) {
          const car = world.body(state.cars[0].entity);
          const [at, { y, w }] = [car.translation(), car.rotation()];
          const heading = 2 * Math.atan2(y, w);
          for (const kind of ['car', 'barrel'])
            for (const entity of world.ofKind(kind)) world.despawn(entity);
          const shape = rapier.ColliderDesc.ball(0.5)
            .setFriction(0)
            .setFrictionCombineRule(rapier.CoefficientCombineRule.Min);
          const body = rapier.RigidBodyDesc.dynamic().setTranslation(at.x, at.y - 0.3, at.z);
          const ball = world.spawn({ kind: 'ball', body, colliders: [shape] });
          world.state = { ball, along: v(12 * Math.sin(heading), 0, 12 * Math.cos(heading)), gaps: [] };
          return;
        }
        const ball = world.body(state.ball);
        if (world.tick === 20) ball.setLinvel(state.along, true);
        const road = world.body(world.ofKind('road')[0]).collider(0);
        if (world.tick > 20) state.gaps.push(road.contactCollider(ball.collider(0), 9).distance);
        state.speed = Math.hypot(ball.linvel().x, ball.linvel().z);
      },
      observe: (world) => world.state,
    },
    140,
  );
  expect(Math.max(...end.gaps)).toBeLessThan(0.01);
  expect(end.speed).toBeGreaterThan(8);
});
