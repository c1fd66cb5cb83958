import { Pacer } from '../../kernel/timeline/pacer.js';

const SAMPLES = 8;
const SETTLE_SECONDS = 0.4;
/** Further behind than this, the picture jumps. */
const FAR_SECONDS = 0.15;

/** Online, the worker keeps time. The page's clock only follows it, smoothly, and never pauses. */
export class Follower extends Pacer {
  #lastUs: number | undefined;
  /** For each recent frame: the moment that the worker gave, less the page's time when it asked, in ticks. */
  readonly #offsets: number[] = [];

  override reset(tick: number): void {
    this.shown = this.present = tick;
  }

  override sync(askedMs: number, present: number): void {
    if (this.#offsets.push(present - (askedMs * this.tickRate) / 1000) > SAMPLES) this.#offsets.shift();
  }

  override frame(timeUs: number, simulated: number): number {
    const seconds = Math.max(0, timeUs - (this.#lastUs ?? timeUs)) / 1e6;
    this.#lastUs = timeUs;
    const carried = this.shown + seconds * this.tickRate;
    // A busy worker answers late, with a later moment, so the least offset is the most accurate.
    const wanted = (timeUs * this.tickRate) / 1e6 + Math.min(...this.#offsets);
    const behind = Math.max(simulated - 2, Math.min(wanted, simulated + 1)) - carried;
    const pull = behind > FAR_SECONDS * this.tickRate + 1 ? 1 : Math.min(1, seconds / SETTLE_SECONDS);
    this.reset(Math.max(this.shown, Math.min(carried + behind * pull, simulated + 2)));
    return Infinity;
  }
}
