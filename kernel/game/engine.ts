// One simulation, and the function from one tick to the next. Only the timeline steps and restores it.

import type { ChartState, PortableChart } from '../charts/charts.js';
import { BufferPool } from '../data/buffer-pool.js';
import { decodeData, encodeData, listObjects } from '../data/codec.js';
import { cloneData, copyData, hashData, type Tree } from '../data/data.js';
import { GameError, UsageError } from '../data/errors.js';
import { mergeData } from '../data/merge.js';
import { compareSnapshots, type TableSnapshot } from '../data/table.js';
import { type Action, readPlayerData } from '../input/actions.js';
import type { TickEntry } from '../input/log.js';
import type { Roster } from '../input/players.js';
import type { PhysicsSnapshot, PortablePhysics } from '../physics/snapshots/snapshots.js';
import type { BufferPatches, BuffersSnapshot } from '../world/buffers/buffers.js';
import type { EntityAppearance } from '../world/entities.js';
import type { Entity, Pose } from '../world/world.js';
import { type Dump, dump } from './dump.js';
import type { AnyParts, Game } from './game.js';
import { surroundingsOf } from './predict.js';
import { sandboxed } from './sandbox.js';
import type { World } from './world.js';
import {
  type CreateBuffers,
  type CreatePhysics,
  type EmittedEvent,
  type GameEnding,
  WorldState,
} from './world-state.js';

/** What a run starts from. */
export interface Start {
  readonly seed: number;
  /** How many are present from the start, or the data of each. */
  readonly players: number | readonly Readonly<Tree>[];
  readonly params: Readonly<Tree>;
  /** A save, in base64. */
  readonly saved?: string;
}

/** What the game's `save.write` gave, and at which version. */
export interface SavedData {
  readonly version: number;
  readonly data: unknown;
}

export function countPlayers({ players }: Pick<Start, 'players'>): number {
  return typeof players === 'number' ? players : players.length;
}

export interface EngineSnapshot {
  readonly tick: number;
  readonly hash: readonly [low: number, high: number];
  readonly state: unknown;
  /** An estimate of the memory that `state` takes. */
  readonly stateBytes: number;
  readonly params: Readonly<Tree>;
  readonly roster: Roster;
  readonly ending: GameEnding | undefined;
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
interface PortableEngine
  extends Pick<
    EngineSnapshot,
    'tick' | 'hash' | 'state' | 'stateBytes' | 'params' | 'roster' | 'ending' | 'bytes' | 'storeAt'
  > {
  /** The slots whose entity is not the one that setup left there. */
  readonly appearances: readonly [slot: number, EntityAppearance | undefined][];
  readonly charts: readonly PortableChart[];
  /** What has changed since setup. */
  readonly buffers: BufferPatches | undefined;
  readonly physics: PortablePhysics | undefined;
}

export interface EngineReport {
  /** The part of the core's columns that is in use. */
  readonly columnBytes: number;
  /** Rapier's memory, and what is allocated in it. Both are 0 with no physics. */
  readonly rapierBytes: number;
  readonly allocatedBytes: number;
}

/** What the kernel reads to make the page's frames. */
export type Scene = Pick<WorldState, 'store' | 'entities' | 'components' | 'buffers' | 'charts'>;

export class Engine {
  readonly #live: WorldState;
  readonly #pool = new BufferPool();
  /** The entities that setup made. An export refers to them, and leaves their meshes out. */
  #setupAppearances: TableSnapshot<EntityAppearance> = [];
  #setupBuffers: BuffersSnapshot | undefined;
  #hash: EngineSnapshot['hash'] = [0, 0];
  #failure: GameError | undefined;
  #stateBytes = 0;
  /** The `stateBytes` of all snapshots that have not been released. */
  #savedStateBytes = 0;

  constructor(
    readonly game: Game,
    readonly start: Start,
    assets: Readonly<Tree>,
    createPhysics: CreatePhysics | undefined,
    createBuffers: CreateBuffers | undefined,
  ) {
    this.#live = new WorldState(game, start.seed, start.params, assets, createPhysics, createBuffers);
  }

  get tick(): number {
    return this.#live.tick;
  }

  get hash(): EngineSnapshot['hash'] {
    return this.#hash;
  }

  /** Set by a failed tick, and cleared by a restore. */
  get failure(): GameError | undefined {
    return this.#failure;
  }

  get roster(): Roster {
    return this.#live.players.roster;
  }

  get ending(): GameEnding | undefined {
    return this.#live.ending;
  }

  /** How much of Rapier's memory is heap. 0 with no physics. */
  get heapBytes(): number {
    return this.#live.physics?.heap.end ?? 0;
  }

  get scene(): Scene {
    return this.#live;
  }

  takeEvents(): EmittedEvent[] {
    return this.#live.events.splice(0);
  }

  /** A call on a shape or a descriptor has no guard before it, so Rapier's trap arrives unexplained. */
  #explained(error: unknown): unknown {
    return this.#live.physics?.fail(error, 'a call on a shape or a descriptor') ?? error;
  }

  #write(work: () => void): void {
    try {
      this.#live.write(work);
    } catch (error) {
      const tick = this.#live.settingUp ? null : this.tick;
      const place = tick === null ? 'setup' : `tick ${tick}`;
      this.#failure = new GameError(tick, this.#explained(error), place, this.game.source);
      throw this.#failure;
    }
  }

  async load(): Promise<void> {
    const live = this.#live;
    const { rules, loader, source } = this.game;
    if (!rules.load) return;
    const { core } = live.store;
    const { seed, params, assets } = live;
    // A stream of its own, so that what load draws does not move the world's.
    core.seedRandom(-1 - seed);
    try {
      live.resources = await loader.run(
        () => core.nextRandom(),
        (random) => rules.load?.({ seed, params, assets: assets as never, random }),
      );
    } catch (error) {
      throw new GameError(null, error, 'load', source);
    }
  }

  setUp(save?: SavedData): void {
    const live = this.#live;
    const { rules } = this.game;
    live.store.core.seedRandom(this.start.seed);
    live.settingUp = true;
    this.#write(() => {
      if (rules.state) {
        const state = rules.state();
        hashData(live.store.hasher.begin(), 'state', state, true);
        // The function may hand out the same object every time, or a frozen one.
        live.state = copyData('state', state, { lenient: true });
      }
      finished('setup', rules.setup?.(live.world));
      if (rules.chart !== undefined) live.charts.start(0, live.charts.definition(rules.chart), undefined);
      const { players } = this.start;
      for (let player = 0; player < countPlayers(this.start); player++)
        this.#join(player, typeof players === 'number' ? undefined : players[player]);
      if (save) finished('save.read', rules.save?.read(live.world, save.data, save.version));
      this.#settle(0);
    });
    live.settingUp = false;
    this.#setupAppearances = live.entities.appearances.save();
    this.#setupBuffers = live.buffers?.save();
  }

  step({ inputs, actions }: TickEntry): void {
    const { players, charts, world } = this.#live;
    this.requireWhole();
    this.#write(() => {
      players.beginTick(inputs);
      for (const action of actions) this.#apply(action);
      finished('tick', this.game.rules.tick(world));
      charts.advance();
      this.#settle(this.tick + 1);
    });
  }

  /** Leaves the bodies far from a player out of all steps until the next restore, and returns their entities. */
  cull(player: number): Entity[] {
    const { physics, world } = this.#live;
    const { predict } = this.game.rules;
    let far: Entity[] = [];
    if (physics && predict)
      this.#write(() => {
        far = physics.culling.freeze(surroundingsOf(predict, world, player));
      });
    return far;
  }

  requireWhole(): void {
    if (this.#failure)
      throw new UsageError(
        `the simulation stopped in mid-tick (${this.#failure.message}); restore a snapshot or start again`,
      );
  }

  #apply(action: Action): void {
    const live = this.#live;
    const { players, world } = live;
    const { rules } = this.game;
    if ('command' in action)
      finished(
        action.command,
        rules.onCommand?.[action.command]?.(world, action.args as never, action.player),
      );
    else if ('params' in action) live.params = Object.freeze({ ...live.params, ...action.params });
    else if ('state' in action) live.state = mergeData('state', live.state, action.state);
    else if ('away' in action) players.setAway(action.away);
    else if ('spectators' in action) players.setSpectators(action.spectators);
    else if ('join' in action) this.#join(action.join, action.data);
    else if (players.setPresent(action.leave, false)) finished('leave', rules.leave?.(world, action.leave));
  }

  #join(player: number, data: Readonly<Tree> = {}): void {
    const { players, world } = this.#live;
    if (!players.setPresent(player, true)) return;
    if (Object.keys(this.game.player).length > 0) players.setData(player, readPlayerData(this.game, data));
    finished('join', this.game.rules.join?.(world, player));
  }

  /** Steps the physics and hashes the result, which is the state at the start of `tick`. */
  #settle(tick: number): void {
    const live = this.#live;
    const { core, ids } = live.store;
    live.physics?.step();
    const broken = core.settleMotion();
    if (broken !== 0) throw live.entities.notFinite(ids[broken] as number);
    if (!live.physics?.culling.active) this.#hashState(tick);
    live.tick = tick;
  }

  #hashState(tick: number): void {
    const live = this.#live;
    const { core, hasher, header } = live.store;
    live.buffers?.rehash();
    hasher.begin();
    core.hashBytes(header.byteOffset, header.byteLength);
    live.components.hash();
    hasher.number(tick);
    live.players.hash(hasher);
    live.buffers?.hash(hasher);
    const { fedBytes } = hasher;
    hashData(hasher, 'state', live.state, true);
    this.#stateBytes = hasher.fedBytes - fedBytes;
    if (live.params !== this.start.params) hashData(hasher, 'params', live.params);
    if (live.ending) hashData(hasher, 'ending', live.ending);
    live.physics?.snapshots.hash(hasher);
    this.#hash = [hasher.flush().low, hasher.high];
  }

  /** Runs game code that may only read. */
  read<T>(reader: (world: World<AnyParts>) => T, doing = 'observing'): T {
    const { world, physics } = this.#live;
    try {
      return sandboxed(this.#live, () => reader(world));
    } catch (error) {
      throw new GameError(this.tick, this.#explained(error), `tick ${this.tick}, ${doing}`, this.game.source);
    } finally {
      if (!this.#failure) physics?.instance.sweep();
    }
  }

  observe(): unknown {
    const { observe } = this.game.rules;
    return observe && this.read((world) => copyData('observe()', observe(world), { lenient: true }));
  }

  /** Runs `work`, then undoes whatever it did. */
  #leavingNoTrace<T>(work: () => T): T {
    const snapshot = this.save();
    const { state } = this.#live;
    // The state keeps its own objects, as in a run that was never interrupted.
    this.#live.state = cloneData(state);
    try {
      return work();
    } finally {
      this.restore(snapshot);
      this.release(snapshot);
      this.#live.state = state;
    }
  }

  /** What `observe` would return with these actions applied and no tick run. */
  preview(actions: readonly Action[]): unknown {
    return this.#leavingNoTrace(() => {
      this.#write(() => {
        for (const action of actions) this.#apply(action);
      });
      return this.observe();
    });
  }

  /** A digest of everything in Rapier, including what the tick hash leaves out. */
  deepDigest(): string {
    const { physics } = this.#live;
    return physics ? this.#leavingNoTrace(() => physics.snapshots.deepDigest()) : '';
  }

  /** A digest of the level geometry that snapshots leave out. */
  staticDigest(): string {
    return this.#live.physics?.heap.staticDigest() ?? '';
  }

  /** `deep` adds the settings of bodies and colliders. */
  dump(deep = false): Dump {
    return dump(this.#live, this.#hash, deep);
  }

  save(): EngineSnapshot {
    const { store, physics, tick, params, state, entities, charts } = this.#live;
    this.requireWhole();
    if (physics?.culling.active) throw new UsageError('a culled tick is not exact, so it cannot be saved');
    const storeAt = physics?.heap.snapshotBytes ?? 0;
    const length = storeAt + store.snapshotBytes;
    const bytes = this.#pool.take(length);
    store.save(bytes.subarray(storeAt));
    this.#savedStateBytes += this.#stateBytes;
    return {
      bytes,
      storeAt,
      length,
      tick,
      params,
      hash: this.#hash,
      roster: this.roster,
      ending: this.ending,
      state: cloneData(state),
      stateBytes: this.#stateBytes,
      appearances: entities.appearances.save(),
      charts: charts.states.save(),
      buffers: this.#live.buffers?.save(),
      physics: physics?.snapshots.save(bytes),
    };
  }

  restore(snapshot: EngineSnapshot): void {
    const live = this.#live;
    live.store.restore(snapshot.bytes.subarray(snapshot.storeAt));
    live.tick = snapshot.tick;
    live.state = cloneData(snapshot.state);
    live.params = snapshot.params;
    live.players.roster = snapshot.roster;
    live.ending = snapshot.ending;
    this.#stateBytes = snapshot.stateBytes;
    live.entities.appearances.restore(snapshot.appearances);
    live.charts.states.restore(snapshot.charts);
    live.buffers?.restore(snapshot.buffers);
    if (snapshot.physics) live.physics?.snapshots.restore(snapshot.bytes, snapshot.physics);
    live.events = [];
    this.#hash = snapshot.hash;
    this.#failure = undefined;
  }

  release(snapshot: EngineSnapshot): void {
    this.#pool.give(snapshot.bytes);
    this.#savedStateBytes -= snapshot.stateBytes;
  }

  /** What every engine with this start has. The state may hold parts of it, which keep their identity. */
  #constants(): object[] {
    return listObjects([this.start.params, this.#live.assets]);
  }

  export(): Uint8Array {
    const snapshot = this.save();
    const { tick, hash, state, stateBytes, params, roster, ending, storeAt } = snapshot;
    const appearances: [number, EntityAppearance | undefined][] = [];
    compareSnapshots(this.#setupAppearances, snapshot.appearances, (slot, _, is) =>
      appearances.push([slot, is]),
    );
    const data: PortableEngine = {
      tick,
      hash,
      state,
      stateBytes,
      params,
      roster,
      ending,
      bytes: snapshot.bytes.subarray(0, snapshot.length),
      storeAt,
      appearances,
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
    live.players.roster = data.roster;
    live.ending = data.ending;
    live.params = data.params;
    live.tick = data.tick;
    live.state = cloneData(data.state);
    this.#stateBytes = data.stateBytes;
    this.#hash = data.hash;
  }

  /** The living entities, in slot order. */
  entities(): Entity[] {
    return this.#live.entities.appearances.entries().map(([, { entity }]) => entity);
  }

  alive(entity: Entity): boolean {
    return this.#live.store.alive(entity);
  }

  pose(entity: Entity): Pose {
    const { entities } = this.#live;
    return entities.pose(entities.slot(entity));
  }

  /** Kinds and their counts, the commonest first. */
  census(): [kind: string, count: number][] {
    return this.#live.entities.census();
  }

  memory(): { wasmBytes: number; snapshotBytes: number } {
    const { store, physics } = this.#live;
    return {
      wasmBytes: store.bytes.length + (physics?.heap.bytes.length ?? 0),
      snapshotBytes: this.#pool.bytes + this.#savedStateBytes,
    };
  }

  /** Walks all of Rapier's heap, so it is not for every tick. */
  report(): EngineReport {
    const { store, physics } = this.#live;
    return {
      columnBytes: store.snapshotBytes,
      rapierBytes: physics?.heap.bytes.length ?? 0,
      allocatedBytes: physics?.heap.usedBytes() ?? 0,
    };
  }

  dispose(): void {
    this.#pool.clear();
    this.#live.physics?.dispose();
  }
}

function finished(name: string, result: unknown): void {
  if (!(result instanceof Promise)) return;
  // Its late failure would only repeat this error.
  result.catch(() => {});
  throw new Error(
    `${name} returned a promise, but a tick runs to its end at once; load files with \`assets\`, start libraries in \`load\`, and wait with a chart's \`after\``,
  );
}
