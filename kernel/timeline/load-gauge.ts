/** Shares of a tick's time. A correction reruns up to three ticks, and they must fit in the time of one. */
const HEAVY_SHARE = 1 / 4;
const LIGHT_SHARE = 1 / 6;
/** The strain that makes a game heavy: eight slow replies, or three very slow ones. A cold first tick is not enough. */
const PATIENCE = 8;
const MAX_STRAIN_PER_REPLY = 3;
const FIRST_RETRY = 120;

/** Judges whether a game's ticks are too slow to rerun in time. */
export class LoadGauge {
  heavy = false;
  #strain = 0;
  /** How many quick replies end a heavy spell. It doubles each time: a heavy game guesses nothing and saves no snapshots, so it seems lighter than it is. */
  #retry = FIRST_RETRY;

  /** `share` is the part of a tick's time that running it took. */
  note(share: number): void {
    const excess = share / (this.heavy ? LIGHT_SHARE : HEAVY_SHARE);
    const change = excess > 1 ? Math.min(excess * excess, MAX_STRAIN_PER_REPLY) : -1;
    this.#strain = Math.max(0, Math.min(this.#retry, this.#strain + change));
    if (!this.heavy && this.#strain >= PATIENCE) {
      this.heavy = true;
      this.#strain = this.#retry;
    } else if (this.heavy && this.#strain === 0) {
      this.heavy = false;
      this.#retry *= 2;
    }
  }
}
