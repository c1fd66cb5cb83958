import { type Core, createCore } from '../data/core.js';
import { Hasher } from '../data/hasher.js';
import {
  ANGVEL_AT,
  HEADER_BYTES,
  LINVEL_AT,
  MOTION_BYTES,
  POSE_BYTES,
  ROTATION_AT,
  SHARES_BYTES,
  SLEEPING_AT,
  SLOTS_USED,
  TELEPORTS_AT,
  TIMER_COUNT,
} from '../data/layout.js';
import { SLOT_MASK } from '../data/limits.js';

/** Floats per slot in `motion`, and where each part starts. */
export const MOTION = {
  stride: MOTION_BYTES / 4,
  position: 0,
  teleports: TELEPORTS_AT / 4,
  rotation: ROTATION_AT / 4,
  linvel: LINVEL_AT / 4,
  sleeping: SLEEPING_AT / 4,
  angvel: ANGVEL_AT / 4,
} as const;

/** What drawing needs of a store. Whoever writes to `motion` must put it back before the next step. */
export type Poses = Pick<
  Store,
  'ids' | 'motion' | 'slotsUsed' | 'capacity' | 'alive' | 'collectPoses' | 'republish'
>;

/** One simulation's core, with views of its memory. */
export class Store {
  readonly core: Core = createCore();
  readonly hasher: Hasher;
  /** Slots per column. */
  readonly capacity: number;
  readonly bytes: Uint8Array;
  readonly header: Int32Array;
  readonly ids: Int32Array;
  readonly due: Uint32Array;
  /** A non-zero hash of each entity's kind. */
  readonly kindTags: Int32Array;
  readonly motion: Float32Array;
  /** Where the core lists entities, slots or poses. */
  readonly results: Int32Array;
  readonly #moved: Int32Array;
  /** The columns that a snapshot copies. */
  readonly #saved: { address: number; bytesPerSlot: number }[];
  #nextColumn: number;

  constructor(maxEntities: number, componentBytesPerSlot: number, bufferBytes: number) {
    const { core } = this;
    this.capacity = Math.ceil((maxEntities + 1) / 128) * 128;
    core.layout(this.capacity, this.capacity * componentBytesPerSlot + bufferBytes);
    const { buffer } = core.memory;
    this.hasher = new Hasher(core);
    this.bytes = new Uint8Array(buffer);
    this.header = new Int32Array(buffer, core.header.value, HEADER_BYTES / 4);
    this.ids = new Int32Array(buffer, core.ids.value, this.capacity);
    this.due = new Uint32Array(buffer, core.due.value, this.capacity);
    this.motion = new Float32Array(buffer, core.motion.value, this.capacity * MOTION.stride);
    this.#moved = new Int32Array(buffer, core.moved.value, this.capacity / 32);
    this.kindTags = new Int32Array(buffer, core.kindTags.value, this.capacity);
    this.results = new Int32Array(buffer, core.resultsAt.value, (this.capacity * POSE_BYTES) / 4);
    this.#saved = [
      { address: core.ids.value, bytesPerSlot: 4 },
      { address: core.nextFree.value, bytesPerSlot: 4 },
      { address: core.due.value, bytesPerSlot: 4 },
      { address: core.shares.value, bytesPerSlot: SHARES_BYTES },
      { address: core.motion.value, bytesPerSlot: MOTION_BYTES },
      { address: core.kindTags.value, bytesPerSlot: 4 },
    ];
    this.#nextColumn = core.columnsAt.value;
  }

  get slotsUsed(): number {
    return this.header[SLOTS_USED / 4] as number;
  }

  /** How many chart timers have ever been scheduled. */
  get timerCount(): number {
    return this.header[TIMER_COUNT / 4] as number;
  }

  set timerCount(count: number) {
    this.header[TIMER_COUNT / 4] = count;
  }

  /** Hash and queries read whole blocks of 64 slots, so snapshots cover whole blocks too. */
  get #slotsCovered(): number {
    return (this.slotsUsed + 63) & ~63;
  }

  get snapshotBytes(): number {
    return this.#saved.reduce(
      (sum, { bytesPerSlot }) => sum + bytesPerSlot * this.#slotsCovered,
      HEADER_BYTES,
    );
  }

  /** Returns the address of some memory that the store's snapshots leave out. */
  reserve(bytes: number): number {
    this.#nextColumn += bytes;
    return this.#nextColumn - bytes;
  }

  /** Returns the address of a new column. */
  addColumn(bytesPerSlot: number): number {
    const address = this.reserve(this.capacity * bytesPerSlot);
    this.#saved.push({ address, bytesPerSlot });
    return address;
  }

  alive(entity: number): boolean {
    return entity > 0 && this.ids[entity & SLOT_MASK] === entity;
  }

  markMoved(slot: number): void {
    this.#moved[slot >>> 5] = (this.#moved[slot >>> 5] as number) | (1 << slot);
  }

  /** The poses that changed since the last call, packed as in a `PoseFrame`. Valid until the core next lists anything. */
  collectPoses(): Int32Array {
    return this.results.subarray(0, (this.core.collectPoses() * POSE_BYTES) / 4);
  }

  /** Makes the next `collectPoses` compare every slot, not only those that moved in a tick. */
  republish(): void {
    this.core.republish();
  }

  /** Makes what the hasher holds one of the entity's shares of the tick hash. */
  setShare(slot: number, part: number): void {
    const { low, high } = this.hasher.flush();
    this.core.setShare(slot, part, low, high);
  }

  save(snapshot: Uint8Array): void {
    const { byteOffset } = this.header;
    snapshot.set(this.bytes.subarray(byteOffset, byteOffset + HEADER_BYTES));
    let at = HEADER_BYTES;
    for (const { address, bytesPerSlot } of this.#saved) {
      const length = bytesPerSlot * this.#slotsCovered;
      snapshot.set(this.bytes.subarray(address, address + length), at);
      at += length;
    }
  }

  restore(snapshot: Uint8Array): void {
    const coveredBefore = this.#slotsCovered;
    this.#moved.fill(0, 0, coveredBefore / 32);
    this.bytes.set(snapshot.subarray(0, HEADER_BYTES), this.header.byteOffset);
    let at = HEADER_BYTES;
    for (const { address, bytesPerSlot } of this.#saved) {
      const length = bytesPerSlot * this.#slotsCovered;
      this.bytes.set(snapshot.subarray(at, at + length), address);
      this.bytes.fill(0, address + length, address + bytesPerSlot * coveredBefore);
      at += length;
    }
    this.republish();
  }
}
