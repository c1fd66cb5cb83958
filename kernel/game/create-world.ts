import type { AnyEventObject } from 'xstate';
import type { ChartState } from '../charts/charts.js';
import { copyData } from '../data/data.js';
import { isObject, requireKnownKeys, show } from '../data/errors.js';
import { SLOT_MASK } from '../data/limits.js';
import { readJson } from '../input/actions.js';
import type { Physics } from '../physics/physics.js';
import { checkPose } from '../world/entities.js';
import { Query } from '../world/query.js';
import type { Entity, Pose, Spawn } from '../world/world.js';
import type { AnyParts } from './game.js';
import type { Chart, World } from './world.js';
import type { WorldState } from './world-state.js';

const SPAWN_KEYS = ['kind', 'pose', 'body', 'colliders', 'events', 'with', 'chart', 'chartInput', 'view'];
const NO_COLLISIONS = Object.freeze([]);

/** Looks its chart up on each use, so it stays right across transitions and restores. */
class ChartHandle implements Chart {
  readonly #live: WorldState;
  readonly #entity: Entity;

  constructor(live: WorldState, entity: Entity, name: string | undefined) {
    this.#live = live;
    this.#entity = entity;
    const actual = this.#state.definition.name;
    if (name !== undefined && name !== actual)
      throw new Error(`this chart is ${show(actual)}, not ${show(name)}`);
  }

  get #state(): ChartState {
    const { charts, entities } = this.#live;
    const state = charts.states.get(this.#entity === 0 ? 0 : entities.slot(this.#entity));
    if (state) return state;
    throw new Error(
      this.#entity === 0
        ? "the game's chart is not running; name one with `chart` in defineGame. It starts after setup"
        : `${entities.name(this.#entity)} has no running chart; spawn it with one`,
    );
  }

  send(event: AnyEventObject): void {
    this.#live.requireWritable('chart.send');
    this.#live.charts.send(this.#state, event);
  }
  get value() {
    return this.#state.snapshot.value;
  }
  get context() {
    return this.#state.snapshot.context;
  }
  get done() {
    return this.#state.snapshot.status === 'done';
  }
  matches(value: Chart['value']): boolean {
    return this.#state.snapshot.matches(value);
  }
  hasTag(tag: string): boolean {
    return this.#state.snapshot.hasTag(tag);
  }
}

/** The object that a game's functions are given. */
export function createWorld(live: WorldState): World<AnyParts> {
  const { store, entities, components, players, charts } = live;

  function physics(): Physics {
    if (!live.physics)
      throw new Error('this game has `physics: false`; remove that to use bodies and colliders');
    return live.physics;
  }

  function writableSlot(call: string, entity: Entity): number {
    live.requireWritable(call);
    return entities.slot(entity);
  }

  function spawn(options: Spawn<AnyParts>): Entity {
    live.requireWritable('world.spawn');
    const { kind, pose, with: added, chart, view } = options ?? {};
    if (typeof kind !== 'string') throw new Error("world.spawn needs a kind, such as { kind: 'crate' }");
    const physical = options.body !== undefined || options.colliders !== undefined;
    // All is checked first, so that a refused spawn leaves nothing behind.
    try {
      requireKnownKeys('key', options, SPAWN_KEYS);
      if (pose !== undefined) checkPose(pose);
      if (physical) physics().check(options as Spawn);
      for (const name in added) components.check(name, added[name]);
    } catch (error) {
      if (error instanceof Error) error.message = `spawning ${kind}: ${error.message}`;
      throw error;
    }
    const definition = chart === undefined ? undefined : charts.definition(chart);
    const entity = entities.create(kind, view && copyData('view', view, { lenient: true }));
    const slot = entity & SLOT_MASK;
    if (physical) physics().attach(entity, options as Spawn);
    else if (pose) entities.place(slot, pose);
    for (const name in added) components.add(slot, name, added[name]);
    if (definition) charts.start(entity, definition, options.chartInput);
    return entity;
  }

  function place(entity: Entity, pose: Partial<Pose>, teleport: boolean): void {
    const slot = writableSlot(teleport ? 'world.teleport' : 'world.move', entity);
    checkPose(pose);
    if (!live.physics?.place(entity, pose, teleport)) entities.place(slot, pose);
    if (teleport) entities.markTeleported(slot);
  }

  const world: World<AnyParts> = {
    get tick() {
      return live.tick;
    },
    dt: 1 / live.game.tickRate,
    seed: live.start.seed,
    random: live.random,
    get state() {
      return live.state;
    },
    set state(state) {
      live.requireWritable('assigning world.state');
      live.state = state;
    },
    get params() {
      return live.params;
    },
    assets: live.assets as never,
    get resources() {
      return live.resources;
    },

    get players() {
      return players.roster.present;
    },
    get away() {
      return players.roster.away;
    },
    get spectators() {
      return players.roster.spectators;
    },
    player: (player) => players.data(player) as never,
    input: (player) => players.input(player),
    pressed: (player, name) => players.edge(player, name) > 0,
    released: (player, name) => players.edge(player, name) < 0,

    spawn,
    despawn: (entity) => live.despawn(entity),
    alive: (entity) => store.alive(entity),
    kind: (entity) =>
      (!store.alive(entity) && live.physics?.collisions.kindOfGone(entity)) ||
      entities.appearance(entity).kind,
    pose(entity) {
      const slot = entities.slot(entity);
      return live.physics?.pose(slot) ?? entities.pose(slot);
    },
    move: (entity, pose) => place(entity, pose, false),
    teleport: (entity, pose) => place(entity, pose, true),

    get: (entity, name) => components.get(entity, name) as never,
    has: (entity, name) => components.has(entity, name),
    add(entity, name, fields) {
      const slot = writableSlot('world.add', entity);
      components.check(name, fields);
      components.add(slot, name, fields);
    },
    remove: (entity, name) => components.remove(writableSlot('world.remove', entity), name),
    query: (...names) => components.query(names),
    ofKind: (kind) => new Query(store, entities.listKind(kind)),
    columns: (name) => components.columns(name) as never,
    slot: (entity) => entities.slot(entity),
    buffer: (name) => live.buffer(name).cells as never,

    get rapier() {
      return physics().rapier;
    },
    get physics() {
      return physics().world;
    },
    body: (entity) => physics().body(entity),
    entityOf(part) {
      if (!isObject(part)) throw new Error(`world.entityOf needs a collider or a body, got ${show(part)}`);
      return physics().entityOf(part);
    },
    character: (entity, options) => physics().controllers.get(entity, 'character', options),
    vehicle: (entity) => physics().controllers.get(entity, 'vehicle'),
    pid: (entity, options) => physics().controllers.get(entity, 'pid', options),
    get contactForces() {
      return live.physics?.corrections.contactForces.list ?? NO_COLLISIONS;
    },
    get collisions() {
      return live.physics?.collisions.last.list ?? NO_COLLISIONS;
    },

    chart: (entity = 0, name?: string) => new ChartHandle(live, entity, name),
    emit(type, data) {
      live.requireWritable('world.emit');
      if (typeof type !== 'string')
        throw new Error(`world.emit needs a type, such as 'bump', got ${show(type)}`);
      live.events.push({ type, data: copyData(`event ${type}, data`, data, { lenient: true }) });
    },
    end(result = {}) {
      live.requireWritable('world.end');
      live.ending ??= Object.freeze({ tick: live.tick, result: readJson('the result of world.end', result) });
    },
    get ended() {
      return live.ending !== undefined;
    },
  };
  // A field added to the world would be state that no snapshot holds.
  return Object.freeze(world);
}
