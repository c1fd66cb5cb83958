// Local play, as a match with no round trip. The page's clock confirms ticks, and the predictor runs ahead of it on the
// inputs that are held. The page gets the poses of guessed ticks, and everything else once its tick is final.
import type { InputQueue, StampedChange } from '../input/input-queue.js';
import { type Capture, type ColumnName, type Cut, type Frames, Publisher } from './frames.js';
import { type Feed, Predictor } from './predictor.js';
import type { Timeline } from './timeline.js';

export class LocalPlay implements Feed {
  /** Ticks before this one come from a tape or from an earlier pass, not from the devices. */
  scriptedUntil = 0;
  readonly publisher: Publisher;
  #predictor: Predictor;
  #ready: Frames = { frames: [], poses: [] };
  /** The ticks that have run and are not final yet. */
  #held: Capture[] = [];
  /** The last tick whose frame has been published. */
  #published = 0;
  #horizon = 0;

  /** `queue` outlives a restart, because the keys are still held. */
  constructor(
    readonly timeline: Timeline,
    readonly queue: InputQueue,
    columns?: readonly ColumnName[],
    buffers?: readonly string[],
  ) {
    this.publisher = new Publisher(timeline.engine, columns, buffers);
    this.#predictor = new Predictor(timeline, this);
    this.#cut('start');
  }

  /** Makes the ticks before `target` final, and guesses from there to `horizon`. */
  advance(target: number, changes: readonly StampedChange[], horizon = target): void {
    const { timeline, queue } = this;
    const predictor = this.#predictor;
    queue.push(changes);
    for (let tick = predictor.confirmed; tick < target; tick++) this.#write(tick, queue);
    predictor.confirm(Math.max(predictor.confirmed, target));
    this.#horizon = Math.max(predictor.confirmed, horizon);
    try {
      this.guess([]);
    } catch (error) {
      predictor.confirm(timeline.tick);
      this.#horizon = timeline.tick;
      throw error;
    } finally {
      this.#release();
    }
  }

  /** Guesses again, with changes that the page will send for good in its next frame. */
  guess(changes: readonly StampedChange[]): void {
    const { confirmed } = this.#predictor;
    if (this.#horizon > confirmed) {
      const queue = this.queue.clone();
      queue.push(changes);
      for (let tick = confirmed; tick < this.#horizon; tick++) this.#write(tick, queue);
    }
    this.#predictor.advance(this.#horizon);
  }

  #write(tick: number, queue: InputQueue): void {
    const { timeline } = this;
    const { inputs, actions } = queue.take(tick);
    if (tick < this.scriptedUntil) return;
    const before = timeline.log.at(tick);
    // A player with no device here gets neutral input, not what a tape or a checkpoint left held.
    const live = new Map(inputs);
    for (const player of new Set([...before.inputs.keys(), ...live.keys()]))
      timeline.set(tick, player, live.get(player) ?? timeline.log.neutral);
    // Compared by value, because each message from the page brings its own copy of an action.
    if (JSON.stringify(actions) !== JSON.stringify(before.actions)) timeline.setActions(tick, actions);
  }

  ticked(): void {
    const events = this.timeline.events.take();
    if (this.timeline.tick > this.#published) this.#held.push(this.publisher.capture(events));
    this.#ready.poses.push(this.publisher.poses());
  }

  rewound(): void {
    this.timeline.events.take();
    this.#held = this.#held.filter(({ tick }) => tick <= this.timeline.tick);
    this.#ready.poses.push(this.publisher.poses('correction'));
  }

  #release(): void {
    const { confirmed } = this.#predictor;
    for (const capture of this.#held)
      if (capture.tick <= confirmed) this.#ready.frames.push(this.publisher.publish(capture));
    this.#held = this.#held.filter(({ tick }) => tick > confirmed);
    this.#published = confirmed;
  }

  /** The timeline at its last final tick, with no guess left in it. The next advance guesses again. */
  settled(): Timeline {
    const { timeline } = this;
    const { confirmed } = this.#predictor;
    const failed = timeline.engine.failure !== undefined;
    if (!failed) timeline.advanceTo(confirmed);
    // A failed tick stays in the log, so that the tape reproduces it.
    timeline.dropFuture(Math.max(failed ? confirmed + 1 : confirmed, this.scriptedUntil));
    return timeline;
  }

  /** `move` takes the timeline to another tick. */
  jump(move: (timeline: Timeline) => void): void {
    const timeline = this.settled();
    timeline.confirm(Infinity);
    try {
      move(timeline);
    } finally {
      timeline.events.take();
      this.#predictor = new Predictor(timeline, this);
      this.#horizon = this.#published = timeline.tick;
      this.#held = [];
    }
    this.queue.rebase();
    this.#cut('jump');
  }

  #cut(cut: Cut): void {
    const { timeline, publisher } = this;
    this.#ready.frames.push(publisher.publish(publisher.capture(timeline.events.take()), cut));
    this.#ready.poses.push(publisher.poses(cut));
  }

  take(): Frames {
    const ready = this.#ready;
    this.#ready = { frames: [], poses: [] };
    return ready;
  }
}
