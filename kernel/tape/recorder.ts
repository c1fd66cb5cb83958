import type { Build } from '../data/build-info.js';
import { ByteQueue } from '../data/bytes.js';
import type { Timeline } from '../timeline/timeline.js';
import { writeCompactTape, writeEnd, writeHead, writeTicks } from './compact/write.js';
import { recordTape } from './write.js';

/** The fields of a timeline's tape that do not grow with it. */
const headOf = (timeline: Timeline, build: Build) => ({ ...recordTape(timeline, build, 0), build });

/** A tick that failed is included, so that the tape reproduces the failure. */
const ticksOf = ({ tick, engine }: Timeline) => (engine.failure ? tick + 1 : tick);

/** A whole timeline at once, as a compact tape. */
export function recordCompactTape(timeline: Timeline, build: Build, ticks = ticksOf(timeline)): Uint8Array {
  const { log, engine } = timeline;
  const hashes = timeline.hashesBetween(0, ticks);
  return writeCompactTape({ head: headOf(timeline, build), ticks, log, hashes }, engine.game.input);
}

/** Gives a timeline that never goes back as a compact tape, a piece at a time. */
export class TapeRecorder {
  #takenTicks = 0;

  constructor(
    readonly timeline: Timeline,
    readonly build: Build,
  ) {}

  /** The bytes to append for the ticks since the last call. There are none before the first tick. */
  take(last: boolean): Uint8Array {
    const { timeline, build } = this;
    const { log, engine } = timeline;
    const ticks = ticksOf(timeline);
    const out = new ByteQueue();
    if (ticks === 0) return out.view();
    if (this.#takenTicks === 0) writeHead(out, headOf(timeline, build), engine.game.input);
    writeTicks(out, log, this.#takenTicks, ticks, timeline.hashesBetween(this.#takenTicks, ticks));
    this.#takenTicks = ticks;
    if (last) writeEnd(out);
    return out.view();
  }
}
