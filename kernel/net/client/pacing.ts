// How far a client runs ahead of the confirmed ticks. A connection too slow for the prediction limit gets more input
// delay, which is smoother than stalling.
import type { Uplink } from './uplink.js';

/** Per tick: the input delay grows while at the prediction limit, and shrinks otherwise. */
const DELAY_RISE = 0.25;
const DELAY_FALL = 0.01;
/** After this much silence, it is an outage that holds the client back, and more delay would not help. */
const OUTAGE_MS = 100;

export class Pacing {
  /** The match's settings. */
  leastDelayTicks = 0;
  predictTicks = 0;
  /** The input delay in use. */
  delayTicks = 0;
  /** The moment, in ticks, that the simulation keeps up with: the match's clock less the input delay. */
  present = 0;
  /** The time spent at the prediction limit. */
  stalledTicks = 0;

  /** Returns the tick to run to, after `elapsed` ticks of local time. */
  advance({ clock, silentMs }: Uplink, confirmed: number, elapsed: number): number {
    const { position, roundTripMs, tickRate } = clock;
    this.present = confirmed;
    if (position === undefined) return confirmed;
    const limit = confirmed + this.predictTicks;
    const roundTripTicks = Math.min(tickRate, (roundTripMs * tickRate) / 1000);
    const least = Math.max(this.leastDelayTicks, roundTripTicks - this.predictTicks);
    const step = Math.min(elapsed, 2);
    if (position - this.delayTicks < limit) this.delayTicks -= DELAY_FALL * step;
    else {
      this.stalledTicks += elapsed;
      if (silentMs < OUTAGE_MS) this.delayTicks += DELAY_RISE * step;
    }
    this.delayTicks = Math.max(least, Math.min(this.delayTicks, least + tickRate / 4));
    this.present = Math.min(position - this.delayTicks, limit);
    return Math.min(Math.floor(this.present) + 1, limit);
  }
}
