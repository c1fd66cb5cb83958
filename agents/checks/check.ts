import type { GameFile } from '../../bindings/node/game-file.js';
import { type Difference, describeDifference, diffDumps } from '../../kernel/data/diff.js';
import { GameError } from '../../kernel/data/errors.js';
import type { OpenTape } from '../../kernel/tape/read.js';
import { startTimeline } from '../../kernel/timeline/start.js';
import type { Progress } from '../project/progress.js';
import { type Divergence, runAmongNeighbours, runFromCheckpoints } from './disturbed-runs.js';
import { mispredictOneTick, seededRandom } from './mispredict.js';
import { findResourceChange } from './resources.js';
import { errorField, type Outcome, resultOf } from './result.js';
import { findOutsideObject, StateAudit } from './state-audit.js';
import { dumpAfter, hasDiverged, runStraight } from './straight-run.js';

export interface CheckOptions {
  /** How many ticks to mispredict. Default 8. */
  depth?: number | undefined;
  progress?: Progress | undefined;
}

export interface CheckResult extends Outcome {
  readonly depth: number;
  readonly rollbacks: number;
  readonly deepDigests: number;
  /** What differs at `firstMismatch`: `a` in the straight run, `b` in the other. */
  readonly differences: readonly Difference[];
}

/** A deep digest reads the whole level. On a large one it is taken on fewer ticks, then narrowed down if it differs. */
const DEEP_BYTES_PER_TICK = 2 * 1024 * 1024;

const DISTURBED_RUNS = [
  [runFromCheckpoints, 'follows a checkpoint'],
  [runAmongNeighbours, 'follows another simulation of the same load'],
] as const;

async function advise(file: GameFile, tape: OpenTape, tick: number, first?: Difference): Promise<string> {
  if (first?.path === 'random')
    return 'Something draws a random number only on first use. three.js does so for every new object: make scratch objects at import, not in a cache';
  const general =
    'Something that the game remembers is outside the world, such as a module-level variable, a cache, a kept object or a resource that changes. Move it into world.state';
  const outside = await findOutsideObject(file, tape, tick + 1);
  return outside
    ? `${outside}, and a restore puts a copy in its place: keep its name or index, or a copy of your own. Or else: ${general}`
    : general;
}

/**
 * Compares a straight run with one that rolls back on every tick, one through checkpoints, and one that shares its load.
 * Every tick after `deepFrom` gets a deep digest.
 */
export async function checkTape(
  file: GameFile,
  tape: OpenTape,
  { depth = 8, progress }: CheckOptions = {},
  deepFrom = Infinity,
): Promise<CheckResult> {
  const digests = new Map<number, string>();
  const audit = new StateAudit();
  const straight = await runStraight(file, tape, {
    progress,
    label: 'running straight',
    visit(timeline) {
      audit.visit(timeline);
      const { tick, engine } = timeline;
      const { heapBytes } = engine;
      if (
        heapBytes > 0 &&
        (tick > deepFrom || tick === tape.ticks || tick % Math.ceil(heapBytes / DEEP_BYTES_PER_TICK) === 0)
      )
        digests.set(tick, engine.deepDigest());
    },
  });

  const timeline = await startTimeline(await file.load(), tape.start, {
    keep: 'unconfirmed',
    everyTicks: Infinity,
  });
  const { engine } = timeline;
  const staticDigest = engine.staticDigest();
  const random = seededRandom(tape.start.seed);
  let compared = 0;
  let deepDigests = 0;
  let lastDeep = 0;
  const result = (problems: string[], more: Partial<CheckResult> = {}): CheckResult => ({
    ...resultOf(problems),
    ticks: straight.ticks,
    hash: straight.hash,
    compared,
    firstMismatch: null,
    depth,
    rollbacks: Math.min(compared + problems.length, timeline.counts.restores),
    deepDigests,
    differences: [],
    ...more,
  });
  async function explain({ tick, found }: Divergence, how: string): Promise<CheckResult> {
    if (found instanceof GameError)
      return result(
        [found.message, `This ${how}, and is not in the straight run. ${await advise(file, tape, tick)}.`],
        errorField(found),
      );
    const differences = diffDumps(await dumpAfter(file, tape, tick, 'deep'), found, 5);
    const lines =
      differences.length > 0
        ? differences.map(describeDifference)
        : ["Rapier's inner state, such as a joint's or a contact's, differs"];
    return result(
      [
        ...lines.map((line) => `tick ${tick}: ${line}`),
        `The first value is the straight run's, the second ${how}. ${await advise(file, tape, tick, differences[0])}.`,
      ],
      { firstMismatch: tick, differences },
    );
  }
  try {
    if (straight.error) return result([straight.error.message], errorField(straight.error));
    if (audit.found)
      return result([`tick ${audit.found.tick}: ${audit.found.problem}`], {
        firstMismatch: audit.found.tick,
      });
    const change = await findResourceChange(file, tape);
    if (change)
      return result(
        [
          `tick ${change.tick}: ${change.path} changed`,
          'No snapshot holds assets or what load returned, so a rollback would keep this change. Keep what changes in world.state or a buffer, and make scratch objects at import.',
        ],
        { firstMismatch: change.tick },
      );
    for (let tick = 0; tick < tape.ticks; tick++, compared++) {
      // The page observes and a replay does not, so observing must make no difference.
      engine.observe();
      mispredictOneTick(timeline, tape.log, depth, random);
      const deep = digests.get(tick + 1);
      if (!hasDiverged(timeline, straight.hashes) && (deep === undefined || deep === engine.deepDigest())) {
        if (deep !== undefined) {
          deepDigests++;
          lastDeep = tick + 1;
        }
        progress?.('rolling back', tick, tape.ticks);
        continue;
      }
      if (engine.game.physics && lastDeep < tick && deepFrom > lastDeep)
        return await checkTape(file, { ...tape, ticks: tick + 1 }, { depth, progress }, lastDeep);
      return await explain({ tick, found: engine.dump(true) }, 'follows a rollback');
    }
    for (const [run, how] of DISTURBED_RUNS) {
      const divergence = await run(file, tape, straight.hashes);
      if (divergence) return await explain(divergence, how);
    }
    return result(
      engine.staticDigest() === staticDigest
        ? []
        : [
            'the level geometry that snapshots leave out has changed since setup; this is a fault in sametick',
          ],
    );
  } catch (error) {
    if (!(error instanceof GameError)) throw error;
    const hint = `This happened after ${timeline.counts.restores} rollbacks, and not in the straight run. Either some input that a player could give makes the game throw, or it remembers something outside the world.`;
    return result([error.message, hint], errorField(error));
  } finally {
    engine.dispose();
  }
}
