// Copies the motion of bodies from Rapier's heap into the core.
import { BODY, BODY_SET, ISLANDS } from '#generated/rapier-layout.js';
import { SLOT_MASK } from '../../data/limits.js';
import type { Table } from '../../data/table.js';
import { MOTION, type Store } from '../../world/store.js';
import type { Entity, Pose, Rapier } from '../../world/world.js';
import { rotationAt, toPose, vectorAt } from '../geometry/vector.js';
import type { Heap } from '../heap/heap.js';
import type { HeapReader } from './heap-reader.js';
import { addressOf } from './internals.js';

function copyVector(source: Uint32Array, from: number, target: Uint32Array, to: number): void {
  target[to] = source[from] as number;
  target[to + 1] = source[from + 1] as number;
  target[to + 2] = source[from + 2] as number;
}

export class MotionReader {
  /** The entities that the last step woke. */
  readonly woken: Entity[] = [];

  readonly #islands: number;
  readonly #motion: Uint32Array;
  readonly #touched: number[] = [];
  /** The touched bodies that were disabled before the step. */
  readonly #switchedOff = new Set<number>();
  readonly #softFrames = new Set<number>();
  /** By slot: the last pass that copied it. */
  readonly #copiedIn: Uint32Array;
  #pass = 0;
  #before = new Uint32Array(0);

  constructor(
    world: Rapier.World,
    readonly heap: Heap,
    readonly reader: HeapReader,
    readonly store: Store,
    /** By body index. */
    readonly owners: Table<Entity>,
  ) {
    this.#islands = addressOf(world.islands.raw);
    this.#motion = new Uint32Array(store.motion.buffer, store.motion.byteOffset, store.motion.length);
    this.#copiedIn = new Uint32Array(store.capacity);
  }

  /** The address of the list of awake bodies, while there is one. */
  awakeIsland(): number {
    const { heap } = this;
    return (
      heap.follow(this.#islands + ISLANDS.entries) + heap.word(this.#islands + ISLANDS.awake) * ISLANDS.stride
    );
  }

  /** A view of the awake bodies' handles: an index, then a generation. */
  awake(): Uint32Array {
    const { words } = this.heap;
    if (words[this.#islands + ISLANDS.hasAwake] !== 1) return words.subarray(0, 0);
    const island = this.awakeIsland();
    const first = this.heap.follow(island + ISLANDS.handles);
    return words.subarray(first, first + this.heap.word(island + ISLANDS.count) * 2);
  }

  /** The game has changed this body, which may be fixed or asleep. */
  touch(index: number): void {
    this.#touched.push(index);
  }

  /** As `touch`. A step may switch a soft body's frame off, or remove it. */
  touchSoftFrame(index: number): void {
    this.touch(index);
    this.#softFrames.add(index);
  }

  /** For a body that Rapier has made by itself. */
  copyNow(index: number): void {
    this.#nextPass();
    this.#copy(Uint32Array.of(index), 1, new Set([index]));
  }

  #nextPass(): void {
    this.#pass = (this.#pass + 1) >>> 0 || 1;
  }

  forgetTouched(): void {
    if (this.#softFrames.size > 0) this.#softFrames.clear();
    this.#touched.length = 0;
  }

  /**
   * Runs a step, then copies each body that it or the game may have moved into the core.
   * Returns an entity whose motion overflowed, which Rapier disables in silence, or 0.
   */
  around(step: () => void): Entity {
    const touched = this.#touched;
    const switchedOff = this.#switchedOff;
    if (switchedOff.size > 0) switchedOff.clear();
    for (const index of touched) if (!this.reader.isBodyEnabled(index)) switchedOff.add(index);
    // A body that falls asleep in this step is awake only before it.
    const before = this.awake();
    const words = before.length;
    if (this.#before.length < words) this.#before = new Uint32Array(words * 2);
    this.#before.set(before);
    step();
    this.#nextPass();
    if (this.woken.length > 0) this.woken.length = 0;
    const after = this.awake();
    let kept = 0;
    while (kept < words && after[kept] === this.#before[kept]) kept += 2;
    const lost =
      this.#copy(after, 2, switchedOff) ||
      (kept < words && this.#copy(this.#before.subarray(kept, words), 2, switchedOff)) ||
      this.#copy(new Uint32Array(touched), 1, switchedOff);
    this.forgetTouched();
    return lost;
  }

  #copy(indices: Uint32Array, stride: number, switchedOff: ReadonlySet<number>): Entity {
    const { heap, store, owners } = this;
    const { words, bytes } = heap;
    const floats = store.motion;
    const motion = this.#motion;
    const copiedIn = this.#copiedIn;
    const pass = this.#pass;
    const base = this.reader.body(0);
    for (let at = 0; at < indices.length; at += stride) {
      const index = indices[at] as number;
      const entity = owners.get(index) ?? 0;
      const slot = entity & SLOT_MASK;
      if (slot === 0 || copiedIn[slot] === pass) continue;
      copiedIn[slot] = pass;
      const from = base + index * BODY_SET.stride;
      const disabled = bytes[from * 4 + BODY.enabledByte] === 0;
      if (disabled && !switchedOff.has(index) && !this.#softFrames.has(index)) return entity;
      const to = slot * MOTION.stride;
      copyVector(words, from + BODY.position, motion, to + MOTION.position);
      copyVector(words, from + BODY.rotation, motion, to + MOTION.rotation);
      motion[to + MOTION.rotation + 3] = words[from + BODY.rotation + 3] as number;
      copyVector(words, from + BODY.linvel, motion, to + MOTION.linvel);
      copyVector(words, from + BODY.angvel, motion, to + MOTION.angvel);
      const sleeping = (words[from + BODY.sleeping] as number) & 0xff;
      if (sleeping === 0 && floats[to + MOTION.sleeping] === 1) this.woken.push(entity);
      floats[to + MOTION.sleeping] = sleeping;
      store.markMoved(slot);
    }
    return 0;
  }

  /** Visits the index of each body that may move in the coming step, some of them twice. */
  forEachMoving(visit: (index: number) => void): void {
    const awake = this.awake();
    for (let at = 0; at < awake.length; at += 2) visit(awake[at] as number);
    for (const index of this.#touched) visit(index);
  }

  pose(index: number): Pose {
    const { floats } = this.heap;
    const body = this.reader.body(index);
    return toPose(vectorAt(floats, body + BODY.position), rotationAt(floats, body + BODY.rotation));
  }
}
