import { expect, test } from 'vitest';
import { run, simOf, spawnBall, spawnFloor } from '../support/games.js';
import { colliderOf, flatMesh, heightOf, play, spawnBox, spawnCrate, v } from './play.js';

const UPRIGHT = { x: 0, y: 0, z: 0, w: 1 };
const DOWN = v(0, -1, 0);

/** What each kind of query finds at (x, 0, 0), which is one entity or 0 if they all agree. */
function foundAt(world, x) {
  const { physics, rapier } = world;
  const at = v(x, 0, 0);
  const ray = new rapier.Ray(v(x, 5, 0), DOWN);
  const probe = new rapier.Ball(0.1);
  const listed = (search) => {
    let found;
    search((hit) => {
      found = hit.collider ?? hit;
      return true;
    });
    return found;
  };
  const inside = (hit) => (hit && Math.abs(hit.point.x - x) < 0.6 ? hit.collider : null);
  const colliders = [
    physics.castRay(ray, 10, true)?.collider,
    physics.castRayAndGetNormal(ray, 10, true)?.collider,
    physics.castShape(ray.origin, UPRIGHT, DOWN, probe, 0, 10, true)?.collider,
    physics.intersectionWithShape(at, UPRIGHT, probe),
    inside(physics.projectPoint(at, true)),
    listed((visit) => physics.intersectionsWithRay(ray, 10, true, visit)),
    listed((visit) => physics.intersectionsWithPoint(at, visit)),
    listed((visit) => physics.intersectionsWithShape(at, UPRIGHT, probe, visit)),
  ];
  const entities = [...new Set(colliders.map((collider) => (collider ? world.entityOf(collider) : 0)))];
  if (entities[0]) {
    expect(colliders[0].containsPoint(at)).toBe(true);
    expect(
      listed((visit) => physics.collidersWithAabbIntersectingAabb(at, v(0.1, 0.1, 0.1), visit)),
    ).toBeTruthy();
  }
  return entities.length === 1 ? entities[0] : entities;
}

const half = [0.5, 0.5, 0.5];
/** Each changes a box at x = 0, and returns what should then be at 0 and at 10. */
const CHANGES = {
  'a spawn': (world, box) => [box, spawnBox(world, half, [10, 0, 0])],
  'a teleport'(world, box) {
    world.teleport(box, { position: [10, 0, 0] });
    return [0, box];
  },
  'setTranslation on the body'(world, box) {
    world.body(box).setTranslation(v(10, 0, 0), true);
    return [0, box];
  },
  'a move on the body, then a turn of the body'(world, box) {
    colliderOf(world, box).setTranslationWrtParent(v(-10, 0, 0));
    world.body(box).setRotation({ x: 0, y: 1, z: 0, w: 0 }, true);
    return [0, box];
  },
  'a removal, and a spawn that takes its handle'(world, box) {
    world.despawn(box);
    return [0, spawnBox(world, half, [10, 0, 0])];
  },
  'a resize'(world, box) {
    colliderOf(world, box).setHalfExtents(v(11, 0.5, 0.5));
    return [box, box];
  },
  'a disabled collider'(world, box) {
    colliderOf(world, box).setEnabled(false);
    return [0, 0];
  },
  'a disabled body'(world, box) {
    world.body(box).setEnabled(false);
    return [0, 0];
  },
  'a body that comes back from a pool'(world, box) {
    world.body(world.state.pooled).setEnabled(true);
    world.teleport(world.state.pooled, { position: [10, 0, 0] });
    return [box, world.state.pooled];
  },
  'a body that is enabled, seen and disabled'(world, box) {
    world.body(world.state.pooled).setEnabled(true);
    expect(foundAt(world, 10)).toBe(world.state.pooled);
    world.body(world.state.pooled).setEnabled(false);
    return [box, 0];
  },
};

const cases = Object.keys(CHANGES).flatMap((change) => [
  [change, 'setup', 'simd'],
  [change, 'a tick', change === 'a spawn' ? 'scalar' : 'simd'],
]);
test.each(cases)('every query sees %s in %s, at once and afterwards (%s)', async (change, when, physics) => {
  const check = (world) => expect([foundAt(world, 0), foundAt(world, 10)]).toEqual(world.state.expected);
  const apply = (world) => {
    expect(foundAt(world, 0)).toBe(world.state.box);
    world.state.expected = CHANGES[change](world, world.state.box);
    check(world);
  };
  const end = await play(
    {
      physics,
      setup(world) {
        world.state.box = spawnBox(world, half, [0, 0, 0]);
        world.state.pooled = spawnBox(world, half, [10, 0, 0], {
          body: world.rapier.RigidBodyDesc.fixed().setEnabled(false),
        });
        if (when === 'setup') apply(world);
      },
      tick(world) {
        if (world.state.expected) check(world);
        else if (world.tick === 3) apply(world);
      },
    },
    12,
  );
  expect(end.expected).toHaveLength(2);
});

test('bodies that a query has seen early still collide, in a large level', async () => {
  const end = await play(
    {
      setup(world) {
        for (let index = 0; index < 400; index++) spawnBox(world, half, [index * 3, -50, 0]);
      },
      tick(world) {
        if (world.tick % 5 === 0 && world.tick < 40) {
          const x = world.tick;
          const shelf = spawnBox(world, half, [x, 20, 0]);
          const crate = spawnCrate(world, [x, 1, 0]);
          expect(foundAt(world, x + 2)).toBe(0);
          world.teleport(shelf, { position: [x, 0, 0] });
          expect(foundAt(world, x + 2)).toBe(0);
          world.state[crate] = 0;
        }
        for (const crate in world.state) world.state[crate] = heightOf(world, Number(crate));
      },
    },
    80,
  );
  expect(Object.values(end)).toEqual(Array(8).fill(expect.closeTo(1, 2)));
});

test('a query in observe changes no hash', async () => {
  const game = {
    setup: spawnFloor,
    tick(world) {
      const ball = spawnBall(world, [world.random(), 2, world.random()]);
      if (world.tick % 3 === 0) world.teleport(ball, { position: [0, 4, 0] });
    },
    observe: (world) => world.physics.castRay(new world.rapier.Ray(v(0, 9, 0), DOWN), 20, true).timeOfImpact,
  };
  const watched = await simOf(game);
  const hashes = run(watched, 60, () => {
    expect(watched.observe()).toBeLessThan(9.01);
    return {};
  });
  expect(hashes).toEqual(run(await simOf(game), 60));
});

const DIRECTIONS = [
  [0, 0],
  [1, 0],
  [0, -1],
  [1, 1],
  [-1, 1],
  [1e-7, 2],
];
test.each([
  ['heightfield', 32, 64, 'simd'],
  ['heightfield', 30, 100, 'simd'],
  ['heightfield', 20, 100, 'scalar'],
  ['mesh', 30, 100, 'simd'],
])(
  'rays on the grid lines of a %s of %i cells over %i m all hit (%s)',
  async (type, cells, size, physics) => {
    const wrong = [];
    await simOf({
      physics,
      setup(world) {
        const { ColliderDesc, Ray } = world.rapier;
        // Two chunks of a slope that rises 1 in 10 towards +x, the second under the first.
        const [vertices, indices] = flatMesh(size, cells);
        for (let at = 0; at < vertices.length; at += 3) vertices[at + 1] = vertices[at] / 10;
        const heights = vertices.filter((_, at) => at % 3 === 1);
        const shape =
          type === 'mesh'
            ? ColliderDesc.trimesh(vertices, indices)
            : ColliderDesc.heightfield(cells, cells, heights, v(size, 1, size));
        for (const y of [0, -3])
          world.spawn({ kind: 'hill', pose: { position: [0, y, 0] }, colliders: [shape] });
        for (const [dx, dz] of DIRECTIONS)
          for (let i = 0; i <= 40; i++)
            for (let j = 0; j <= 40; j++) {
              const [x, z] = [i, j].map((step) => ((step - 20) * size) / cells / 4);
              const ray = new Ray(v(x - dx * 5, x / 10 + 5, z - dz * 5), v(dx, -1, dz));
              const time = world.physics.castRay(ray, 50, true)?.timeOfImpact;
              if (!(Math.abs(time - 5) < 1e-3)) wrong.push([x, z, dx, dz, time]);
            }
        const beside = new Ray(v(size / 2 + 0.01, 20, 0), DOWN);
        expect(world.physics.castRay(beside, 50, true)).toBeNull();
      },
    });
    expect(wrong.slice(0, 3)).toEqual([]);
  },
);
