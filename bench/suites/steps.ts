// How many steps the real client takes in one tick of a match. Steps are counted, so the figures repeat exactly.
import { simulateMatch } from '#dist/agents/checks/online/simulate.js';
import { GameFile } from '#dist/bindings/node/game-file.js';
import type { Client } from '#dist/kernel/net/client/client.js';
import { playScript, writeScript } from '../net/script.js';
import { atMost, type Suite } from '../result.js';

const WARM_UP_TICKS = 120;
const CASES = [
  { players: 2, device: 'keys', roundTripMs: 100 },
  { players: 4, device: 'stick', roundTripMs: 100 },
  { players: 4, device: 'stick', roundTripMs: 150 },
  { players: 4, device: 'stick', roundTripMs: 200 },
  { players: 4, device: 'stick', roundTripMs: 250 },
] as const;

export const steps: Suite = async function* ({ quick }) {
  const file = await GameFile.open('test/net/games/bump.ts');
  const ticks = WARM_UP_TICKS + (quick ? 300 : 900);
  for (const { players, device, roundTripMs } of CASES) {
    const counts: number[] = [];
    let delayTicks = 0;
    const peers = writeScript({ players, device }, ticks).map((inputs) => {
      let before = 0;
      return {
        faults: { roundTripMs, jitterMs: 10 },
        play(client: Client, tick: number) {
          const total = client.timeline?.counts.steps ?? 0;
          if (tick > WARM_UP_TICKS) {
            counts.push(total - before);
            delayTicks += client.pacing.delayTicks;
          }
          before = total;
          playScript(client, inputs, tick);
        },
      };
    });
    const result = await simulateMatch(file, { seed: 1, ticks, peers, setup: { settings: { players } } });
    if (!result.ok) throw new Error(result.problems.join('\n'));
    const sorted = counts.toSorted((a, b) => a - b);
    const peak = sorted[Math.floor(sorted.length * 0.99)] ?? Infinity;
    const roundTripTicks = (roundTripMs * file.game.tickRate) / 1000;
    yield {
      work: `a client's steps in a tick: ${players} players, ${device}, ${roundTripMs} ms`,
      timings: [],
      figures: [
        { what: '99th percentile', value: peak, unit: '', ...atMost(roundTripTicks + 4) },
        { what: 'mean', value: counts.reduce((sum, count) => sum + count) / counts.length, unit: '' },
        { what: 'mean input delay', value: delayTicks / counts.length, unit: ' ticks' },
      ],
    };
  }
};
