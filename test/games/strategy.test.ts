import { loadGame } from 'sametick/test';
import { expect, test } from 'vitest';
import { run, simOf } from '../support/games.js';

const game = await loadGame('scaffold/strategy/src/game.ts');
const positions = (sim) =>
  sim.read((world) => new Map(world.query('moth').map((moth) => [moth, world.pose(moth).position.join()])));

test('2,000 moths live on every tick of a match, which an idle player loses', async () => {
  const sim = await simOf(game, { params: { rivalSeconds: 2 } });
  const counts = new Set();
  while (!sim.observe().over && sim.tick < 4000) {
    sim.step();
    counts.add(sim.read((world) => world.query('moth').length));
  }
  expect([...counts]).toEqual([2000]);
  expect(sim.observe()).toMatchObject({ lost: true, won: false, score: 0 });
});

test('every moth moves in a tick, with no physics loaded', async () => {
  const sim = await simOf(game);
  run(sim, 1);
  const before = positions(sim);
  run(sim, 1);
  expect([...positions(sim)].filter(([moth, position]) => before.get(moth) !== position)).toHaveLength(2000);
  expect(game.physics).toBe(false);
});

test("orders for the rival's lanterns, or for things that are no lanterns, change nothing", async () => {
  const [plain, ordered, obeyed] = await Promise.all([simOf(game), simOf(game), simOf(game)]);
  const [own, wild, ...rest] = plain.observe().lanterns.map(({ entity }) => entity);
  ordered.send('send', { from: [rest.at(-1), wild, 0, 999_999], to: own, share: 1 });
  ordered.send('send', { from: [own], to: 999_999, share: 1 });
  ordered.send('send', { from: [own], to: wild, share: -1 });
  for (const lantern of [rest.at(-1), wild, 0]) ordered.send('brighten', { lantern });
  obeyed.send('send', { from: [own], to: wild, share: 1 });
  const hashes = run(plain, 3);
  expect(run(ordered, 3)).toEqual(hashes);
  expect(run(obeyed, 3)).not.toEqual(hashes);
});
