// Plays the stream of pose frames. It runs a few ticks ahead of the entities that the page knows, so a slot may already
// hold the pose of its next entity. To "cover" a slot is to put the last pose of the entity on screen there for one frame.
import { SLOT_MASK } from '../../kernel/data/limits.js';
import type { PoseFrame } from '../../kernel/timeline/frames.js';
import type { EntityView } from './entity-view.js';
import type { PosePairs } from './poses.js';

/** When a reply is late, motion carries on for this long before it waits. */
const MAX_EXTRAPOLATION_TICKS = 3;
const INSTANT = 1e-6;

/** The nearest moment to `time` that can be drawn from `tick` and the one before it. */
export function extrapolated(time: number, tick: number): number {
  return Math.max(tick - 1, Math.min(time, tick + MAX_EXTRAPOLATION_TICKS));
}

export class PoseTrack {
  /** 0 at the previous pose and 1 at the current one. */
  alpha = 1;
  #tick = 0;
  /** Each frame is applied once the moment on screen is past `due`. */
  readonly #waiting: { readonly frame: PoseFrame; due: number }[] = [];
  readonly #owners: Int32Array;
  /** By entity: where it was when it left the stream. It stays there until its despawn is final. */
  readonly #departed = new Map<number, { readonly tick: number; readonly pose: Float32Array }>();
  /** By slot: the stream's own poses, while a departed entity's are in their place. */
  readonly #covered = new Map<number, Float32Array>();

  constructor(
    readonly poses: PosePairs,
    readonly spares: ArrayBuffer[],
  ) {
    this.#owners = new Int32Array(poses.slots);
  }

  receive(frames: readonly PoseFrame[]): void {
    for (const frame of frames) {
      const { tick, cut } = frame;
      const due = cut === 'correction' ? tick - INSTANT : cut ? -Infinity : tick - 1;
      // Each frame holds only changes, so those that a cut replaces are applied too, all at once.
      if (cut) for (const earlier of this.#waiting) earlier.due = Math.min(earlier.due, due);
      this.#waiting.push({ frame, due });
    }
  }

  /** Brings the moment `time` on screen. */
  show(time: number): void {
    for (const [slot, pose] of this.#covered) this.poses.write(slot, pose);
    this.#covered.clear();
    for (let next = this.#waiting[0]; next && next.due < time; next = this.#waiting[0]) {
      this.#waiting.shift();
      this.#apply(next.frame);
    }
    this.alpha = time === Infinity ? 1 : extrapolated(time, this.#tick) - this.#tick + 1;
  }

  #apply(frame: PoseFrame): void {
    const { poses } = this;
    const { tick, cut, owners } = frame;
    if (cut === 'start') this.#owners.fill(0);
    for (const [slot, entity] of owners) {
      const owner = this.#owners[slot];
      if (owner) this.#departed.set(owner, { tick, pose: poses.read(slot, true) });
      this.#owners[slot] = entity;
    }
    if (cut && cut !== 'correction') this.#departed.clear();
    poses.apply(frame);
    for (const [slot] of owners) poses.settle(slot);
    this.#tick = tick;
    this.spares.push(frame.buffer);
  }

  /** Gives their last poses to the departed entities that are still among `views`, which are those of `tick`. */
  cover(views: readonly (EntityView | undefined)[], tick: number): void {
    for (const [entity, departure] of this.#departed) {
      if (views[entity & SLOT_MASK]?.entity === entity && this.coverOne(entity)) continue;
      if (departure.tick <= tick) this.#departed.delete(entity);
    }
  }

  /** Returns whether the entity has departed. */
  coverOne(entity: number): boolean {
    const slot = entity & SLOT_MASK;
    const departure = this.#departed.get(entity);
    if (!departure || this.#owners[slot] === entity) return false;
    this.#covered.set(slot, this.poses.read(slot));
    this.poses.write(slot, departure.pose);
    return true;
  }

  uncover(slot: number): void {
    const pose = this.#covered.get(slot);
    if (pose) this.poses.write(slot, pose);
    this.#covered.delete(slot);
  }
}
