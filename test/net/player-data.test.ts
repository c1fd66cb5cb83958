import { createSim, defineGame } from 'sametick';
import { loadGame, replay } from 'sametick/test';
import { expect, test } from 'vitest';
import { simulateMatch } from '#dist/agents/checks/online/simulate.js';
import { verifyOnline } from '#dist/agents/checks/verify/online.js';
import { openTape } from '#dist/agents/project/tapes.js';
import { GameFile } from '#dist/bindings/node/game-file.js';
import { randomPlayer } from '../../bench/net/random-match.js';
import { DUEL } from './support.ts';

const duel = await loadGame(DUEL);
const FIRE = { fire: true };

test("a player's data is there in join and leave, on the tape and in a checkpoint", async () => {
  const sim = await createSim(duel, { players: [{ name: 'Ada', power: 1 }, {}] });
  sim.join(3, { name: 'Bo' });
  sim.step([FIRE]);
  expect(sim.observe()).toMatchObject({ names: { 0: 'Ada', 1: '', 3: 'Bo' }, scores: { 0: 2 } });

  const resumed = await createSim(duel, { from: sim.checkpoint() });
  resumed.leave(3);
  resumed.step();
  expect(resumed.observe().log).toEqual(['Bo left']);
  const tape = JSON.parse(JSON.stringify(resumed.tape()));
  expect(tape.players[0]).toEqual({ name: 'Ada', power: 1 });
  expect((await replay(tape, DUEL)).observed).toEqual(resumed.observe());
});

test('data that the rules have not read yet still counts in the hash, and goes back with a restore', async () => {
  const start = (power) => createSim(duel, { players: [{ power }] });
  const [weak, strong] = [await start(0), await start(1)];
  expect(weak.hash()).not.toBe(strong.hash());
  const snapshot = weak.save();
  weak.leave(0);
  weak.join(0, { name: 'Other' });
  weak.step();
  weak.restore(snapshot);
  expect(weak.read((world) => world.player(0))).toEqual({ name: '', power: 0 });
});

test('data that does not fit is refused by name', async () => {
  await expect(createSim(duel, { players: [{ power: 300 }] })).rejects.toThrow(
    'player.power must be a whole number from 0 to 255, got 300',
  );
  const sim = await createSim(duel);
  expect(() => sim.join(1, { nick: 'x' })).toThrow('unknown field of player "nick"; use one of: name, power');
  expect(() => sim.read((world) => world.player(5))).toThrow('player 5 has no data');
  expect(() => defineGame({ name: 'x', player: { hero: 'entity' }, tick() {} })).toThrow(
    'type of player.hero',
  );
});

test('the first world.end counts, is undone by a restore, and outlives a checkpoint', async () => {
  const sim = await createSim(duel, {
    players: [
      { name: 'Ada', power: 9 },
      { name: 'Bo', power: 9 },
    ],
  });
  const before = sim.save();
  sim.step([{}, FIRE]);
  sim.step([FIRE]);
  const ending = { tick: 0, result: { winner: 1, name: 'Bo' } };
  expect([sim.ending, sim.observe().ended]).toEqual([ending, true]);
  expect((await createSim(duel, { from: sim.checkpoint() })).ending).toEqual(ending);
  sim.restore(before);
  expect([sim.ending, sim.observe().ended]).toEqual([undefined, false]);
});

test('createSim steps through a tape, until it is given inputs of its own', async () => {
  const inputs = [0, 1, 2, 3].map((tick) => ({ tick, set: { fire: tick % 2 === 0 } }));
  const tape = { sametick: 1, game: 'duel', params: { goal: 50 }, ticks: 4, inputs };
  const sim = await createSim(duel, { tape });
  sim.step();
  const first = sim.save();
  while (sim.tapeTicksLeft > 0) sim.step();
  expect([sim.tick, sim.observe().scores[0], sim.observe().params.goal]).toEqual([4, 2, 50]);

  sim.restore(first);
  expect(sim.tapeTicksLeft).toBe(3);
  sim.step([{}]);
  sim.step();
  expect([sim.tapeTicksLeft, sim.observe().scores[0]]).toEqual([0, 1]);
  await expect(createSim(duel, { tape, seed: 4 })).rejects.toThrow('leave seed out');
});

test("a served match's tape can be verified online, and its end is no fault", async () => {
  const file = await GameFile.open(DUEL);
  const tape = await openTape('test/fixtures/formats/compact-2.tape', file.game);
  expect(await verifyOnline(file, tape, { latency: 60, loss: 5 })).toMatchObject({
    problems: [],
    clients: 3,
  });
});

test('32 named players agree on a faulty network, and the last one is heard', async () => {
  const file = await GameFile.open(DUEL);
  const peers = Array.from({ length: 33 }, (_, seat) => ({
    seat,
    player: { name: `p${seat}` },
    faults: { roundTripMs: 40, loss: 0.05 },
    play: randomPlayer(file.game, seat + 1, 0.02),
    joinTick: seat === 32 ? 20 : 0,
  }));
  peers[31].play = ({ queue }, tick) => queue.push([{ tick: 0, player: 0, set: { fire: tick % 20 > 10 } }]);
  const setup = { params: { goal: 1000 }, settings: { players: 32 } };
  let seen;
  const visit = (_, [first]) => {
    seen = first?.timeline?.engine.observe();
  };
  const { problems, tape } = await simulateMatch(file, { seed: 1, ticks: 80, peers, setup, visit });
  expect(problems).toEqual([
    expect.stringContaining('peer 32 lost the match: this room is full: it takes 32'),
  ]);
  expect(tape.inputs.filter((entry) => 'join' in entry && entry.tick === 0)).toHaveLength(32);
  expect([seen.names[31], seen.scores[31] >= 2]).toEqual(['p31', true]);
});
