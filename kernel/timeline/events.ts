// Events across rollbacks: each is announced once, then confirmed or cancelled.
import type { EmittedEvent } from '../game/world-state.js';

export interface GameEvent<Data = unknown> {
  /** The same in every notice about one event. */
  readonly id: number;
  readonly type: string;
  readonly data: Data;
  readonly tick: number;
  /** With no prediction, an event's only notice is `confirmed`. */
  readonly status: 'predicted' | 'confirmed' | 'cancelled';
}

/** How far a resimulated event may move and still be the same event. */
const DRIFT_TICKS = 4;

/** Fractions are measurements, which a rollback may shift. Whole numbers and text say which event this is. */
function alike(a: unknown, b: unknown): boolean {
  if (typeof a === 'number' && typeof b === 'number')
    return a === b || !Number.isInteger(a) || !Number.isInteger(b);
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return a === b;
  const [left, right] = [Object.entries(a), Object.entries(b)];
  return (
    left.length === right.length &&
    left.every(([key, value], index) => right[index]?.[0] === key && alike(value, right[index][1]))
  );
}

export class EventLedger {
  #notices: GameEvent[] = [];
  /** Predicted, and part of the present branch. */
  #standing: GameEvent[] = [];
  /** Predicted, then rolled back, and not yet seen again. */
  #doubtful: GameEvent[] = [];
  #nextId = 1;

  record(tick: number, events: readonly EmittedEvent[], final: boolean): void {
    for (const { type, data } of events) {
      const earlier = this.#doubtful.findIndex(
        (old) => old.type === type && Math.abs(old.tick - tick) <= DRIFT_TICKS && alike(old.data, data),
      );
      const id = earlier < 0 ? this.#nextId++ : (this.#doubtful.splice(earlier, 1)[0] as GameEvent).id;
      const event: GameEvent = { id, type, data, tick, status: final ? 'confirmed' : 'predicted' };
      if (!final) this.#standing.push(event);
      if (final || earlier < 0) this.#notices.push(event);
    }
  }

  rollBack(tick: number): void {
    this.#doubtful.push(...this.#standing.filter((event) => event.tick >= tick));
    this.#standing = this.#standing.filter((event) => event.tick < tick);
  }

  /** Ticks before `confirmed` are final. An event is cancelled once it cannot come back. */
  settle(confirmed: number): void {
    const close = (events: GameEvent[], status: GameEvent['status'], before: number) => {
      for (const event of events) if (event.tick < before) this.#notices.push({ ...event, status });
      return events.filter((event) => event.tick >= before);
    };
    if (this.#standing.length > 0) this.#standing = close(this.#standing, 'confirmed', confirmed);
    if (this.#doubtful.length > 0)
      this.#doubtful = close(this.#doubtful, 'cancelled', confirmed - DRIFT_TICKS);
  }

  take(): GameEvent[] {
    return this.#notices.splice(0);
  }
}
