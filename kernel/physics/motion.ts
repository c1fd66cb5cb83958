// Reads bodies straight from Rapier's heap. Its getters call back into JavaScript for every float.
// The offsets are those of 0.21.0, alike in both builds; test/rapier-facts.test.ts compares them with the getters.
import { SLOT_MASK } from '../limits.js';
import { MOTION, type Store } from '../store.js';
import type { Table } from '../table.js';
import type { Entity, Pose, Rapier } from '../world.js';
import type { Heap } from './heap.js';
import { pointerOf } from './internals.js';

// All in 4-byte words.
const BODY_SET = { entries: 122, stride: 116, body: 4 };
const BODY = { rotation: 0, position: 4, sleeping: 28, linvel: 70, angvel: 73 };
const ENABLED_BYTE = 438;
const ISLANDS = { hasAwake: 2, awake: 3, entries: 79, stride: 3, handles: 1, count: 2 };

export class MotionReader {
  readonly #bodySet: number;
  readonly #islands: number;
  readonly #motion: Uint32Array;
  #floats: Float32Array;

  constructor(
    world: Rapier.World,
    readonly heap: Heap,
    readonly store: Store,
    /** By body index. */
    readonly owners: Table<Entity>,
  ) {
    this.#bodySet = pointerOf(world.bodies.raw) >>> 2;
    this.#islands = pointerOf(world.islands.raw) >>> 2;
    this.#motion = new Uint32Array(store.motion.buffer, store.motion.byteOffset, store.motion.length);
    this.#floats = new Float32Array(heap.bytes.buffer);
  }

  #address(index: number): number {
    return ((this.heap.words[this.#bodySet + BODY_SET.entries] as number) >>> 2) + index * BODY_SET.stride + BODY_SET.body;
  }

  /** Appends the index of every body that is awake. */
  listAwake(indices: number[]): void {
    const { words } = this.heap;
    if (words[this.#islands + ISLANDS.hasAwake] !== 1) return;
    const island =
      ((words[this.#islands + ISLANDS.entries] as number) >>> 2) + (words[this.#islands + ISLANDS.awake] as number) * ISLANDS.stride;
    const first = (words[island + ISLANDS.handles] as number) >>> 2;
    const count = words[island + ISLANDS.count] as number;
    for (let at = 0; at < count; at++) indices.push(words[first + at * 2] as number);
  }

  disabledAmong(indices: readonly number[]): number[] {
    const { bytes } = this.heap;
    const base = this.#address(0) * 4 + ENABLED_BYTE;
    return indices.filter((index) => bytes[base + index * BODY_SET.stride * 4] === 0 && this.owners.get(index) !== undefined);
  }

  /** Copies these bodies into the core, where they are hashed and sent to the page. */
  copy(indices: readonly number[]): void {
    const { words } = this.heap;
    const motion = this.#motion;
    const base = this.#address(0);
    for (const index of indices) {
      const slot = (this.owners.get(index) ?? 0) & SLOT_MASK;
      if (slot === 0) continue;
      const from = base + index * BODY_SET.stride;
      const to = slot * MOTION.stride;
      for (let axis = 0; axis < 3; axis++) {
        motion[to + MOTION.position + axis] = words[from + BODY.position + axis] as number;
        motion[to + MOTION.rotation + axis] = words[from + BODY.rotation + axis] as number;
        motion[to + MOTION.linvel + axis] = words[from + BODY.linvel + axis] as number;
        motion[to + MOTION.angvel + axis] = words[from + BODY.angvel + axis] as number;
      }
      motion[to + MOTION.rotation + 3] = words[from + BODY.rotation + 3] as number;
      this.store.motion[to + MOTION.sleeping] = (words[from + BODY.sleeping] as number) & 0xff;
      this.store.markMoved(slot);
    }
  }

  pose(index: number): Pose {
    if (this.#floats.length === 0) this.#floats = new Float32Array(this.heap.bytes.buffer);
    const floats = this.#floats;
    const at = this.#address(index) + BODY.position;
    const turn = this.#address(index) + BODY.rotation;
    return {
      position: [floats[at], floats[at + 1], floats[at + 2]],
      rotation: [floats[turn], floats[turn + 1], floats[turn + 2], floats[turn + 3]],
    } as unknown as Pose;
  }
}
