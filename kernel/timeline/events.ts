// Events across rollbacks: each is announced once, then confirmed or cancelled.
import { isObject } from '../data/errors.js';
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

interface PredictedEvent {
  /** As its latest run emitted it. */
  readonly event: GameEvent;
  /** The data that the page was given. */
  readonly announced: unknown;
}

type NumberTest = (a: number, b: number) => boolean;

const equal: NumberTest = (a, b) => a === b;
/** A number with a fraction is taken for a measurement, such as a speed, which each rollback may change a little. */
const similar: NumberTest = (a, b) => a === b || (!Number.isInteger(a) && !Number.isInteger(b));

function matches(a: unknown, b: unknown, test: NumberTest): boolean {
  if (typeof a === 'number' && typeof b === 'number') return test(a, b);
  if (!isObject(a) || !isObject(b)) return a === b;
  const left = Object.entries(a);
  const right = Object.entries(b);
  return (
    Array.isArray(a) === Array.isArray(b) &&
    left.length === right.length &&
    left.every(([key, value], index) => right[index]?.[0] === key && matches(value, right[index][1], test))
  );
}

/**
 * A prediction is confirmed only with the data that it was announced with. If only its fractions have shifted, it is
 * corrected once, when its tick is final, so that a bump does not sound again at every rollback.
 */
export class EventLedger {
  readonly #notices: GameEvent[] = [];
  /** Predicted, and part of the present branch. */
  #standing: PredictedEvent[] = [];
  /** Predicted, then rolled back, and not yet seen again. */
  #doubtful: PredictedEvent[] = [];
  #nextId = 1;

  record(tick: number, events: readonly EmittedEvent[], final: boolean): void {
    for (const emitted of events) {
      const { type, data } = emitted;
      const earlier = this.#reclaim(tick, emitted, equal) ?? this.#reclaim(tick, emitted, similar);
      const id = earlier?.event.id ?? this.#nextId++;
      const event: GameEvent = { id, type, data, tick, status: final ? 'confirmed' : 'predicted' };
      if (!final) this.#standing.push({ event, announced: earlier ? earlier.announced : data });
      if (final || !earlier) this.#notices.push(event);
    }
  }

  /** Takes the rolled-back prediction that this event repeats. */
  #reclaim(tick: number, { type, data }: EmittedEvent, test: NumberTest): PredictedEvent | undefined {
    const index = this.#doubtful.findIndex(
      ({ event, announced }) =>
        event.type === type && Math.abs(event.tick - tick) <= DRIFT_TICKS && matches(announced, data, test),
    );
    return index < 0 ? undefined : this.#doubtful.splice(index, 1)[0];
  }

  rollBack(tick: number): void {
    this.#doubtful = this.#doubtful.concat(this.#standing.filter(({ event }) => event.tick >= tick));
    this.#standing = this.#standing.filter(({ event }) => event.tick < tick);
  }

  /** Ticks before `confirmed` are final. An event is cancelled once it cannot come back. */
  settle(confirmed: number): void {
    if (this.#standing.length === 0 && this.#doubtful.length === 0) return;
    const close = (
      predictions: PredictedEvent[],
      before: number,
      end: (prediction: PredictedEvent) => void,
    ) => {
      for (const prediction of predictions) if (prediction.event.tick < before) end(prediction);
      return predictions.filter(({ event }) => event.tick >= before);
    };
    this.#standing = close(this.#standing, confirmed, (prediction) => this.#confirm(prediction));
    this.#doubtful = close(this.#doubtful, confirmed - DRIFT_TICKS, (prediction) => this.#cancel(prediction));
  }

  #confirm(prediction: PredictedEvent): void {
    let { event } = prediction;
    if (!matches(prediction.announced, event.data, equal)) {
      this.#cancel(prediction);
      event = { ...event, id: this.#nextId++ };
      this.#notices.push(event);
    }
    this.#notices.push({ ...event, status: 'confirmed' });
  }

  #cancel({ event, announced }: PredictedEvent): void {
    this.#notices.push({ ...event, data: announced, status: 'cancelled' });
  }

  take(): GameEvent[] {
    return this.#notices.splice(0);
  }
}
