// A world's state, put aside: as a snapshot for the same engine, or as bytes for another.
import type { ChartState, PortableChart } from '../charts/charts.js';
import { BufferPool } from '../data/buffer-pool.js';
import { decodeData, encodeData, listObjects } from '../data/codec.js';
import { cloneData } from '../data/data.js';
import { UsageError } from '../data/errors.js';
import { listChanges, type TableSnapshot } from '../data/table.js';
import type { Roster } from '../input/players.js';
import type { PhysicsSnapshot, PortablePhysics } from '../physics/snapshots/snapshots.js';
import type { BufferPatches, BuffersSnapshot } from '../world/buffers/buffers.js';
import type { EntityAppearance } from '../world/entities.js';
import type { WorldState } from './world-state.js';

/** The parts that are plain data. All but `state` are replaced and never changed, so snapshots share them. */
type PlainParts = Pick<WorldState, 'tick' | 'hash' | 'state' | 'stateBytes' | 'params' | 'ending'> & {
  roster: Roster;
};

export interface EngineSnapshot extends Readonly<PlainParts> {
  readonly appearances: TableSnapshot<EntityAppearance>;
  readonly charts: TableSnapshot<ChartState>;
  readonly buffers: BuffersSnapshot | undefined;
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

/** Roughly, a chart's XState snapshot with a small context. */
const CHART_BYTES = 700;

export class Snapshots {
  readonly #live: WorldState;
  readonly #pool = new BufferPool();
  /** The entities that setup made. An export refers to them, and leaves their meshes out. */
  #setupAppearances: TableSnapshot<EntityAppearance> = [];
  #setupBuffers: BuffersSnapshot | undefined;
  /** The `stateBytes` of all snapshots that have not been released. */
  #savedStateBytes = 0;

  constructor(live: WorldState) {
    this.#live = live;
  }

  /** The memory that snapshots take. */
  get bytes(): number {
    return this.#pool.bytes + this.#savedStateBytes;
  }

  noteSetup(): void {
    this.#setupAppearances = this.#live.entities.appearances.save();
    this.#setupBuffers = this.#live.buffers?.save();
  }

  sizeOf(snapshot: EngineSnapshot, earlier: EngineSnapshot | undefined): number {
    const charts = listChanges(earlier?.charts, snapshot.charts).length;
    const bufferBytes = this.#live.buffers?.unsharedBytes(earlier?.buffers, snapshot.buffers) ?? 0;
    return snapshot.bytes.length + snapshot.stateBytes + charts * CHART_BYTES + bufferBytes;
  }

  save(): EngineSnapshot {
    const live = this.#live;
    const { store, physics, tick, params, state, entities, charts } = live;
    if (physics?.culling.active) throw new UsageError('a culled tick is not exact, so it cannot be saved');
    const storeAt = physics?.heap.snapshotBytes ?? 0;
    const length = storeAt + store.snapshotBytes;
    const bytes = this.#pool.take(length);
    store.save(bytes.subarray(storeAt));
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
      charts: charts.states.save(),
      buffers: live.buffers?.save(),
      physics: physics?.snapshots.save(bytes),
    };
  }

  restore(snapshot: EngineSnapshot): void {
    const live = this.#live;
    live.store.restore(snapshot.bytes.subarray(snapshot.storeAt));
    this.#restorePlain(snapshot);
    live.entities.appearances.restore(snapshot.appearances);
    live.charts.states.restore(snapshot.charts);
    live.buffers?.restore(snapshot.buffers);
    if (snapshot.physics) live.physics?.snapshots.restore(snapshot.bytes, snapshot.physics);
    live.events = [];
    live.failure = undefined;
  }

  #restorePlain(parts: PlainParts): void {
    const live = this.#live;
    live.tick = parts.tick;
    live.hash = parts.hash;
    live.state = cloneData(parts.state);
    live.stateBytes = parts.stateBytes;
    live.params = parts.params;
    live.ending = parts.ending;
    live.players.roster = parts.roster;
  }

  release(snapshot: EngineSnapshot): void {
    this.#pool.give(snapshot.bytes);
    this.#savedStateBytes -= snapshot.stateBytes;
  }

  /** What every engine with this start has. The state may hold parts of it, which keep their identity. */
  #constants(): object[] {
    return listObjects([this.#live.start.params, this.#live.assets]);
  }

  export(): Uint8Array {
    const snapshot = this.save();
    const data: PortableEngine = {
      ...snapshot,
      bytes: snapshot.bytes.subarray(0, snapshot.length),
      appearances: listChanges(this.#setupAppearances, snapshot.appearances),
      charts: this.#live.charts.export(),
      buffers: this.#live.buffers?.export(this.#setupBuffers),
      physics: this.#live.physics?.snapshots.export(),
    };
    const bytes = encodeData(data, this.#constants());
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
  }
}
