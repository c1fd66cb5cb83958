// Runs in every engine, so it uses nothing but the kernel.

import { mispredictOneTick, seededRandom } from '#dist/agents/checks/mispredict.js';
import { timelineFromTape } from '#dist/kernel/tape/play.js';
import { readTape } from '#dist/kernel/tape/read.js';
import { type LoadedGame, startTimeline } from '#dist/kernel/timeline/start.js';

export const DEPTHS = [0, 1, 4, 8, 16];

/** For each rollback depth, how many ticks give the tape's golden hash before one does not. */
export async function matchingTicks(load: () => Promise<LoadedGame>, json: unknown): Promise<number[]> {
  const counts: number[] = [];
  for (const depth of DEPTHS) {
    const loaded = await load();
    const tape = readTape(json, loaded.game);
    const timeline =
      depth === 0
        ? await timelineFromTape(loaded, tape)
        : await startTimeline(loaded, tape.start, { keep: 'unconfirmed' });
    const random = seededRandom(depth);
    let tick = 0;
    for (; tick < tape.ticks; tick++) {
      if (depth === 0) timeline.advanceTo(tick + 1);
      else mispredictOneTick(timeline, tape.log, depth, random);
      if (timeline.engine.hash.some((word, index) => word !== tape.hashes?.[tick * 2 + index])) break;
    }
    counts.push(tick);
    timeline.engine.dispose();
  }
  return counts;
}
