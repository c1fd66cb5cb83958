// A world's state, put aside: as a snapshot for the same engine, or as bytes for another.

import type { ChartState, PortableChart } from '../charts/charts.js';
import { BufferPool } from '../data/buffer-pool.js';
import { cloneData, listObjects } from '../data/data.js';
import { decodeData } from '../data/decode.js';
import type { encodeData } from '../data/encode.js';
import { UsageError } from '../data/errors.js';
import { compareSnapshots, listChanges, type TableSnapshot } from '../data/table.js';
import type { Roster } from '../input/players.js';
import type { PhysicsSnapshot, PortablePhysics } from '../physics/snapshots/snapshots.js';
import { PAGE_BYTES } from '../world/buffer-schema.js';
import type { BufferPatches, BuffersSnapshot } from '../world/buffers/buffers.js';
import type { EntityAppearance } from '../world/entities.js';
import type { WorldState } from './world-state.js';

export type Encoder = typeof encodeData;

/** The parts that are plain data. All but `state` are replaced and never changed, so snapshots share them. */
type PlainParts = Pick<WorldState, 'tick' | 'hash' | 'state' | 'stateBytes' | 'params' | 'ending'> & {
  roster: Roster;
};

/** The large parts, which a snapshot shares with others as far as they are equal. */
interface SharedParts {
  readonly charts: TableSnapshot<ChartState>;
  readonly buffers: BuffersSnapshot;
}

export interface EngineSnapshot extends Readonly<PlainParts> {
  readonly appearances: TableSnapshot<EntityAppearance>;
  readonly shared: SharedParts;
  /** Rapier's heap, then from `storeAt` the core's columns, up to `length`. */
  readonly bytes: Uint8Array;
  readonly storeAt: number;
  readonly length: number;
  readonly physics: PhysicsSnapshot | undefined;
}

/** A state as plain data, for another engine of the same build that has run the same setup. */
interface PortableEngine extends PlainParts, Pick<EngineSnapshot, 'bytes' | 'storeAt'> {
  /** The slots whose entity is not the one that setup left there. */
  readonly appearances: readonly [slot: number, EntityAppearance | undefined][];
  readonly charts: readonly PortableChart[];
  /** What has changed since setup. */
  readonly buffers: BufferPatches | undefined;
  readonly physics: PortablePhysics | undefined;
}

/** Roughly: a chart's XState snapshot with a small context, and a buffer's page with the objects that hold it. */
const CHART_BYTES = 1000;
const SAVED_PAGE_BYTES = PAGE_BYTES + 250;

/** The memory that `after` adds to `before`. What is in `counted` is left out, and the rest is put there. */
function addedBytes(
  before: SharedParts | undefined,
  after: SharedParts,
  counted = new Set<unknown>([undefined]),
): number {
  const countNew = (was: TableSnapshot<unknown> | undefined, is: TableSnapshot<unknown>) => {
    const { size } = counted;
    compareSnapshots(was, is, (_index, _old, value) => counted.add(value));
    return counted.size - size;
  };
  const pages = after.buffers.reduce(
    (sum, buffer, index) => sum + countNew(before?.buffers[index], buffer),
    0,
  );
  return pages * SAVED_PAGE_BYTES + countNew(before?.charts, after.charts) * CHART_BYTES;
}

export class Snapshots {
  readonly #live: WorldState;
  readonly #pool = new BufferPool();
  /** The entities that setup made. An export refers to them, and leaves their meshes out. */
  #setupAppearances: TableSnapshot<EntityAppearance> = [];
  #setupBuffers: BuffersSnapshot = [];
  /** Of the snapshots that have not been released. */
  readonly #held = new Set<SharedParts>();
  /** The `stateBytes` of all snapshots that have not been released. */
  #savedStateBytes = 0;

  constructor(live: WorldState) {
    this.#live = live;
  }

  /** The memory that snapshots take. */
  get bytes(): number {
    const counted = new Set<unknown>([undefined]);
    const all = [{ charts: [], buffers: this.#setupBuffers }, ...this.#held];
    const sharedBytes = all.reduce(
      (sum, parts, index) => sum + addedBytes(all[index - 1], parts, counted),
      0,
    );
    return this.#pool.bytes + this.#savedStateBytes + sharedBytes;
  }

  noteSetup(): void {
    this.#setupAppearances = this.#live.entities.appearances.save();
    this.#setupBuffers = this.#live.buffers?.save() ?? [];
  }

  sizeOf(snapshot: EngineSnapshot, earlier: EngineSnapshot | undefined): number {
    return snapshot.bytes.length + snapshot.stateBytes + addedBytes(earlier?.shared, snapshot.shared);
  }

  save(): EngineSnapshot {
    const live = this.#live;
    const { store, physics, tick, params, state, entities, charts } = live;
    if (physics?.culling.active) throw new UsageError('a culled tick is not exact, so it cannot be saved');
    const storeAt = physics?.heap.snapshotBytes ?? 0;
    const length = storeAt + store.snapshotBytes;
    const bytes = this.#pool.take(length);
    store.save(bytes.subarray(storeAt));
    const shared = { charts: charts.states.save(), buffers: live.buffers?.save() ?? [] };
    this.#held.add(shared);
    this.#savedStateBytes += live.stateBytes;
    return {
      bytes,
      storeAt,
      length,
      tick,
      params,
      hash: live.hash,
      roster: live.players.roster,
      ending: live.ending,
      state: cloneData(state),
      stateBytes: live.stateBytes,
      appearances: entities.appearances.save(),
      shared,
      physics: physics?.snapshots.save(bytes),
    };
  }

  restore(snapshot: EngineSnapshot): void {
    const live = this.#live;
    live.store.restore(snapshot.bytes.subarray(snapshot.storeAt));
    this.#restorePlain(snapshot);
    live.entities.appearances.restore(snapshot.appearances);
    live.charts.states.restore(snapshot.shared.charts);
    live.buffers?.restore(snapshot.shared.buffers);
    if (snapshot.physics) live.physics?.snapshots.restore(snapshot.bytes, snapshot.physics);
    live.events = [];
    live.failure = undefined;
  }

  #restorePlain(parts: PlainParts): void {
    const live = this.#live;
    live.tick = parts.tick;
    live.hash = parts.hash;
    const copies: object[] = [];
    live.state = cloneData(parts.state, copies);
    live.stateGuard.trust(copies);
    live.stateBytes = parts.stateBytes;
    live.params = parts.params;
    live.ending = parts.ending;
    live.players.roster = parts.roster;
  }

  release(snapshot: EngineSnapshot): void {
    this.#pool.give(snapshot.bytes);
    this.#held.delete(snapshot.shared);
    this.#savedStateBytes -= snapshot.stateBytes;
  }

  /** What every engine with this start has. The state may hold parts of it, which keep their identity. */
  #constants(): object[] {
    return listObjects([this.#live.start.params, this.#live.assets]);
  }

  /** The caller brings the encoder, which a page loads only when it needs it. */
  export(encode: Encoder): Uint8Array {
    const snapshot = this.save();
    const { shared: _, ...parts } = snapshot;
    const data: PortableEngine = {
      ...parts,
      bytes: snapshot.bytes.subarray(0, snapshot.length),
      appearances: listChanges(this.#setupAppearances, snapshot.appearances),
      charts: this.#live.charts.export(),
      buffers: this.#live.buffers?.export(this.#setupBuffers),
      physics: this.#live.physics?.snapshots.export(),
    };
    const bytes = encode(data, this.#constants());
    this.release(snapshot);
    return bytes;
  }

  import(bytes: Uint8Array): void {
    const live = this.#live;
    const data = decodeData(bytes, this.#constants()) as PortableEngine;
    live.store.restore(data.bytes.subarray(data.storeAt));
    live.entities.appearances.restore(this.#setupAppearances);
    for (const [slot, appearance] of data.appearances) live.entities.appearances.set(slot, appearance);
    live.charts.import(data.charts);
    live.buffers?.import(this.#setupBuffers, data.buffers);
    if (data.physics) live.physics?.snapshots.import(data.bytes, data.physics);
    this.#restorePlain(data);
  }

  dispose(): void {
    this.#pool.clear();
    this.#held.clear();
  }
}
