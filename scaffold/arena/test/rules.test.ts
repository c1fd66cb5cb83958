// The rules run in Node with no page, so a test can step them and look.
import { createSim } from 'sametick';
import { expect, onTestFinished, test, vi } from 'vitest';
import game from '../src/game.js';
import { cornersOnTheWay } from '../src/rules/navigation.js';
import type { Controls, Point } from '../src/rules/parts.js';

// Each simulation builds the navmesh, which is slow on a busy machine.
vi.setConfig({ testTimeout: 60_000 });

async function open(names: string[], params = {}) {
  const sim = await createSim(game, { players: names.map((name) => ({ name })), params });
  onTestFinished(() => sim.dispose());
  /** The first player holds this input, and the rest do nothing. */
  const hold = (ticks: number, input: Partial<Controls & { restart: boolean }> = {}) => {
    for (let tick = 0; tick < ticks; tick++) sim.step([input]);
    return sim.observe();
  };
  const put = (player: number, [x, y, z]: Point) => sim.send('test:player', { x, y: y + 0.92, z }, player);
  const count = (kind: string) => sim.read((world) => world.ofKind(kind).length);
  return { sim, hold, put, count };
}

/** Eight players, so that no bot interferes, once their shields are gone. The second stands 6 ahead of the first. */
async function duel(params = {}) {
  const match = await open([...'ABCDEFGH'], params);
  match.sim.send('test:active-play');
  match.put(0, [-12, 0, 3]);
  match.put(1, [-12, 0, -3]);
  match.hold(95);
  return match;
}

test('the match begins once every player is ready, and bots have the other places', async () => {
  const { sim, hold } = await open(['Ada', '  \u202e\n ', 'x'.repeat(99)]);
  const { phase, seats } = hold(1, { restart: true, loadout: 2 });
  expect(phase).toBe('lobby');
  expect(seats.slice(0, 3).map(({ name }) => name)).toEqual(['Ada', 'Player 2', 'x'.repeat(14)]);
  expect(seats.filter(({ bot }) => bot)).toHaveLength(5);
  sim.leave(2);
  sim.step([{ loadout: 2 }, { restart: true }]);
  expect(sim.observe()).toMatchObject({ phase: 'countdown', seats: { 0: { loadout: 2 }, 2: { bot: true } } });
});

test('eight peas knock a rival into a ragdoll, which falls and then makes way for a respawn', async () => {
  const { sim, hold, count } = await duel();
  expect(hold(7 * 9, { fire: true }).seats[1].health).toBe(100 - 7 * 13);
  const { seats } = hold(1, { fire: true });
  expect([seats[0].knockouts, seats[1].falls, count('limb')]).toEqual([1, 1, 6]);
  hold(120);
  expect(sim.read((world) => world.pose(seats[1].wreck).position[1])).toBeLessThan(0.5);
  expect([hold(60).seats[1].health, count('limb')]).toEqual([100, 0]);
});

test('a cork takes time to arrive, and hurts where it bursts', async () => {
  const { hold } = await duel();
  expect(hold(8, { lob: true }).seats[1].health).toBe(100);
  expect(hold(10).seats[1].health).toBeLessThan(40);
});

test('a domino stops shots and bursts', async () => {
  const { hold, put } = await duel();
  put(0, [0, 0, 21]);
  put(1, [0, 0, 15]);
  expect(hold(60, { fire: true, lob: true }).seats[1].health).toBe(100);
});

test('oil heals once, and the key doubles damage', async () => {
  const { hold, put } = await duel();
  put(0, [0, 2.4, 0]);
  hold(2);
  put(0, [-12, 0, 3]);
  expect(hold(2, { fire: true }).seats[1].health).toBe(100 - 26);
  put(1, [0, 0, -19]);
  expect(hold(10).seats[1].health).toBe(100);
  put(0, [0, 0, -17]);
  expect(hold(2, { fire: true }).seats[1].health).toBe(100 - 26);
});

test('the blocks sleep until a burst scatters them', async () => {
  const { sim, hold, put, count } = await duel();
  const awake = () =>
    sim.read((world) => world.ofKind('block').filter((block) => !world.body(block).isSleeping()).length);
  expect([count('block'), awake()]).toEqual([304, 0]);
  put(0, [13.5, 0, 11]);
  hold(30, { lob: true });
  expect(awake()).toBeGreaterThanOrEqual(28);
});

test.each<[string, Point, [number, number], number]>([
  ['stairs of the keep', [0, 0, 11], [0, -1], 2.4],
  ['ramp of the keep', [13, 0, 0], [-1, 0], 2.4],
  ['stairs of the books', [20, 0, -8], [0, -1], 1.8],
  ['ramp of the books', [6, 0, -21], [1, 0], 1.8],
])('the %s can be walked, and the navmesh knows it', async (_, foot, move, height) => {
  const { sim, hold, put } = await duel();
  put(0, foot);
  const { x, y, z } = hold(70, { move }).player;
  expect(y - 0.92).toBeCloseTo(height, 1);
  const top = sim.read((world) => cornersOnTheWay(world.resources.navMesh, foot, [x, height, z]).at(-1));
  expect(Math.abs((top?.[1] ?? 0) - height)).toBeLessThan(0.4);
});

test('each round starts afresh, and the last one ends the match', async () => {
  const { sim, hold, put } = await duel({ rounds: 2, knockouts: 1 });
  expect(hold(70, { fire: true })).toMatchObject({ phase: 'interval', winnerName: 'A' });
  expect(hold(240)).toMatchObject({
    phase: 'countdown',
    round: 2,
    seats: { 0: { knockouts: 0, roundsWon: 1 } },
  });
  put(0, [-12, 0, 3]);
  put(1, [-12, 0, -3]);
  expect(hold(300, { fire: true }).won).toBe(true);
  expect(sim.ending).toMatchObject({ result: { winner: 'A', player: 0 } });
});

test('bots leave the floor for the keep, and knock each other out', async () => {
  const { sim, hold } = await open(['Ada']);
  sim.send('test:active-play');
  let tookKey = false;
  for (let second = 0; second < 10; second++) tookKey ||= hold(60).seats.some(({ overwound }) => overwound);
  expect(tookKey).toBe(true);
  expect(hold(240).seats.some(({ bot, knockouts }) => bot && knockouts > 0)).toBe(true);
});
