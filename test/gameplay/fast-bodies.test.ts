import { expect, test } from 'vitest';
import { play, spawnBox } from './play.js';

function spawnShot(world, position, velocity, shape = world.rapier.ColliderDesc.ball(0.05)) {
  const body = world.rapier.RigidBodyDesc.dynamic()
    .setCcdEnabled(true)
    .setLinvel(...velocity);
  return world.spawn({ kind: 'shot', pose: { position }, body, colliders: [shape] });
}

/** Plays in space, and returns each shot's position and velocity, and the pairs that hit. */
function shoot(setup, more = {}) {
  return play(
    {
      gravity: [0, 0, 0],
      state: () => ({ hits: [], shots: [] }),
      setup,
      tick(world) {
        for (const { a, b, started } of world.collisions) if (started) world.state.hits.push([a, b]);
        world.state.shots = [...world.ofKind('shot')].map((shot) => ({
          at: world.body(shot).translation(),
          velocity: world.body(shot).linvel(),
        }));
      },
      ...more,
    },
    30,
  );
}

test.each([
  [30, 'dynamic'],
  [120, 'dynamic'],
  [350, 'dynamic'],
  [120, 'kinematicPositionBased'],
])('twenty shots at %i m/s all hit a thin %s plate that has CCD too', async (speed, type) => {
  const { hits, shots } = await shoot((world) => {
    const { RigidBodyDesc, ColliderDesc } = world.rapier;
    const body = RigidBodyDesc[type]().setCcdEnabled(true);
    world.spawn({ kind: 'plate', body, colliders: [ColliderDesc.cuboid(0.1, 6, 6).setMass(5000)] });
    for (let index = 0; index < 20; index++)
      spawnShot(world, [-10 - index / 10, index / 2 - 5, 0], [speed, 0, 0]);
  });
  expect(new Set(hits.map(([, shot]) => shot)).size).toBe(20);
  for (const { at } of shots) expect(at.x).toBeCloseTo(-0.15, 1);
});

const bouncy = (world) => world.rapier.ColliderDesc.ball(0.1).setRestitution(1);

test('two elastic shots that meet head-on swap their velocities', async () => {
  const { shots } = await shoot((world) => {
    spawnShot(world, [-10, 0, 0], [100, 0, 0], bouncy(world));
    spawnShot(world, [10.3, 0, 0], [-80, 0, 0], bouncy(world));
  });
  expect(shots.map(({ velocity }) => velocity.x)).toEqual([expect.closeTo(-80, 0), expect.closeTo(100, 0)]);
});

test('a glancing hit sends both off at 45 degrees', async () => {
  const { shots } = await shoot((world) => {
    spawnShot(world, [-10.3, 0, 0], [100, 0, 0], bouncy(world).setFriction(0));
    spawnShot(world, [0, 0.2 * Math.SQRT1_2, 0], [0, 0, 0], bouncy(world).setFriction(0));
  });
  expect(shots.flatMap(({ velocity }) => [velocity.x, velocity.y])).toEqual(
    [50, -50, 50, 50].map((value) => expect.closeTo(value, -0.5)),
  );
});

test.each([
  ['miss by 5 cm', 0.15, (shape) => shape],
  ['are in groups that do not meet', 0, (shape) => shape.setCollisionGroups(0x10002)],
  ['are turned away by filterContact', 0, (shape) => shape.setActiveHooks(1)],
])('shots that %s lose no time', async (_name, aside, prepare) => {
  const { hits, shots } = await shoot(
    (world) => {
      spawnShot(world, [-10, 0, 0], [100, 0, 0], prepare(world.rapier.ColliderDesc.ball(0.05)));
      spawnShot(world, [10.7, aside, 0], [-100, 0, 0], prepare(world.rapier.ColliderDesc.ball(0.05)));
    },
    { filterContact: () => false },
  );
  expect(hits).toEqual([]);
  expect(shots[0].at.x).toBeCloseTo(-10 + (100 * 29) / 60, 2);
});

test('a wall shields a body with CCD that stands just behind it', async () => {
  const { shots } = await shoot((world) => {
    spawnBox(world, [0.05, 2, 2], [-0.5, 0, 0]);
    spawnShot(world, [-10.9, 0, 0], [120, 0, 0]);
    spawnShot(world, [0, 0, 0], [0, 0, 0]);
  });
  expect(shots.map(({ at }) => at.x)).toEqual([expect.closeTo(-0.6, 1), 0]);
});
