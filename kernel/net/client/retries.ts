// When a client gives a connection up, and when it tries another. While its seat is held, it tries often.
import { AFTER_GRACE_MS, type Ending, RECONNECT_MS } from '../protocol/wire.js';

/** Long enough for a server to open a room, or to run a hook. */
const SILENCE_MS = 6000;
/** On top of the round trips that a socket takes to open. */
const QUICK_ATTEMPT_MS = 1000;
const WAIT_STEP_MS = 250;
const LONGEST_WAIT_MS = 4000;
const FIRST_ATTEMPTS = 4;

export class Retries {
  /** The server's grace time, once it has said. */
  graceMs = 0;
  /** Since the server was last heard, on any connection. */
  #outageMs = 0;
  #attempts = 0;
  #sinceAttemptMs = 0;
  #unanswered = false;
  #roundTripMs = 0;

  advance(passedMs: number, roundTripMs: number): void {
    this.#outageMs += passedMs;
    this.#sinceAttemptMs += passedMs;
    if (roundTripMs > 0) this.#roundTripMs = roundTripMs;
  }

  heard(): void {
    this.#outageMs = 0;
    this.#unanswered = false;
  }

  /** An attempt has got as far as the match's state. */
  connected(): void {
    this.#attempts = 0;
  }

  get #isSeatHeld(): boolean {
    return this.#outageMs < this.graceMs + RECONNECT_MS;
  }

  /** How long a connection may be silent. A reliable one may be stuck in its own back-off after a cut. */
  patienceMs(reliable: boolean): number {
    if (!this.#isSeatHeld || !reliable) return SILENCE_MS;
    const quickMs = QUICK_ATTEMPT_MS + 4 * this.#roundTripMs;
    return Math.min(SILENCE_MS, this.#unanswered ? quickMs : Math.max(quickMs, this.graceMs / 2));
  }

  /** Whether to connect again now. The wait counts from the last attempt's start. */
  isDue(): boolean {
    const longestMs = this.#isSeatHeld ? Math.max(WAIT_STEP_MS, this.graceMs / 40) : Infinity;
    if (this.#sinceAttemptMs < Math.min(this.#attempts * WAIT_STEP_MS, longestMs, LONGEST_WAIT_MS))
      return false;
    this.#attempts++;
    this.#sinceAttemptMs = 0;
    this.#unanswered = true;
    return true;
  }

  /** Set once it is no use trying. */
  ending(hasPlayed: boolean): Ending | undefined {
    if (!hasPlayed && this.#attempts >= FIRST_ATTEMPTS)
      return { cause: 'lost', reason: 'the server did not answer, or refused this page' };
    if (hasPlayed && this.#outageMs > this.graceMs + AFTER_GRACE_MS)
      return { cause: 'lost', reason: 'the connection to the match was lost' };
    return undefined;
  }
}
