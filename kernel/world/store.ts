import { type Core, createCore } from '../data/core.js';
import { Hasher } from '../data/hasher.js';
import {
  DUE_COLUMN,
  HEADER_BYTES,
  IDS_COLUMN,
  KIND_TAGS_COLUMN,
  MOTION_BYTES,
  MOTION_COLUMN,
  MOVED_COLUMN,
  NEXT_FREE_COLUMN,
  POSE_BYTES,
  SHARES_BYTES,
  SHARES_COLUMN,
  SLOTS_USED,
  TIMER_COUNT,
} from '../data/layout.js';
import { SLOT_MASK } from '../data/limits.js';

/** Floats per slot in `motion`, and where each part starts. */
export const MOTION = {
  stride: MOTION_BYTES / 4,
  position: 0,
  teleports: 3,
  rotation: 4,
  linvel: 8,
  sleeping: 11,
  angvel: 12,
} as const;

const SAVED_COLUMNS = [
  { column: IDS_COLUMN, bytesPerSlot: 4 },
  { column: NEXT_FREE_COLUMN, bytesPerSlot: 4 },
  { column: DUE_COLUMN, bytesPerSlot: 4 },
  { column: SHARES_COLUMN, bytesPerSlot: SHARES_BYTES },
  { column: MOTION_COLUMN, bytesPerSlot: MOTION_BYTES },
  { column: KIND_TAGS_COLUMN, bytesPerSlot: 4 },
];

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
    this.ids = new Int32Array(buffer, core.slotColumn(IDS_COLUMN), this.capacity);
    this.due = new Uint32Array(buffer, core.slotColumn(DUE_COLUMN), this.capacity);
    this.motion = new Float32Array(buffer, core.slotColumn(MOTION_COLUMN), this.capacity * MOTION.stride);
    this.#moved = new Int32Array(buffer, core.slotColumn(MOVED_COLUMN), this.capacity / 32);
    this.kindTags = new Int32Array(buffer, core.slotColumn(KIND_TAGS_COLUMN), this.capacity);
    this.results = new Int32Array(buffer, core.resultsAt.value, (this.capacity * POSE_BYTES) / 4);
    this.#saved = SAVED_COLUMNS.map(({ column, bytesPerSlot }) => ({
      address: core.slotColumn(column),
      bytesPerSlot,
    }));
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
    this.core.republish();
  }
}
