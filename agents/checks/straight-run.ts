import type { GameFile } from '../../bindings/node/game-file.js';
import type { Build } from '../../kernel/data/build-info.js';
import { GameError } from '../../kernel/data/errors.js';
import { hashToHex } from '../../kernel/data/hasher.js';
import type { Dump } from '../../kernel/game/dump.js';
import type { Tape } from '../../kernel/tape/format.js';
import { timelineFromTape } from '../../kernel/tape/play.js';
import type { OpenTape } from '../../kernel/tape/read.js';
import { recordTape } from '../../kernel/tape/write.js';
import type { Timeline } from '../../kernel/timeline/timeline.js';
import type { Progress } from '../project/progress.js';

export { compareHashes } from '../../kernel/tape/compare-hashes.js';

export interface StraightRun {
  /** How many ticks ran to their end. */
  readonly ticks: number;
  readonly hash: string;
  /** Two words per tick. */
  readonly hashes: Int32Array;
  readonly build: Build;
  /** The run in format 1, which for a long one takes far more memory than the run did. */
  record(): Tape;
  readonly error: GameError | undefined;
  readonly dump: Dump | undefined;
}

interface StraightOptions {
  readonly until?: number | undefined;
  readonly dump?: 'plain' | 'deep' | undefined;
  /** Runs after setup and after each tick. */
  visit?(timeline: Timeline): void;
  readonly label?: string;
  readonly progress?: Progress | undefined;
}

/** Runs a tape from its start, with no rollback, in a fresh load of the game. */
export async function runStraight(
  file: GameFile,
  tape: OpenTape,
  options: StraightOptions = {},
): Promise<StraightRun> {
  const { until = tape.ticks, visit, label = 'replaying', progress } = options;
  const loaded = await file.load();
  const timeline = await timelineFromTape(loaded, tape);
  const { engine } = timeline;
  const hashes = new Int32Array(until * 2);
  let error: GameError | undefined;
  try {
    try {
      visit?.(timeline);
      for (let tick = 0; tick < until; tick++) {
        timeline.advanceTo(tick + 1);
        timeline.events.take();
        hashes.set(engine.hash, tick * 2);
        visit?.(timeline);
        if (tick % 16 === 0) progress?.(label, tick, until);
      }
    } catch (thrown) {
      if (!(thrown instanceof GameError)) throw thrown;
      error = thrown;
    }
    return {
      error,
      ticks: timeline.tick,
      hash: hashToHex(...engine.hash),
      hashes: hashes.subarray(0, timeline.tick * 2),
      build: loaded.build,
      record: () => recordTape(timeline, loaded.build),
      dump: options.dump && !engine.failure ? engine.dump(options.dump === 'deep') : undefined,
    };
  } finally {
    engine.dispose();
  }
}

/** The state that a straight run has once `tick` has run. */
export async function dumpAfter(
  file: GameFile,
  tape: OpenTape,
  tick: number,
  dump: 'plain' | 'deep' = 'plain',
) {
  return (await runStraight(file, tape, { until: tick + 1, dump })).dump ?? {};
}

/** Whether a timeline's last tick gave another hash than a straight run's. */
export const hasDiverged = ({ tick, engine }: Timeline, hashes: Int32Array): boolean =>
  engine.hash.some((word, index) => word !== hashes[(tick - 1) * 2 + index]);
