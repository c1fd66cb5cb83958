import type { Tape, TapeEntry } from 'sametick';
import { seededRandom } from '#dist/agents/checks/mispredict.js';

export const SAMPLE_GAME = 'scaffold/starter/src/game.ts';

/** Random play of the sample game, with a new round every 10 seconds. */
export function sampleTape(ticks: number): Tape {
  const random = seededRandom(1);
  const inputs: TapeEntry[] = [];
  for (let tick = 0; tick < ticks; tick += 20) {
    const move = [Math.round(random() * 2 - 1), Math.round(random() * 2 - 1)] as const;
    inputs.push({ tick, set: { move, jump: random() < 0.2, restart: tick % 600 === 580 } });
  }
  return { sametick: 1, game: 'emberroll', ticks, inputs };
}
