// Turns a client's ticks and corrections into frames for a page, which may be hidden and not take them for hours.
import { type ColumnName, type Cut, type Frames, type PoseFrame, Publisher } from '../../timeline/frames.js';
import type { Feed } from '../../timeline/predictor.js';
import type { Timeline } from '../../timeline/timeline.js';
import { EventBacklog } from '../protocol/event-backlog.js';
import { EventStream } from './event-stream.js';
import { FarPoses } from './far-poses.js';
import { Smoother } from './smoother.js';

/** With this much waiting, the page is not drawing. It gets one frame for all the rest. */
const MAX_WAITING_SECONDS = 0.5;

interface Source {
  readonly timeline: Timeline;
  readonly publisher: Publisher;
  readonly smoother: Smoother;
  /** With culling, far entities are not drawn where the engine has them. */
  readonly far: FarPoses | undefined;
}

export class FrameFeed implements Feed {
  #source?: Source;
  #ready: Frames = { frames: [], poses: [] };
  /** The tick of the last frame. A tick that runs again sends only its poses. */
  #published = 0;
  readonly #backlog = new EventBacklog();
  /** Predictions that the page has been told of. It must hear how each one ends. */
  readonly #told = new Set<number>();
  readonly #events = new EventStream();
  /** Set while frames are being skipped. */
  #cut?: Cut;

  constructor(
    readonly columns: readonly ColumnName[],
    readonly buffers: readonly string[] = [],
  ) {}

  /** Begins a timeline: the first, or one from a checkpoint after a reconnection or a desync. */
  open(timeline: Timeline): void {
    const { engine } = timeline;
    this.#source = {
      timeline,
      publisher: new Publisher(engine, this.columns, this.buffers),
      smoother: new Smoother(engine),
      far: timeline.culler && new FarPoses(timeline.culler),
    };
    this.#cut = 'start';
  }

  /** The present tick has been run again, with other inputs in its past. */
  corrected(): void {
    if (!this.#cut) this.#asDrawn(() => this.#source?.smoother.corrected());
  }

  #asDrawn<T>(read: () => T): T {
    const far = this.#source?.far;
    return far ? far.lend(read, this.#cut !== undefined) : read();
  }

  rewound(): void {
    if (!this.#cut) this.#publishPoses('correction');
  }

  ticked(): void {
    const { timeline } = this.#source ?? {};
    if (!timeline) return;
    if (this.#ready.poses.length >= MAX_WAITING_SECONDS * timeline.engine.game.tickRate) this.#cut ??= 'jump';
    this.#collect(timeline);
    if (this.#cut) return;
    if (timeline.tick > this.#published) this.#publish();
    else this.#publishPoses();
  }

  close(): void {
    if (this.#source) this.#collect(this.#source.timeline);
    this.#source = undefined;
  }

  #collect(timeline: Timeline): void {
    for (const event of this.#events.take(timeline)) this.#backlog.events.push(event);
    if (this.#cut) this.#backlog.thin(0, this.#told);
  }

  #publishPoses(cut?: PoseFrame['cut']): void {
    if (!this.#source) return;
    const { smoother, publisher } = this.#source;
    this.#ready.poses.push(smoother.apply(this.#asDrawn(() => publisher.poses(cut))));
  }

  #publish(): void {
    if (!this.#source) return;
    const { publisher } = this.#source;
    const frame = publisher.publish(publisher.capture(this.#backlog.events), this.#cut);
    this.#backlog.events = [];
    for (const { id, status } of frame.events)
      status === 'predicted' ? this.#told.add(id) : this.#told.delete(id);
    this.#ready.frames.push(frame);
    this.#publishPoses(this.#cut);
    this.#published = frame.tick;
    this.#cut = undefined;
  }

  take(spares: readonly ArrayBuffer[] = []): Frames {
    this.#source?.publisher.recycle(spares);
    if (this.#cut && !this.#source?.timeline.engine.failure) this.#publish();
    const ready = this.#ready;
    this.#ready = { frames: [], poses: [] };
    return ready;
  }
}
