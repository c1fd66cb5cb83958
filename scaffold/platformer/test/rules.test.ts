// The rules run in Node with no page, so a test can step them and look.
import { createSim, type SaveSource } from 'sametick';
import { afterEach, expect, test, vi } from 'vitest';
import game from '../src/game.js';
import type { Progress } from '../src/rules/parts.js';

// The first test also compiles Rapier, which a busy machine may not do within Vitest's 5 s.
vi.setConfig({ testTimeout: 60_000 });

const opened: { dispose(): void }[] = [];
afterEach(() => {
  for (const sim of opened.splice(0)) sim.dispose();
});

function open(progress: Partial<Progress> = {}) {
  return openSave({ version: 1, data: { level: 0, flag: 0, letters: [], ...progress } });
}

async function openSave(saved: SaveSource) {
  const sim = await createSim(game, { saved });
  const wait = (ticks: number) => {
    for (let tick = 0; tick < ticks; tick++) sim.step([{}]);
    return sim.observe();
  };
  const where = (kind: string, index = 0) =>
    sim.read((world) => world.pose(world.ofKind(kind)[index]).position);
  const drop = ([x, y, z]: readonly number[], height = 0.7) =>
    sim.send('test:player', { x, y: y + height, z });
  opened.push(sim);
  return { sim, wait, where, drop };
}

test.each([0, 1, 2])('raft %i of the evening carries the hero there and back', async (raft) => {
  const { wait, where, drop } = await open({ level: 1 });
  drop(where('raft', raft));
  for (let look = 0; look < 10; look++) {
    const { player, motion } = wait(30);
    const [x, y, z] = where('raft', raft);
    expect(Math.hypot(player.x - x, player.y - 0.62 - y, player.z - z)).toBeLessThan(0.05);
    expect(motion.grounded).toBe(true);
  }
});

test('a crab warns, charges and takes a heart', async () => {
  const { wait, drop } = await open();
  drop([2, 4.2, -30]);
  expect(wait(10)).toMatchObject({ hearts: 3, crabs: [{ awake: 'alert' }, { awake: 'strolling' }] });
  expect(wait(28).crabs[0]).toEqual({ awake: 'charging' });
  expect(wait(30).hearts).toBe(2);
});

test('landing on a crab flattens it', async () => {
  const { wait, where, drop } = await open();
  drop(where('crab'), 2);
  expect(wait(20)).toMatchObject({ hearts: 3, crabs: ['flat', { awake: 'strolling' }] });
  expect(wait(45).crabs).toHaveLength(1);
});

test('a fall costs a heart, and leads back to the last flag', async () => {
  const { wait, where, drop } = await open();
  // A flag does not count in the first ticks after the hero is put down.
  wait(5);
  drop(where('flag', 2));
  expect(wait(5).flag).toBe(2);
  drop([30, 0, 0]);
  const { hearts, player } = wait(60);
  expect(hearts).toBe(2);
  expect(player.z).toBeCloseTo(where('flag', 2)[2]);
});

test('a flag that was touched before gives the hearts back, and the checkpoint stays', async () => {
  const { wait, where, drop } = await open({ flag: 2 });
  drop([30, 0, 0]);
  expect(wait(60).hearts).toBe(2);
  drop(where('flag', 1));
  expect(wait(5)).toMatchObject({ hearts: 3, flag: 2 });
});

test('R does nothing in play, and after a loss goes on from the checkpoint', async () => {
  const { sim, wait, where, drop } = await open({ flag: 1 });
  const pressRestart = () => sim.step([{ restart: true }]);
  drop(where('letter'));
  wait(5);
  pressRestart();
  expect(wait(5)).toMatchObject({ flag: 1, score: 1 });
  sim.send('test:lost');
  wait(5);
  pressRestart();
  expect(wait(5)).toMatchObject({
    playing: true,
    flag: 1,
    score: 1,
    player: { z: expect.closeTo(where('flag', 1)[2]) },
  });
  sim.send('restart');
  expect(wait(5)).toMatchObject({ flag: 0, score: 0 });
});

test('a saved game keeps its level, flag and letters', async () => {
  const first = await open({ level: 1 });
  first.drop(first.where('letter'));
  first.wait(5);
  first.drop(first.where('flag', 1));
  first.wait(5);
  const second = await openSave(first.sim.saveGame());
  expect(second.wait(5)).toMatchObject({
    level: 1,
    flag: 1,
    score: 1,
    player: { z: expect.closeTo(first.where('flag', 1)[2]) },
  });
  expect(second.where('letter')).toEqual(first.where('letter'));
});

test('a saved game that names what is gone still opens', async () => {
  const { wait } = await open({ level: 9, flag: 9, letters: ['gone'] });
  expect(wait(30)).toMatchObject({ level: 0, score: 0, hearts: 3, motion: { grounded: true } });
});

test('a game that is won saves as a new one', async () => {
  const first = await open({ level: 1, flag: 1 });
  first.sim.send('test:complete');
  first.wait(1);
  expect((await openSave(first.sim.saveGame())).wait(1)).toMatchObject({ level: 0, flag: 0, won: false });
});
