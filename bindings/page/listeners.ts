import type { GameEvent } from '../../kernel/timeline/events.js';

/** It may return a function, which is called if a rollback cancels the event. */
export type EventHandler<Data = unknown> = (data: Data, event: GameEvent<Data>) => unknown;

interface Subscription {
  readonly type: string;
  readonly handler: EventHandler<never>;
  readonly confirmedOnly: boolean;
}

/** One listener's failure must not keep the frame from the others. */
export function safely<Args extends unknown[], Result>(
  listener: (...args: Args) => Result,
  ...args: Args
): Result | undefined {
  try {
    return listener(...args);
  } catch (error) {
    reportError(error);
    return undefined;
  }
}

/** Hands each event to each handler once, however often it is resimulated. */
export class EventListeners {
  readonly #subscriptions = new Set<Subscription>();
  /** By the id of each event that is still only predicted. */
  readonly #undos = new Map<number, (() => void)[]>();

  add(subscription: Subscription): () => void {
    this.#subscriptions.add(subscription);
    return () => this.#subscriptions.delete(subscription);
  }

  dispatch(event: GameEvent): void {
    const { id, status } = event;
    const predicted = this.#undos.get(id);
    this.#undos.delete(id);
    if (status === 'cancelled') {
      for (const undo of predicted ?? []) safely(undo);
      return;
    }
    const undos: (() => void)[] = [];
    if (status === 'predicted') this.#undos.set(id, undos);
    for (const { type, handler, confirmedOnly } of this.#subscriptions) {
      if ((type !== event.type && type !== '*') || (confirmedOnly ? status !== 'confirmed' : predicted))
        continue;
      const undo = safely(handler as EventHandler, event.data, event);
      if (typeof undo === 'function') undos.push(undo as () => void);
    }
  }
}
