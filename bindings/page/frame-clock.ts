import { show, UsageError } from '../../kernel/data/errors.js';

const WINDOW_FRAMES = 20;
/** Seconds advance a thousand times too slowly. No slow motion that a page makes itself comes near this. */
const MAX_SLOWDOWN = 300;
const MIN_WINDOW_MS = 100;
/** A clock that is turned by hand may stand for long, but then takes steps of a frame. */
const MAX_STEP_MS = 1;

/** Refuses what is not a frame's timestamp. Given seconds, a run would sit at tick 0 with no sign of why. */
export class FrameClock {
  #lastMs = Number.NaN;
  #window = { frames: 0, movedMs: 0, realMs: 0 };

  check(nowMs: number): void {
    if (!Number.isFinite(nowMs))
      throw new UsageError(`frame needs the timestamp that requestAnimationFrame gives, got ${show(nowMs)}`);
    const stepMs = Math.abs(nowMs - this.#lastMs);
    this.#lastMs = nowMs;
    if (stepMs === 0) return;
    const window = this.#window;
    if (!(stepMs < MAX_STEP_MS) || window.frames === 0) {
      window.frames = Number(stepMs < MAX_STEP_MS);
      window.movedMs = 0;
      if (window.frames > 0) window.realMs = performance.now();
      return;
    }
    window.movedMs += stepMs;
    const realMs = performance.now() - window.realMs;
    if (++window.frames < WINDOW_FRAMES || realMs < MIN_WINDOW_MS) return;
    window.frames = 0;
    if (realMs > window.movedMs * MAX_SLOWDOWN)
      throw new UsageError(
        `frame got ${show(nowMs)}, which looks like seconds; it needs milliseconds, as in the timestamp that requestAnimationFrame gives`,
      );
  }
}
