import { Box, Circle, World } from 'planck';
import { createSim } from 'sametick';
import { check, loadGame } from 'sametick/test';
import { expect, test } from 'vitest';
import { run, simOf } from '../support/games.js';

const GAME = 'test/libraries/game.ts';

test('navcat and recast-navigation lead round the wall, and the run passes check', async () => {
  const sim = await createSim(await loadGame(GAME));
  run(sim, 120);
  const { navcat, recast, builtPolygons } = sim.observe();
  for (const { at, furthestZ, height } of [navcat, recast]) {
    expect(at).toEqual([expect.closeTo(6, 1), 0, expect.closeTo(-6, 1)]);
    expect(furthestZ).toBeGreaterThanOrEqual(4);
    expect(height).not.toBe(0);
  }
  expect(builtPolygons).toBeGreaterThan(2);
  const tape = { sametick: 1, game: 'libraries', ticks: 30, inputs: [{ tick: 20, set: { goal: 'west' } }] };
  expect(await check(tape, GAME, { depth: 3 })).toMatchObject({ ok: true, compared: 30, rollbacks: 30 });
});

test('planck, which times its collisions, steps within a tick', async () => {
  const tick = ({ state }) => {
    const scene = new World({ x: 0, y: -10 });
    scene.createBody().createFixture(new Box(5, 0.5));
    const ball = scene.createBody({ type: 'dynamic', position: { x: 0, y: 3 }, bullet: true });
    ball.createFixture(new Circle(0.5), { density: 1 });
    for (let step = 0; step < 120; step++) scene.step(1 / 60);
    state.restsAt = ball.getPosition().y;
  };
  const sim = await simOf({ physics: false, tick, observe: (world) => world.state.restsAt });
  sim.step();
  expect(sim.observe()).toBeCloseTo(1, 1);
});
