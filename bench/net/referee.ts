// How long `referee` takes for one tape and for a queue, beside the same ticks run on this thread.
import { seededRandom } from '#dist/agents/checks/mispredict.js';
import type { GameFile } from '#dist/bindings/node/game-file.js';
import { referee } from '#dist/bindings/server/index.js';
import type { Tape } from '#dist/kernel/tape/format.js';
import { timelineFromTape } from '#dist/kernel/tape/play.js';
import { readTape } from '#dist/kernel/tape/read.js';
import { digits } from '../result.js';

const QUEUE = 20;
/** A queue may take this many times as long as its ticks do. */
const MAX_OVERHEAD = 1.5;

/** One player, who changes their input six times a second. */
function writeTape({ game }: GameFile, minutes: number): Tape {
  const random = seededRandom(1);
  const ticks = minutes * 60 * game.tickRate;
  const inputs = Array.from({ length: ticks / 10 }, (_, index) => ({
    tick: index * 10,
    set: game.codec.unpack(game.codec.sample(random)),
  }));
  return { sametick: 1, game: game.name, ticks, inputs };
}

async function time(work: () => Promise<unknown>): Promise<number> {
  const beganMs = performance.now();
  await work();
  return performance.now() - beganMs;
}

async function runHere(file: GameFile, tape: Tape): Promise<void> {
  const timeline = await timelineFromTape(await file.load(), readTape(tape, file.game));
  while (timeline.tick < tape.ticks) {
    timeline.advanceTo(timeline.tick + 1);
    timeline.events.take();
  }
  timeline.engine.dispose();
}

async function judge(file: GameFile, tape: Tape): Promise<void> {
  const verdict = await referee(JSON.stringify(tape), file.bundle.file);
  if (!verdict.ok || verdict.ticks !== tape.ticks)
    throw new Error(`the referee said ${JSON.stringify(verdict)}`);
}

/** Returns whether a queue of short tapes costs little more than their ticks. */
export async function measureReferee(file: GameFile, lengths: readonly number[]): Promise<boolean> {
  const short = writeTape(file, 1);
  console.log(
    `the referee's first tape, of a minute, takes ${digits(await time(() => judge(file, short)))} ms`,
  );
  const queueMs = await time(() => Promise.all(Array.from({ length: QUEUE }, () => judge(file, short))));
  const straightMs = await time(async () => {
    for (let count = 0; count < QUEUE; count++) await runHere(file, short);
  });
  console.log(
    `  a queue of ${QUEUE} takes ${digits(queueMs / QUEUE)} ms each, ${digits(queueMs / straightMs)}x a straight run (at most ${MAX_OVERHEAD})`,
  );
  for (const minutes of lengths) {
    const tape = writeTape(file, minutes);
    const judgedMs = await time(() => judge(file, tape));
    const ratio = judgedMs / (await time(() => runHere(file, tape)));
    console.log(`  ${minutes} minutes take ${digits(judgedMs)} ms, ${digits(ratio)}x a straight run`);
  }
  return queueMs <= MAX_OVERHEAD * straightMs;
}
