// The page's copy of the two ticks that it draws between.
import type { StateValue } from 'xstate';
import type { EntityLook } from '../../kernel/entities.js';
import type { GameEvent } from '../../kernel/events.js';
import { type ColumnName, type Frame, POSE_WORDS } from '../../kernel/frames.js';
import type { GameDescription } from '../../kernel/game.js';
import { SLOT_MASK } from '../../kernel/limits.js';
import { EntityView } from './entity-view.js';

/** When a reply is late, motion carries on for this long before it waits. */
const MAX_EXTRAPOLATION_TICKS = 3;

export interface MirrorListener {
  added?(view: EntityView): void;
  removed?(view: EntityView): void;
  /** A tick has come on screen. */
  ticked?(observed: unknown, events: readonly GameEvent[]): void;
  /** Poses are ready to be read. */
  drawn?(): void;
}

interface MirroredColumn {
  readonly smooth: boolean;
  previous: Float64Array;
  current: Float64Array;
}

export class Mirror {
  /** Poses by slot, laid out as in a frame. */
  readonly previous: Float32Array;
  readonly current: Float32Array;
  /** A slot holds `drawing` if its pose differs from the one last drawn. */
  readonly changedIn: Uint32Array;
  drawing = 0;
  /** 0 at `previous` and 1 at `current`. */
  alpha = 1;
  /** The tick of `current`. */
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
  readonly #moving: Int32Array;
  #movingCount = 0;

  constructor(
    readonly game: GameDescription,
    columns: readonly ColumnName[],
  ) {
    const slots = game.maxEntities + 1;
    this.previous = new Float32Array(slots * POSE_WORDS);
    this.current = new Float32Array(slots * POSE_WORDS);
    this.changedIn = new Uint32Array(slots);
    this.#moving = new Int32Array(slots + 128);
    for (const [component, field] of columns) {
      const smooth = game.components[component]?.[field]?.startsWith('f') ?? false;
      this.columns.set(`${component}.${field}`, { smooth, previous: new Float64Array(slots), current: new Float64Array(slots) });
    }
  }

  /** The moment on screen, in ticks. */
  get time(): number {
    return this.tick - 1 + this.alpha;
  }

  receive(frames: readonly Frame[]): void {
    this.#waiting.push(...frames);
  }

  /** Brings the moment `time` on screen. With `Infinity`, that is the newest tick, exactly. */
  show(time: number): void {
    this.drawing++;
    const shownBefore = this.#movingCount;
    for (let index = 0; index < shownBefore; index++) this.changedIn[this.#moving[index] as number] = this.drawing;
    for (let next = this.#waiting[0]; next && next.tick - 1 < time; next = this.#waiting[0]) this.#apply(this.#waiting.shift() as Frame);
    this.alpha = time === Infinity ? 1 : Math.max(0, Math.min(time - this.tick + 1, 1 + MAX_EXTRAPOLATION_TICKS));
    for (const listener of this.listeners) listener.drawn?.();
  }

  #settle(slot: number): void {
    const { previous, current } = this;
    for (let at = slot * POSE_WORDS, end = at + POSE_WORDS; at < end; at++) previous[at] = current[at] as number;
    this.changedIn[slot] = this.drawing;
  }

  #applyPoses({ buffer, poses, cut }: Frame): void {
    const { current, changedIn, drawing } = this;
    const moving = this.#moving;
    for (let index = 0; index < this.#movingCount; index++) this.#settle(moving[index] as number);
    const floats = new Float32Array(buffer, 0, poses * POSE_WORDS);
    const words = new Int32Array(buffer, 0, poses * POSE_WORDS);
    let count = 0;
    for (let from = 0; from < floats.length; from += POSE_WORDS) {
      const tag = words[from + 3] as number;
      const slot = tag & SLOT_MASK;
      const to = slot * POSE_WORDS;
      for (let word = 0; word < 3; word++) current[to + word] = floats[from + word] as number;
      for (let word = 4; word < POSE_WORDS; word++) current[to + word] = floats[from + word] as number;
      changedIn[slot] = drawing;
      if (tag < 0 || cut) this.#settle(slot);
      else moving[count++] = slot;
    }
    this.#movingCount = count;
  }

  #applyColumns({ buffer, poses, slots, cut }: Frame): void {
    let at = poses * POSE_WORDS * 4;
    for (const column of this.columns.values()) {
      const values = new Float64Array(buffer, at, slots);
      [column.previous, column.current] = [column.current, column.previous];
      column.current.set(values);
      if (cut) column.previous.set(values);
      at += slots * 8;
    }
  }

  #replace(slot: number, look: EntityLook | undefined): void {
    const old = this.views[slot];
    // A resimulated spawn arrives as a new description of the same thing.
    if (old && look && old.looksLike(look)) return;
    this.views[slot] = undefined;
    if (old) for (const listener of this.listeners) listener.removed?.(old);
    if (!look) return;
    if (old?.entity !== look.entity || old.kind !== look.kind) {
      this.#settle(slot);
      for (const { previous, current } of this.columns.values()) previous[slot] = current[slot] as number;
    }
    const view = new EntityView(this, look);
    this.views[slot] = view;
    this.changedIn[slot] = this.drawing;
    for (const listener of this.listeners) listener.added?.(view);
  }

  #apply(frame: Frame): void {
    if (frame.cut === 'start') {
      for (let slot = 0; slot < this.views.length; slot++) this.#replace(slot, undefined);
      this.charts.length = 0;
    }
    this.tick = frame.tick;
    this.observed = frame.observed;
    this.#applyPoses(frame);
    this.#applyColumns(frame);
    this.spares.push(frame.buffer);
    for (const [slot, value] of frame.charts) this.charts[slot] = value === undefined ? undefined : { value, sinceTick: frame.tick };
    for (const [slot, look] of frame.looks) this.#replace(slot, look);
    for (const listener of this.listeners) listener.ticked?.(frame.observed, frame.events);
  }
}
