import { text } from 'node:stream/consumers';
import { setImmediate as nextTask } from 'node:timers/promises';
import { getHeapSnapshot, getHeapSpaceStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import type { GameFile } from '../../../bindings/node/game-file.js';
import type { Engine } from '../../../kernel/game/engine.js';
import type { OpenTape } from '../../../kernel/tape/read.js';
import { startTimeline } from '../../../kernel/timeline/start.js';
import type { Timeline } from '../../../kernel/timeline/timeline.js';
import {
  census,
  floorOf,
  type Gauges,
  type Meter,
  SAMPLE_TICKS,
  type SoakPhase,
  watchPhase,
} from './growth.js';
import { liveBytes } from './heap-snapshot.js';
import type { SoakPlan } from './soak.js';

const ROLLBACK_TICKS = 8;
/** How far each restarted run plays. */
export const LAP_TICKS = 60;

const HEAP = 'JS heap (bytes)';

function garbageCollector(): () => void {
  setFlagsFromString('--expose-gc');
  // Pages that wait for the sweeper's thread count as full, and on a busy machine they wait long.
  setFlagsFromString('--no-concurrent-sweeping');
  return runInNewContext('gc');
}

async function readProcess(collect: () => void): Promise<Gauges> {
  // Buffers are given back a task after the collection that found them.
  for (let pass = 0; pass < 2; pass++) await nextTask(collect());
  const data = getHeapSpaceStatistics().filter((space) => !space.space_name.startsWith('code'));
  return {
    [HEAP]: data.reduce((sum, space) => sum + space.space_used_size, 0),
    'ArrayBuffers and Wasm memory (bytes)': process.memoryUsage().external,
  };
}

function readEngine(engine: Engine): Gauges {
  const { allocatedBytes, rapierBytes, columnBytes } = engine.report();
  return {
    ...(engine.game.physics && {
      "Rapier's allocator (bytes)": allocatedBytes,
      "Rapier's memory (bytes)": rapierBytes,
    }),
    "the core's columns (bytes)": columnBytes,
    'snapshots (bytes)': engine.memory().snapshotBytes,
    ...census(engine.census()),
  };
}

/** Runs the next ticks on the tape's inputs, which start over when they end. */
function play(timeline: Timeline, { log, ticks }: OpenTape, count: number): void {
  for (let { tick } = timeline, end = tick + count; tick < end; tick++) {
    const { inputs, actions } = log.at(tick % ticks);
    for (const player of new Set([...inputs.keys(), ...timeline.log.at(tick).inputs.keys()]))
      timeline.set(tick, player, inputs[player] ?? log.neutral);
    if (actions.length > 0) timeline.setActions(tick, actions);
    timeline.advanceTo(tick + 1);
    timeline.engine.observe();
    timeline.events.take();
  }
}

/** The tape grows by design, so it is dropped before each reading. */
function forgetTape({ log, hashes }: Timeline): void {
  log.restore({ ...log.save(), entries: [], packed: [] });
  hashes.restore([]);
}

export async function soakInNode(
  file: GameFile,
  tape: OpenTape,
  { minutes, rollbacks, restarts, progress }: SoakPlan,
): Promise<SoakPhase[]> {
  const begin = async () => startTimeline(await file.load(), tape.start);
  let timeline = await begin();
  const collect = garbageCollector();
  const meter: Meter = {
    async read() {
      forgetTape(timeline);
      return { ...readEngine(timeline.engine), ...(await readProcess(collect)) };
    },
    readHeapsExactly: async () => ({ [HEAP]: liveBytes(await text(getHeapSnapshot())) }),
  };
  const playAndSample = async (count: number) => {
    const samples: Gauges[] = [];
    for (let left = count; left > 0; left -= SAMPLE_TICKS) {
      play(timeline, tape, Math.min(left, SAMPLE_TICKS));
      samples.push(readEngine(timeline.engine));
    }
    return floorOf(samples);
  };
  const restart = async () => {
    timeline.engine.dispose();
    timeline = await begin();
  };
  try {
    // A restore would erase a leak in Rapier, so this phase has none.
    const ticks = Math.round(minutes * 60 * file.game.tickRate);
    const long = await watchPhase(
      { name: 'a long run', count: ticks, unit: 'ticks' },
      playAndSample,
      meter,
      progress,
    );

    await restart();
    const start = timeline.mark();
    const rollBack = async (count: number): Promise<undefined> => {
      for (let done = 0; done < count; done++) {
        const mark = timeline.mark();
        play(timeline, tape, ROLLBACK_TICKS);
        timeline.rewind(mark);
        timeline.engine.release(mark.snapshot);
        play(timeline, tape, 1);
        if (timeline.tick >= tape.ticks) timeline.rewind(start);
      }
      // Back across every growth since setup, so that each reading is of the same state.
      timeline.rewind(start);
    };
    const rolled = await watchPhase(
      { name: 'rollbacks', count: rollbacks, unit: 'rollbacks' },
      rollBack,
      meter,
      progress,
    );

    const lap = async (count: number): Promise<undefined> => {
      for (let done = 0; done < count; done++) await restart().then(() => play(timeline, tape, LAP_TICKS));
    };
    return [
      long,
      rolled,
      await watchPhase({ name: 'restarts', count: restarts, unit: 'restarts' }, lap, meter, progress),
    ];
  } finally {
    timeline.engine.dispose();
  }
}
