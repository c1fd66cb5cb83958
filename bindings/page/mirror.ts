// The page's copy of the game: the entities of the tick on screen, and their poses, which may be a guess further on.
import type { StateValue } from 'xstate';
import type { GameDescription } from '../../kernel/game/game.js';
import type { GameEvent } from '../../kernel/timeline/events.js';
import type { ColumnName, Frame, Frames } from '../../kernel/timeline/frames.js';
import type { EntityAppearance } from '../../kernel/world/entities.js';
import type { BufferView } from './buffer-view.js';
import { EntityView } from './entity-view.js';
import { safely } from './listeners.js';
import { extrapolated, PoseTrack } from './pose-track.js';
import { PosePairs } from './poses.js';

interface MirrorListener {
  /** The three.js object that it draws into, if any. */
  readonly scene?: unknown;
  added?(view: EntityView): void;
  removed?(view: EntityView): void;
  /** A tick has come on screen. */
  ticked?(observed: unknown, events: readonly GameEvent[]): void;
  /** Poses are ready to be read. */
  drawn?(): void;
}

interface MirroredColumn {
  readonly type?: string;
  previous: Float64Array;
  current: Float64Array;
}

export class Mirror {
  readonly poses: PosePairs;
  /** For columns: 0 at the previous tick's values and 1 at the current ones. */
  columnAlpha = 1;
  /** The tick on screen. */
  tick = 0;
  observed: unknown;
  readonly views: (EntityView | undefined)[] = [];
  /** By slot. Slot 0 is the game's own. */
  readonly charts: ({ value: StateValue; sinceTick: number } | undefined)[] = [];
  readonly columns = new Map<string, MirroredColumn>();
  readonly listeners = new Set<MirrorListener>();
  /** Buffers to hand back to the worker. */
  readonly spares: ArrayBuffer[] = [];
  readonly #waiting: Frame[] = [];
  readonly #track: PoseTrack;
  /** The moment on screen, in ticks. */
  time = 0;

  constructor(
    readonly game: GameDescription,
    columns: readonly ColumnName[],
    /** In the order chosen. */
    readonly buffers: readonly BufferView[] = [],
  ) {
    const slots = game.maxEntities + 1;
    this.poses = new PosePairs(slots);
    this.#track = new PoseTrack(this.poses, this.spares);
    for (const [component, field] of columns) {
      this.columns.set(`${component}.${field}`, {
        type: game.components[component]?.[field],
        previous: new Float64Array(slots),
        current: new Float64Array(slots),
      });
    }
  }

  /** 0 at the previous pose and 1 at the current one. */
  get alpha(): number {
    return this.#track.alpha;
  }

  /** Returns a function that removes the listener. */
  listen(listener: MirrorListener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  receive({ frames = [], poses = [] }: Partial<Frames>): void {
    this.#waiting.push(...frames);
    this.#track.receive(poses);
  }

  /** Brings the moment `time` on screen, with the poses of `poseTime`. `Infinity` is the newest tick, exactly. */
  show(time: number, poseTime = time): void {
    this.poses.beginDrawing();
    this.#track.show(poseTime);
    this.#track.cover(this.views, this.tick);
    for (let next = this.#waiting[0]; next && next.tick - 1 < time; next = this.#waiting[0])
      this.#apply(this.#waiting.shift() as Frame);
    this.time = time === Infinity ? this.tick : extrapolated(time, this.tick);
    this.columnAlpha = Math.min(1, this.time - this.tick + 1);
    for (const listener of this.listeners) listener.drawn?.();
  }

  #applyColumns({ buffer, slots, cut }: Frame): void {
    let at = 0;
    for (const column of this.columns.values()) {
      const values = new Float64Array(buffer, at, slots);
      [column.previous, column.current] = [column.current, column.previous];
      column.current.set(values);
      if (cut) column.previous.set(values);
      at += slots * 8;
    }
  }

  #replace(slot: number, appearance?: EntityAppearance): void {
    const old = this.views[slot];
    // A resimulated spawn arrives as a new description of the same thing.
    if (old && appearance && old.looksLike(appearance)) return;
    this.views[slot] = undefined;
    if (old) for (const listener of this.listeners) listener.removed?.(old);
    this.#track.uncover(slot);
    if (!appearance) return;
    if (old?.entity !== appearance.entity || old.kind !== appearance.kind)
      for (const { previous, current } of this.columns.values()) previous[slot] = current[slot] as number;
    const view = new EntityView(this, appearance);
    this.views[slot] = view;
    this.#track.coverOne(view.entity);
    this.poses.touch(slot);
    for (const listener of this.listeners) listener.added?.(view);
  }

  #apply(frame: Frame): void {
    if (frame.cut === 'start') {
      for (let slot = 0; slot < this.views.length; slot++) this.#replace(slot);
      this.charts.length = 0;
    }
    this.tick = frame.tick;
    this.observed = frame.observed;
    this.#applyColumns(frame);
    this.buffers.forEach((view, index) => view.apply(frame.buffers[index], frame.cut === 'start'));
    this.spares.push(frame.buffer);
    for (const [slot, value] of frame.charts)
      this.charts[slot] = value === undefined ? undefined : { value, sinceTick: frame.tick };
    for (const [slot, appearance] of frame.appearances) this.#replace(slot, appearance);
    for (const view of this.buffers) view.announce(safely);
    for (const listener of this.listeners) listener.ticked?.(frame.observed, frame.events);
  }
}
