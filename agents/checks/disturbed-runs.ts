// Runs of a tape that differ from the straight one in ways that a rollback does not.
import type { GameFile } from '../../bindings/node/game-file.js';
import { GameError } from '../../kernel/data/errors.js';
import type { Dump } from '../../kernel/game/dump.js';
import { resumeTimeline, writeCheckpoint } from '../../kernel/tape/checkpoint.js';
import { timelineFromTape } from '../../kernel/tape/play.js';
import type { OpenTape } from '../../kernel/tape/read.js';
import type { LoadedGame } from '../../kernel/timeline/start.js';
import type { Timeline } from '../../kernel/timeline/timeline.js';
import { hasDiverged } from './straight-run.js';

const CHECKPOINTS = 8;
const NEIGHBOUR_TICKS = 30;

/** The first tick that differs from the straight run's, with what it left or threw. */
export interface Divergence {
  readonly tick: number;
  readonly found: Dump | GameError;
}

/** `hashes` are the straight run's, two words per tick. */
type DisturbedRun = (file: GameFile, tape: OpenTape, hashes: Int32Array) => Promise<Divergence | undefined>;

function playUntil(timeline: Timeline, end: number, hashes: Int32Array): Divergence | undefined {
  for (let { tick } = timeline; tick < end; tick++) {
    try {
      timeline.advanceTo(tick + 1);
    } catch (error) {
      if (error instanceof GameError) return { tick, found: error };
      throw error;
    }
    timeline.events.take();
    if (hasDiverged(timeline, hashes)) return { tick, found: timeline.engine.dump(true) };
  }
  return undefined;
}

/** Moves to a fresh load through a checkpoint several times, as a late joiner does. */
export const runFromCheckpoints: DisturbedRun = async (file, tape, hashes) => {
  const everyTicks = Math.ceil(tape.ticks / (CHECKPOINTS + 1));
  let loaded = await file.load();
  let timeline = await timelineFromTape(loaded, tape);
  try {
    for (;;) {
      const divergence = playUntil(timeline, Math.min(tape.ticks, timeline.tick + everyTicks), hashes);
      if (divergence || timeline.tick === tape.ticks) return divergence;
      const checkpoint = writeCheckpoint(timeline, loaded, { past: false });
      loaded = await file.load();
      const resumed = await resumeTimeline(loaded, checkpoint);
      timeline.engine.dispose();
      timeline = resumed;
      timeline.log.restore(tape.log.save());
    }
  } finally {
    timeline.engine.dispose();
  }
};

async function playNeighbour(loaded: LoadedGame, tape: OpenTape, seed: number): Promise<void> {
  let timeline: Timeline | undefined;
  try {
    timeline = await timelineFromTape(loaded, { ...tape, start: { ...tape.start, seed } });
    timeline.advanceTo(Math.min(tape.ticks, NEIGHBOUR_TICKS));
  } catch (error) {
    // The tape's commands need not make sense under another seed.
    if (!(error instanceof GameError)) throw error;
  } finally {
    timeline?.engine.dispose();
  }
}

/** Shares its load with simulations of other seeds, one started before it and one after. */
export const runAmongNeighbours: DisturbedRun = async (file, tape, hashes) => {
  const loaded = await file.load();
  await playNeighbour(loaded, tape, tape.start.seed ^ 1);
  const timeline = await timelineFromTape(loaded, tape);
  try {
    await playNeighbour(loaded, tape, tape.start.seed ^ 2);
    return playUntil(timeline, tape.ticks, hashes);
  } finally {
    timeline.engine.dispose();
  }
};
