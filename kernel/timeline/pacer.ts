// Turns the page's clock into ticks. Time is whole microseconds, so that a boundary is not a matter of rounding.
import { LoadGauge } from './load-gauge.js';

/** Frame timestamps are coarsened to 100 µs. One that is this close to a boundary counts as past it. */
const TOLERANCE_US = 200;
/** After a stall, at most this much time is made up. The rest is dropped. */
export const MAX_CATCH_UP_SECONDS = 0.25;
/** One tick to wait for the tick's end, and one for the worker's reply. */
const USUAL_DELAY_TICKS = 2;
/** How much the shown time may stretch while the delay adapts. */
const MAX_SLEW = 0.02;
/** The same, when poses fall back to trailing. At half speed, the guesses already made last until they have. */
const RETREAT_SLEW = 0.5;
/** With longer frames than this, a guess would run too far ahead to be worth it. */
const MAX_GUESSED_FRAME_TICKS = 4;
/** The next frame may come this much later than the last ones did, and still find its poses. */
const FRAME_MARGIN = 1.25;

export const toMicroseconds = (milliseconds: number): number => Math.round(milliseconds * 1000);

export class Pacer {
  #speed = 1;
  #paused = false;
  #anchorUs: number | undefined;
  #anchorTicks = 0;
  #lastUs: number | undefined;
  #frameTicks = 1;
  #delayTicks: number;
  #poseDelayTicks: number;
  readonly #load = new LoadGauge();
  /** The moment of the final ticks on screen. It trails the clock by a steady delay, so that it keeps pace with frame time. */
  shown = 0;
  /** The moment of the poses on screen: the clock itself, unless the game is too heavy or `fixedDelay` says otherwise. */
  present = 0;
  /** The tick whose poses the next frame will need, or 0 if it needs no guess. */
  horizon = 0;
  droppedTicks = 0;

  constructor(
    readonly tickRate: number,
    readonly fixedDelay?: number,
  ) {
    this.#poseDelayTicks = fixedDelay ?? 0;
    this.#delayTicks = Math.max(USUAL_DELAY_TICKS, this.#poseDelayTicks);
  }

  /** By how many ticks the poses trail the clock. */
  get delayTicks(): number {
    return this.#poseDelayTicks;
  }

  get paused(): boolean {
    return this.#paused;
  }

  get speed(): number {
    return this.#speed;
  }

  set speed(speed: number) {
    if (this.#lastUs !== undefined) this.#anchor(this.#lastUs, this.#position(this.#lastUs));
    this.#speed = speed;
  }

  #anchor(timeUs: number | undefined, ticks: number): void {
    this.#anchorUs = timeUs;
    this.#anchorTicks = ticks;
  }

  #position(timeUs: number): number {
    if (this.#paused || this.#anchorUs === undefined) return this.#anchorTicks;
    return this.#anchorTicks + ((timeUs - this.#anchorUs) * this.tickRate * this.#speed) / 1e6;
  }

  /** The tick that a moment falls in, which is also how many ticks have ended by then. */
  tickAt(timeUs: number): number {
    return Math.floor(this.#position(timeUs + TOLERANCE_US));
  }

  /** The clock stands at `tick`, and if not paused goes on from the next frame. */
  reset(tick: number, paused = this.#paused): void {
    this.#paused = paused;
    this.#lastUs = undefined;
    this.#anchor(undefined, tick);
    this.shown = this.present = tick;
    this.horizon = 0;
  }

  /** The worker has taken this long for each step. */
  noteStep(stepMs: number): void {
    if (!this.#paused) this.#load.note((stepMs * this.tickRate * this.#speed) / 1000);
  }

  /** For a pacer that follows another clock, which gave `present` when asked at `askedMs`. */
  sync?(askedMs: number, present: number): void;

  /** Returns the tick to advance to. `simulated` is the last one that has arrived. */
  frame(timeUs: number, simulated: number): number {
    if (this.#paused) return this.#anchorTicks;
    this.#anchorUs ??= timeUs;
    const elapsed = Math.max(0, this.#position(timeUs) - this.#position(this.#lastUs ?? timeUs));
    this.#lastUs = timeUs;
    const most = simulated + 1 + Math.ceil(MAX_CATCH_UP_SECONDS * this.tickRate * this.#speed);
    if (this.#position(timeUs) > most) {
      this.droppedTicks += this.#position(timeUs) - most;
      this.#anchor(timeUs, most);
    } else this.#adaptDelay(elapsed);
    const position = this.#position(timeUs);
    this.shown = Math.max(this.shown, position - this.#delayTicks);
    this.present = Math.max(this.present, position - this.#poseDelayTicks);
    const frameTicks = Math.min(MAX_GUESSED_FRAME_TICKS, Math.max(elapsed, this.#frameTicks));
    if (!this.#trails && this.#poseDelayTicks < this.#delayTicks)
      this.horizon = Math.max(
        this.horizon,
        Math.ceil(position + frameTicks * FRAME_MARGIN - this.#poseDelayTicks),
      );
    return this.tickAt(timeUs);
  }

  get #trails(): boolean {
    if (this.fixedDelay !== undefined) return this.fixedDelay >= USUAL_DELAY_TICKS;
    return this.#load.heavy || this.#frameTicks > MAX_GUESSED_FRAME_TICKS;
  }

  /** A reply is drawn one frame later, so a very slow display needs a longer delay. */
  #adaptDelay(elapsed: number): void {
    if (elapsed === 0) return;
    this.#frameTicks += (elapsed - this.#frameTicks) / 32;
    const { fixedDelay } = this;
    const wanted = Math.max(USUAL_DELAY_TICKS, fixedDelay ?? 0, this.#frameTicks);
    this.#delayTicks = approach(this.#delayTicks, wanted, elapsed * MAX_SLEW);
    this.#poseDelayTicks = this.#trails
      ? approach(this.#poseDelayTicks, this.#delayTicks, elapsed * RETREAT_SLEW)
      : approach(this.#poseDelayTicks, fixedDelay ?? 0, elapsed * MAX_SLEW);
  }
}

function approach(value: number, wanted: number, most: number): number {
  return Math.max(value - most, Math.min(value + most, wanted));
}
