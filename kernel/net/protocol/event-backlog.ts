// Events that are kept for a page that is hidden, or has lost its connection.
import type { GameEvent } from '../../timeline/events.js';

/** Counted for each type, so that a shower of sparks cannot push out the event that ends the round. */
const MAX_OF_A_TYPE = 1024;

export class EventBacklog {
  events: GameEvent[] = [];
  #thinAt = 2 * MAX_OF_A_TYPE;

  /** Once it has doubled, keeps only the newest of each type from `firstTick` on, and those with these ids. */
  thin(firstTick: number, ids?: ReadonlySet<number>): void {
    if (this.events.length < this.#thinAt) return;
    const counts = new Map<string, number>();
    const isKept = ({ id, type, tick }: GameEvent) => {
      const count = (counts.get(type) ?? 0) + 1;
      counts.set(type, count);
      return ids?.has(id) || (tick >= firstTick && count <= MAX_OF_A_TYPE);
    };
    this.events = this.events.reverse().filter(isKept).reverse();
    this.#thinAt = 2 * Math.max(MAX_OF_A_TYPE, this.events.length);
  }
}
