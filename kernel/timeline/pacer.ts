// Turns the page's clock into ticks. Time is whole microseconds, so that a boundary is not a matter of rounding.

/** Frame timestamps are coarsened to 100 µs. One that is this close to a boundary counts as past it. */
const TOLERANCE_US = 200;
/** After a stall, at most this much time is made up. The rest is dropped. */
export const MAX_CATCH_UP_SECONDS = 0.25;
/** One tick to wait for the tick's end, and one for the worker's reply. */
const USUAL_DELAY_TICKS = 2;
/** How much the shown time may stretch while the delay adapts. */
const MAX_SLEW = 0.02;

export const toMicroseconds = (milliseconds: number): number => Math.round(milliseconds * 1000);

export class Pacer {
  #speed = 1;
  #paused = false;
  #anchorUs: number | undefined;
  #anchorTicks = 0;
  #lastUs: number | undefined;
  #frameTicks = 1;
  #delayTicks = USUAL_DELAY_TICKS;
  /** The moment to draw, in ticks. It trails the clock by a steady delay, so that motion is in proportion to frame time. */
  shown = 0;
  droppedTicks = 0;

  constructor(readonly tickRate: number) {}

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
    this.shown = tick;
  }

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
    this.shown = Math.max(this.shown, this.#position(timeUs) - this.#delayTicks);
    return this.tickAt(timeUs);
  }

  /** A reply is drawn one frame later, so a very slow display needs a longer delay. */
  #adaptDelay(elapsed: number): void {
    if (elapsed === 0) return;
    this.#frameTicks += (elapsed - this.#frameTicks) / 32;
    const wanted = Math.max(USUAL_DELAY_TICKS, this.#frameTicks);
    const most = elapsed * MAX_SLEW;
    this.#delayTicks += Math.max(-most, Math.min(most, wanted - this.#delayTicks));
  }
}
