// All that a game's functions can reach through `world`. Its engine owns it, and keeps it private.

import { Charts } from '../charts/charts.js';
import { hashData, type Tree } from '../data/data.js';
import { GameError, UsageError, unknownName } from '../data/errors.js';
import { SLOT_MASK } from '../data/limits.js';
import { StateGuard } from '../data/state-guard.js';
import { Players } from '../input/players.js';
import type { Physics, PhysicsHost } from '../physics/physics.js';
import { bufferBytes } from '../world/buffer-schema.js';
import type { Buffers, LiveBuffer } from '../world/buffers/buffers.js';
import { Components, componentBytesPerSlot } from '../world/components.js';
import { Entities } from '../world/entities.js';
import { Store } from '../world/store.js';
import type { Entity } from '../world/world.js';
import { createWorld } from './create-world.js';
import type { AnyParts, Game } from './game.js';
import { sandboxed } from './sandbox.js';
import type { Start } from './start.js';
import type { World } from './world.js';

export interface EmittedEvent {
  readonly type: string;
  readonly data: unknown;
}

/** A call of `world.end`. */
export interface GameEnding {
  readonly tick: number;
  readonly result: Readonly<Tree>;
}

export type TickHash = readonly [low: number, high: number];

/** What the host has loaded for one simulation. */
export interface Supplies {
  readonly assets: Readonly<Tree>;
  readonly createPhysics: ((host: PhysicsHost) => Physics) | undefined;
  readonly Buffers: typeof Buffers | undefined;
}

const NO_RESOURCES = Object.freeze({});

/** The one whose rules are running. A world or a Rapier wrapper that a game kept from another is refused. */
let writing: WorldState | undefined;

export class WorldState implements PhysicsHost {
  readonly store: Store;
  readonly entities: Entities;
  readonly components: Components;
  readonly buffers: Buffers | undefined;
  readonly players: Players;
  readonly charts: Charts;
  readonly physics: Physics | undefined;
  readonly world: World<AnyParts>;
  readonly assets: Readonly<Tree>;
  params: Readonly<Tree>;
  readonly stateGuard = new StateGuard();
  tick = 0;
  state: unknown = {};
  /** An estimate of the memory that `state` takes. */
  stateBytes = 0;
  hash: TickHash = [0, 0];
  resources: object = NO_RESOURCES;
  ending: GameEnding | undefined;
  /** Emitted since they were last taken. */
  events: EmittedEvent[] = [];
  settingUp = true;
  /** Set by a failed tick, and cleared by a restore. */
  failure: GameError | undefined;

  constructor(
    readonly game: Game,
    readonly start: Start,
    { assets, createPhysics, Buffers }: Supplies,
  ) {
    this.assets = assets;
    this.params = start.params;
    this.store = new Store(
      game.maxEntities,
      componentBytesPerSlot(game.components),
      bufferBytes(game.buffers),
    );
    this.entities = new Entities(this.store, game.maxEntities);
    this.components = new Components(game.components, this.store, this.entities);
    this.buffers = Buffers && new Buffers(game.buffers, this.store, this);
    this.players = new Players(game.codec);
    this.charts = new Charts(game.charts, game.tickRate, this);
    this.physics = createPhysics?.(this);
    this.world = createWorld(this);
  }

  /** Game time at the start of this tick. */
  get timeMs(): number {
    return (this.tick * 1000) / this.game.tickRate;
  }

  readonly random = (): number => {
    this.requireWritable('drawing a random number');
    return this.store.core.nextRandom();
  };

  requireWritable(call: string): void {
    if (writing === this) return;
    throw new Error(
      writing
        ? `${call} was aimed at another simulation; a game must not keep a world or a Rapier object between calls`
        : `${call} changes the world, which only setup, tick and commands may do; observe must only read, and tests send commands`,
    );
  }

  buffer(name: string): LiveBuffer {
    const buffer = this.buffers?.all.find((each) => each.name === name);
    if (!buffer) throw new UsageError(unknownName('buffer', name, Object.keys(this.game.buffers)));
    return buffer;
  }

  despawn(entity: Entity): void {
    this.requireWritable('world.despawn');
    if (Number.isInteger(entity) && !this.store.alive(entity)) return;
    const { kind, bodyType } = this.entities.appearance(entity);
    if (bodyType) this.physics?.detach(entity, kind);
    this.charts.remove(entity & SLOT_MASK);
    this.components.removeAll(entity & SLOT_MASK);
    this.entities.destroy(entity);
  }

  filterContact(a: Entity, b: Entity): boolean {
    return this.game.rules.filterContact?.(this.world, a, b) ?? true;
  }

  /** Steps the physics and hashes the result, which is the state at the start of `tick`. */
  settle(tick: number): void {
    this.physics?.step();
    const broken = this.store.core.settleMotion();
    if (broken !== 0) throw this.entities.notFinite(this.store.ids[broken] as number);
    if (!this.physics?.culling.active) this.#rehash(tick);
    this.tick = tick;
  }

  #rehash(tick: number): void {
    const { core, hasher, header } = this.store;
    this.buffers?.rehash();
    hasher.begin();
    core.hashBytes(header.byteOffset, header.byteLength);
    this.components.hash();
    hasher.number(tick);
    this.players.hash(hasher);
    this.buffers?.hash(hasher);
    const { fedBytes } = hasher;
    hashData(hasher, 'state', this.state, this.stateGuard);
    this.stateBytes = hasher.fedBytes - fedBytes;
    if (this.params !== this.start.params) hashData(hasher, 'params', this.params);
    if (this.ending) hashData(hasher, 'ending', this.ending);
    this.physics?.snapshots.hash(hasher);
    this.hash = [hasher.flush().low, hasher.high];
  }

  /** Runs game code that may change the world. */
  write<T>(work: () => T): T {
    const outer = writing;
    writing = this;
    try {
      return sandboxed(this, work);
    } catch (error) {
      this.failure = this.settingUp
        ? this.#blame(error, null, 'setup')
        : this.#blame(error, this.tick, `tick ${this.tick}`);
      throw this.failure;
    } finally {
      writing = outer;
    }
  }

  /** Runs game code that may only read. */
  read<T>(reader: (world: World<AnyParts>) => T, doing: string): T {
    try {
      return sandboxed(this, () => reader(this.world));
    } catch (error) {
      throw this.#blame(error, this.tick, `tick ${this.tick}, ${doing}`);
    } finally {
      if (!this.failure) this.physics?.instance.sweep();
    }
  }

  #blame(error: unknown, tick: number | null, place: string): GameError {
    // Other calls into Rapier are guarded, so a trap that gets this far came from a shape or a descriptor.
    const cause = this.physics?.fail(error, 'a call on a shape or a descriptor') ?? error;
    return new GameError(tick, cause, place, this.game.source);
  }
}
