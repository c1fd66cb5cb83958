// Changes to a running world that Rapier, left to itself, panics on or gets wrong.
import { describe, expect, test } from 'vitest';
import { run, simOf, spawnBall } from '../support/games.js';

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
