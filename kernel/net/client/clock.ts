// A client's clock. It runs just far enough ahead of the server's for an input to arrive before its tick is confirmed.

const SAMPLES = 24;
/** The share of recent packets that would have been in time, before the margin. */
const QUANTILE = 0.9;
const MARGIN_TICKS = 0.5;
/** A packet this much slower than the fastest sat out a stall, which says nothing about the next one. */
const MAX_SPREAD_SECONDS = 0.15;
/** A small error is worked off by running at most this much faster or slower. */
const MAX_SLEW = 0.04;
const SETTLE_SECONDS = 0.5;
/** Further behind than this, the clock jumps. Further ahead, it runs at half speed. It never goes back. */
const FAR_SECONDS = 0.2;

/** Returns the recent samples, sorted. */
function remember(samples: number[], sample: number): number[] {
  if (samples.push(sample) > SAMPLES) samples.shift();
  return samples.toSorted((a, b) => a - b);
}

export class SyncedClock {
  /** Ticks before this moment are due to be sent. Undefined until the server has answered. */
  position: number | undefined;
  /** The median of the recent samples. */
  roundTripMs = 0;
  readonly #roundTripsMs: number[] = [];
  /** For each recent ping: the server's tick on its arrival, less the local time of its sending, in ticks. */
  readonly #offsets: number[] = [];
  #offset = 0;
  #lastMs = 0;

  constructor(readonly tickRate: number) {}

  #ticks(ms: number): number {
    return (ms * this.tickRate) / 1000;
  }

  /** A sample does not depend on this clock's own corrections, so they cannot feed back and oscillate. */
  sample(sentMs: number, serverTicks: number, nowMs: number): void {
    const trips = remember(this.#roundTripsMs, nowMs - sentMs);
    this.roundTripMs = trips[(trips.length - 1) >> 1] as number;
    const sorted = remember(this.#offsets, serverTicks - this.#ticks(sentMs));
    const usual = sorted[Math.floor((sorted.length - 1) * QUANTILE)] as number;
    this.#offset = Math.min(usual, (sorted[0] as number) + MAX_SPREAD_SECONDS * this.tickRate) + MARGIN_TICKS;
  }

  /** Returns the ticks of local time that have passed. */
  advance(nowMs: number): number {
    const elapsed = this.#ticks(nowMs - this.#lastMs);
    this.#lastMs = nowMs;
    if (this.#offsets.length === 0) return elapsed;
    const wanted = this.#ticks(nowMs) + this.#offset;
    const behind = (wanted - ((this.position ?? -Infinity) + elapsed)) / this.tickRate;
    const slew =
      behind < -FAR_SECONDS ? -0.5 : Math.max(-MAX_SLEW, Math.min(MAX_SLEW, behind / SETTLE_SECONDS));
    this.position = behind > FAR_SECONDS ? wanted : (this.position as number) + elapsed * (1 + slew);
    return elapsed;
  }
}
