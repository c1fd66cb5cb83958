import { show, UsageError } from '../../kernel/data/errors.js';

const WINDOW_FRAMES = 20;
/** Seconds advance a thousand times too slowly. No slow motion that a page makes itself comes near this. */
const MAX_SLOWDOWN = 300;
const MIN_WINDOW_MS = 100;
/** A test's clock may stand still for long, but each of its steps is larger than this. */
const MAX_STEP_MS = 1;

/** Refuses what is not a frame's timestamp. Given seconds, a run would sit at tick 0 with no sign of why. */
export class FrameClock {
  #lastMs = Number.NaN;
  /** The present streak of suspiciously small steps: how many, their sum, and when it began by the real clock. */
  #steps = 0;
  #movedMs = 0;
  #beganMs = 0;

  check(nowMs: number): void {
    if (!Number.isFinite(nowMs))
      throw new UsageError(`frame needs the timestamp that requestAnimationFrame gives, got ${show(nowMs)}`);
    const stepMs = Math.abs(nowMs - this.#lastMs);
    this.#lastMs = nowMs;
    if (stepMs === 0) return;
    this.#steps = stepMs < MAX_STEP_MS ? this.#steps + 1 : 0;
    this.#movedMs += stepMs;
    if (this.#steps === 1) {
      this.#movedMs = 0;
      this.#beganMs = performance.now();
    }
    if (this.#steps < WINDOW_FRAMES) return;
    const realMs = performance.now() - this.#beganMs;
    if (realMs < MIN_WINDOW_MS) return;
    this.#steps = 0;
    if (realMs > this.#movedMs * MAX_SLOWDOWN)
      throw new UsageError(
        `frame got ${show(nowMs)}, which looks like seconds; it needs milliseconds, as in the timestamp that requestAnimationFrame gives`,
      );
  }
}
