// One simulation, and the function from one tick to the next. Only the timeline steps and restores it.

import { cloneData, copyData, hashData } from '../data/data.js';
import { GameError, UsageError } from '../data/errors.js';
import { StateGuard } from '../data/state-guard.js';
import type { Action } from '../input/actions.js';
import type { TickEntry } from '../input/log.js';
import type { Roster } from '../input/players.js';
import type { BufferHistory } from '../world/buffers/buffers.js';
import type { Poses } from '../world/store.js';
import type { Entity, Pose } from '../world/world.js';
import { applyAction, finished, join } from './apply.js';
import { type Dump, dump } from './dump.js';
import type { AnyParts, Game } from './game.js';
import { surroundingsOf } from './predict.js';
import { type Encoder, type EngineSnapshot, Snapshots } from './snapshots.js';
import { countPlayers, type SavedData, type Start } from './start.js';
import type { World } from './world.js';
import {
  type EmittedEvent,
  type GameEnding,
  type Supplies,
  type TickHash,
  WorldState,
} from './world-state.js';

export class Engine {
  readonly #live: WorldState;
  readonly #snapshots: Snapshots;

  constructor(
    readonly game: Game,
    readonly start: Start,
    supplies: Supplies,
  ) {
    this.#live = new WorldState(game, start, supplies);
    this.#snapshots = new Snapshots(this.#live);
  }

  get tick(): number {
    return this.#live.tick;
  }

  get hash(): TickHash {
    return this.#live.hash;
  }

  /** Set by a failed tick, and cleared by a restore. */
  get failure(): GameError | undefined {
    return this.#live.failure;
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

  get poses(): Poses {
    return this.#live.store;
  }

  /** These two tables never change, and share the pages that are as they were. */
  appearances(): EngineSnapshot['appearances'] {
    return this.#live.entities.appearances.save();
  }

  charts(): EngineSnapshot['shared']['charts'] {
    return this.#live.charts.states.save();
  }

  buffer(name: string): BufferHistory {
    return this.#live.buffer(name);
  }

  takeEvents(): EmittedEvent[] {
    return this.#live.events.splice(0);
  }

  async load(): Promise<void> {
    const live = this.#live;
    const { rules, loader, source } = this.game;
    if (!rules.load) return;
    const { core } = live.store;
    const { params, assets } = live;
    const { seed } = this.start;
    // A stream of its own, so that what load draws does not move the world's.
    core.seedRandom(-1 - seed);
    try {
      live.resources = await loader.run(core.nextRandom, (random) =>
        rules.load?.({ seed, params, assets: assets as never, random }),
      );
    } catch (error) {
      throw new GameError(null, error, 'load', source);
    }
  }

  setUp(save?: SavedData): void {
    const live = this.#live;
    const { rules } = this.game;
    live.store.core.seedRandom(this.start.seed);
    live.write(() => {
      if (rules.state) {
        const state = rules.state();
        hashData(live.store.hasher.begin(), 'state', state, new StateGuard());
        // The function may hand out the same object every time, or a frozen one.
        live.state = copyData('state', state, { lenient: true });
      }
      finished('setup', rules.setup?.(live.world));
      if (rules.chart !== undefined) live.charts.start(0, live.charts.definition(rules.chart), undefined);
      const { players } = this.start;
      for (let player = 0; player < countPlayers(this.start); player++)
        join(live, player, typeof players === 'number' ? undefined : players[player]);
      if (save) finished('save.read', rules.save?.read(live.world, save.data, save.version));
      live.settle(0);
    });
    live.settingUp = false;
    this.#snapshots.noteSetup();
  }

  step({ inputs, actions }: TickEntry): void {
    const live = this.#live;
    this.requireWhole();
    live.write(() => {
      live.players.beginTick(inputs);
      for (const action of actions) applyAction(live, action);
      finished('tick', this.game.rules.tick(live.world));
      live.charts.advance();
      live.settle(this.tick + 1);
    });
  }

  /** Leaves the bodies far from a player out of all steps until the next restore, and returns their entities. */
  cull(player: number): Entity[] {
    const { physics, world } = this.#live;
    const { predict } = this.game.rules;
    if (!physics || !predict) return [];
    return this.#live.write(() => physics.culling.freeze(surroundingsOf(predict, world, player)));
  }

  requireWhole(): void {
    if (this.failure)
      throw new UsageError(
        `the simulation stopped in mid-tick (${this.failure.message}); restore a snapshot or start again`,
      );
  }

  read<T>(reader: (world: World<AnyParts>) => T, doing = 'observing'): T {
    return this.#live.read(reader, doing);
  }

  observe(): unknown {
    const { observe } = this.game.rules;
    return observe && this.read((world) => copyData('observe()', observe(world), { lenient: true }));
  }

  /** Runs `work`, then undoes whatever it did. */
  #leavingNoTrace<T>(work: () => T): T {
    const snapshot = this.save();
    const { state } = this.#live;
    // `work` gets a copy, so that the state's own objects keep their identity.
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
      this.#live.write(() => {
        for (const action of actions) applyAction(this.#live, action);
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
    return dump(this.#live, deep);
  }

  save(): EngineSnapshot {
    this.requireWhole();
    return this.#snapshots.save();
  }

  /** The memory that a snapshot holds and does not share with an earlier one. */
  sizeOf(snapshot: EngineSnapshot, earlier: EngineSnapshot | undefined): number {
    return this.#snapshots.sizeOf(snapshot, earlier);
  }

  restore(snapshot: EngineSnapshot): void {
    this.#snapshots.restore(snapshot);
  }

  release(snapshot: EngineSnapshot): void {
    this.#snapshots.release(snapshot);
  }

  export(encode: Encoder): Uint8Array {
    this.requireWhole();
    return this.#snapshots.export(encode);
  }

  import(bytes: Uint8Array): void {
    this.#snapshots.import(bytes);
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

  memory() {
    const { store, physics } = this.#live;
    return {
      wasmBytes: store.bytes.length + (physics?.heap.bytes.length ?? 0),
      snapshotBytes: this.#snapshots.bytes,
    };
  }

  /** The columns in use, Rapier's memory, and what is allocated in it. It walks the whole heap, so it is slow. */
  report() {
    const { store, physics } = this.#live;
    return {
      columnBytes: store.snapshotBytes,
      rapierBytes: physics?.heap.bytes.length ?? 0,
      allocatedBytes: physics?.heap.usedBytes() ?? 0,
    };
  }

  dispose(): void {
    this.#snapshots.dispose();
    this.#live.physics?.dispose();
  }
}
