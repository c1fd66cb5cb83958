// One simulation's state, and the function from one tick to the next. Only the timeline drives it.

import { type ChartState, Charts } from '../charts/charts.js';
import { BufferPool } from '../data/buffer-pool.js';
import { cloneData, copyData, hashData, mergeData, type Tree } from '../data/data.js';
import { GameError, UsageError } from '../data/errors.js';
import { SLOT_MASK } from '../data/limits.js';
import type { TableImage } from '../data/table.js';
import type { Action } from '../input/actions.js';
import type { TickEntry } from '../input/log.js';
import { Players, type Seats } from '../input/players.js';
import type { Physics, PhysicsHost } from '../physics/physics.js';
import type { PhysicsImage } from '../physics/snapshots/snapshots.js';
import { Components, componentBytesPerSlot } from '../world/components.js';
import { Entities, type EntityLook } from '../world/entities.js';
import { Store } from '../world/store.js';
import type { Entity, World } from '../world/world.js';
import { createWorld } from './create-world.js';
import type { AnyParts, Game } from './game.js';
import { sandboxed } from './sandbox.js';

/** What a run starts from. */
export interface Start {
  readonly seed: number;
  readonly players: number;
  readonly params: Readonly<Tree>;
}

export interface EmittedEvent {
  readonly type: string;
  readonly data: unknown;
}

export interface EngineImage {
  readonly tick: number;
  readonly hash: readonly [low: number, high: number];
  readonly state: unknown;
  readonly params: Readonly<Tree>;
  readonly seats: Seats;
  readonly looks: TableImage<EntityLook>;
  readonly charts: TableImage<ChartState>;
  /** Rapier's heap, then from `storeAt` the core's columns, up to `length`. */
  readonly bytes: Uint8Array;
  readonly storeAt: number;
  readonly length: number;
  readonly physics: PhysicsImage | undefined;
}

/** Wrappers and worlds that a game keeps from another simulation must not change this one. */
let writing: Engine | undefined;

export class Engine implements PhysicsHost {
  readonly store: Store;
  readonly entities: Entities;
  readonly components: Components;
  readonly players: Players;
  readonly charts: Charts;
  readonly physics: Physics | undefined;
  readonly world: World<AnyParts>;
  readonly pool = new BufferPool();
  /** The entities that setup made. A checkpoint refers to them, and leaves their meshes out. */
  setupLooks: TableImage<EntityLook> = [];
  tick = 0;
  hash: EngineImage['hash'] = [0, 0];
  state: unknown = {};
  params: Readonly<Tree>;
  /** Emitted since they were last taken. */
  events: EmittedEvent[] = [];
  settingUp = false;
  /** Set by a failed tick, and cleared by a restore. */
  failure: GameError | undefined;

  constructor(
    readonly game: Game,
    readonly start: Start,
    readonly assets: Readonly<Tree>,
    createPhysics: ((host: PhysicsHost) => Physics) | undefined,
  ) {
    this.store = new Store(game.maxEntities, componentBytesPerSlot(game.components));
    this.entities = new Entities(this.store, game.maxEntities);
    this.components = new Components(game.components, this.store, this.entities);
    this.players = new Players(game.codec);
    this.charts = new Charts(game.charts, game.tickRate, this as never);
    this.physics = createPhysics?.(this);
    this.params = start.params;
    this.world = createWorld(this);
    this.store.core.seedRandom(start.seed);
  }

  readonly random = (): number => {
    if (writing !== this) this.requireWritable('drawing a random number');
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

  despawn(entity: Entity): void {
    this.requireWritable('world.despawn');
    if (Number.isInteger(entity) && !this.store.alive(entity)) return;
    const { kind, bodyType } = this.entities.look(entity);
    if (bodyType) this.physics?.detach(entity, kind);
    this.charts.remove(entity & SLOT_MASK);
    this.components.removeAll(entity & SLOT_MASK);
    this.entities.destroy(entity);
  }

  filterContact(a: Entity, b: Entity): boolean {
    return this.game.rules.filterContact?.(this.world, a, b) ?? true;
  }

  /** Shapes and descriptors call into Rapier with no guard before them. */
  #explained(error: unknown): unknown {
    return this.physics?.fail(error, 'a call on a shape or a descriptor') ?? error;
  }

  /** Runs game code that may change the world. */
  #write(work: () => void): void {
    const outer = writing;
    writing = this;
    try {
      sandboxed(this.random, work);
    } catch (error) {
      const [tick, place] = this.settingUp ? [null, 'setup'] : [this.tick, `tick ${this.tick}`];
      this.failure = new GameError(tick, this.#explained(error), place, this.game.source);
      throw this.failure;
    } finally {
      writing = outer;
    }
  }

  setUp(): void {
    const { rules } = this.game;
    this.settingUp = true;
    this.#write(() => {
      if (rules.state) {
        const state = rules.state();
        hashData(this.store.hasher.begin(), 'state', state, true);
        // The function may hand out the same object every time.
        this.state = cloneData(state);
      }
      finished('setup', rules.setup?.(this.world));
      if (rules.chart !== undefined) this.charts.start(0, this.charts.definition(rules.chart), undefined);
      for (let player = 0; player < this.start.players; player++) this.#apply({ join: player });
      this.#settle(0);
    });
    this.settingUp = false;
    this.setupLooks = this.entities.looks.save();
  }

  step({ inputs, actions }: TickEntry): void {
    this.requireWhole();
    this.#write(() => {
      this.players.beginTick(inputs);
      for (const action of actions) this.#apply(action);
      finished('tick', this.game.rules.tick(this.world));
      this.charts.advance();
      this.#settle(this.tick + 1);
    });
  }

  /** Applies actions with no tick. The caller restores afterwards. */
  rehearse(actions: readonly Action[]): void {
    this.#write(() => {
      for (const action of actions) this.#apply(action);
    });
  }

  requireWhole(): void {
    if (this.failure)
      throw new UsageError(
        `the simulation stopped in mid-tick (${this.failure.message}); restore a snapshot or start again`,
      );
  }

  #apply(action: Action): void {
    const { rules } = this.game;
    if ('command' in action)
      finished(
        action.command,
        rules.onCommand?.[action.command]?.(this.world, action.args as never, action.player),
      );
    else if ('params' in action) this.params = Object.freeze({ ...this.params, ...action.params });
    else if ('state' in action) mergeData(this.state as Tree, action.state);
    else if ('away' in action) this.players.setAway(action.away);
    else if ('spectators' in action) this.players.setSpectators(action.spectators);
    else if ('join' in action) {
      if (this.players.seat(action.join, true)) finished('join', rules.join?.(this.world, action.join));
    } else if (this.players.seat(action.leave, false))
      finished('leave', rules.leave?.(this.world, action.leave));
  }

  /** Steps the physics and hashes the result, which is the state at the start of `tick`. */
  #settle(tick: number): void {
    const { core, hasher, header, ids } = this.store;
    this.physics?.step();
    const broken = core.settleMotion();
    if (broken !== 0) throw this.entities.notFinite(ids[broken] as number);
    hasher.begin();
    core.hashBytes(header.byteOffset, header.byteLength);
    this.components.hash();
    hasher.number(tick);
    this.players.hash(hasher);
    hashData(hasher, 'state', this.state, true);
    if (this.params !== this.start.params) hashData(hasher, 'params', this.params);
    this.physics?.images.hash(hasher);
    this.hash = [hasher.flush().low, hasher.high];
    this.tick = tick;
  }

  /** Runs game code that may only look. */
  read<T>(look: (world: World<AnyParts>) => T): T {
    try {
      return sandboxed(this.random, () => look(this.world));
    } catch (error) {
      throw new GameError(
        this.tick,
        this.#explained(error),
        `tick ${this.tick}, observing`,
        this.game.source,
      );
    } finally {
      if (!this.failure) this.physics?.instance.sweep();
    }
  }

  observe(): unknown {
    const { observe } = this.game.rules;
    return observe && this.read((world) => copyData('observe()', observe(world), { lenient: true }));
  }

  save(): EngineImage {
    this.requireWhole();
    const storeAt = this.physics?.heap.imageBytes ?? 0;
    const length = storeAt + this.store.imageBytes;
    const bytes = this.pool.take(length);
    this.store.save(bytes.subarray(storeAt));
    return {
      ...{
        bytes,
        storeAt,
        length,
        tick: this.tick,
        hash: this.hash,
        params: this.params,
        seats: this.players.seats,
      },
      state: cloneData(this.state),
      looks: this.entities.looks.save(),
      charts: this.charts.states.save(),
      physics: this.physics?.images.save(bytes),
    };
  }

  restore(image: EngineImage): void {
    this.store.restore(image.bytes.subarray(image.storeAt));
    this.tick = image.tick;
    this.hash = image.hash;
    this.state = cloneData(image.state);
    this.params = image.params;
    this.players.restore(image.seats);
    this.entities.looks.restore(image.looks);
    this.charts.states.restore(image.charts);
    if (image.physics) this.physics?.images.restore(image.bytes, image.physics);
    this.events = [];
    this.failure = undefined;
  }

  release(image: EngineImage): void {
    this.pool.give(image.bytes);
  }

  memory(): { wasmBytes: number; snapshotBytes: number } {
    return {
      wasmBytes: this.store.bytes.length + (this.physics?.heap.bytes.length ?? 0),
      snapshotBytes: this.pool.bytes,
    };
  }

  dispose(): void {
    this.pool.clear();
    this.physics?.dispose();
  }
}

function finished(name: string, result: unknown): void {
  if (!(result instanceof Promise)) return;
  // Its late failure would only repeat this error.
  result.catch(() => {});
  throw new Error(
    `${name} returned a promise, but a tick runs to its end at once; load files with \`assets\`, and wait with a chart's \`after\``,
  );
}
