// One stream of event notices from a client's timelines, which are replaced at each reconnection and recovery.
import type { GameEvent } from '../../timeline/events.js';
import type { Timeline } from '../../timeline/timeline.js';

export class EventStream {
  #timeline?: Timeline;
  /** Ids start again with each timeline, so they are shifted past all earlier ones. */
  #firstId = 0;
  #lastId = 0;

  /** What is new in the present timeline, after the last notices of the one that it replaced. */
  take(timeline: Timeline | undefined): GameEvent[] {
    const events = (this.#timeline?.events.take() ?? []).map((event) => ({
      ...event,
      id: event.id + this.#firstId,
    }));
    for (const { id } of events) this.#lastId = Math.max(this.#lastId, id);
    if (timeline === this.#timeline) return events;
    this.#timeline = timeline;
    this.#firstId = this.#lastId;
    return events.concat(this.take(timeline));
  }
}
