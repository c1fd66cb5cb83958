import { Pacer } from '../../kernel/timeline/pacer.js';

/** How far the shown moment trails the newest tick, on average: enough for frames to arrive unevenly. */
const TRAIL_TICKS = 0.75;
const SETTLE_SECONDS = 0.4;
/** Further behind than this, the picture jumps. */
const FAR_SECONDS = 0.15;

/** Online, the worker keeps time. The page's clock only follows its ticks, smoothly, and never pauses. */
export class Follower extends Pacer {
  #lastUs: number | undefined;

  override reset(tick: number): void {
    this.shown = tick;
  }

  override frame(timeUs: number, simulated: number): number {
    const seconds = Math.max(0, timeUs - (this.#lastUs ?? timeUs)) / 1e6;
    this.#lastUs = timeUs;
    const carried = this.shown + seconds * this.tickRate;
    const behind = simulated - TRAIL_TICKS - carried;
    const pull = behind > FAR_SECONDS * this.tickRate + 1 ? 1 : Math.min(1, seconds / SETTLE_SECONDS);
    this.shown = Math.max(this.shown, Math.min(carried + behind * pull, simulated + 1));
    return Infinity;
  }
}
