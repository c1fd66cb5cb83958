import type { Build } from '../data/build-info.js';
import { ByteQueue } from '../data/bytes.js';
import type { Timeline } from '../timeline/timeline.js';
import { writeEnd, writeHead, writeTicks } from './compact/write.js';
import { recordTape } from './write.js';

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
    const { log, tick, engine } = timeline;
    // A tick that failed is included, so that the tape reproduces the failure.
    const ticks = engine.failure ? tick + 1 : tick;
    const out = new ByteQueue();
    if (ticks === 0) return out.view();
    if (this.#takenTicks === 0)
      writeHead(out, { ...recordTape(timeline, build, 0), build }, engine.game.input);
    writeTicks(out, log, this.#takenTicks, ticks, timeline.hashesBetween(this.#takenTicks, ticks));
    this.#takenTicks = ticks;
    if (last) writeEnd(out);
    return out.view();
  }
}
