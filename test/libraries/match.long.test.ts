// No public call plays a match with a late join and no browser, so this uses the simulator that `verify` does.
import { expect, test } from 'vitest';
import { simulateMatch } from '#dist/agents/checks/online/simulate.js';
import { GameFile } from '#dist/bindings/node/game-file.js';

const file = await GameFile.open('test/libraries/game.ts');

test('a match agrees through rollbacks and a late join', async () => {
  const peer = (joinTick) => ({
    joinTick,
    faults: { roundTripMs: 120 },
    play: (client, tick) =>
      client.queue.push([{ tick: 0, player: 0, set: { goal: tick % 20 < 5 ? 'west' : 'east' } }]),
  });
  const match = await simulateMatch(file, { seed: 1, ticks: 150, peers: [peer(0), peer(50)] });
  expect(match.problems).toEqual([]);
  expect(match.rollbacks).toBeGreaterThan(2);
  expect(match.peers[1].hashes[0]).toBeGreaterThan(50);
  expect(match.peers[1].hashes.length / 3).toBeGreaterThan(30);
});
