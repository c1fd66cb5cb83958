import { ProtocolError } from './link.js';

/** A token bucket: a steady rate, and a burst for what a stalled connection delivers at once. */
export class Allowance {
  #left: number;
  #atMs = 0;

  constructor(
    readonly what: string,
    readonly perSecond: number,
    readonly burst: number,
  ) {
    this.#left = burst;
  }

  allows(nowMs: number, amount = 1): boolean {
    this.#left = Math.min(this.burst, this.#left + ((nowMs - this.#atMs) * this.perSecond) / 1000);
    this.#atMs = nowMs;
    if (amount > this.#left) return false;
    this.#left -= amount;
    return true;
  }

  spend(nowMs: number, amount = 1): void {
    if (!this.allows(nowMs, amount))
      throw new ProtocolError(`more than ${this.perSecond} ${this.what} a second`);
  }
}
