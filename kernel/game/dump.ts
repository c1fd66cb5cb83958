import { chartData } from '../charts/charts.js';
import { isSparse, isTypedArray, mapValues, type Tree } from '../data/data.js';
import { isObject, show } from '../data/errors.js';
import { hashToHex } from '../data/hasher.js';
import { RANDOM, SLOTS_USED } from '../data/layout.js';
import { MOTION } from '../world/store.js';
import type { WorldState } from './world-state.js';

/** All that the tick hash covers, as JSON. Entities are keyed by kind and number, such as `crate 17`. */
export interface Dump {
  readonly tick: number;
  readonly hash: string;
  readonly inputs: Readonly<Tree>;
  readonly params: Readonly<Tree>;
  readonly state: unknown;
  readonly entities: Readonly<Record<string, Readonly<Tree>>>;
  readonly [part: string]: unknown;
}

/** What JSON would lose becomes text, and a list with holes an object. */
function toJson(value: unknown): unknown {
  if (typeof value === 'number') return Number.isFinite(value) && !Object.is(value, -0) ? value : show(value);
  if (!isObject(value)) return value === undefined ? 'undefined' : value;
  if (Array.isArray(value) && isSparse(value)) return toJson({ ...value, length: value.length });
  if (Array.isArray(value) || isTypedArray(value)) return Array.from(value as unknown[], toJson);
  return mapValues(value, toJson);
}

export function dump(live: WorldState, deep: boolean): Dump {
  const { store, entities, components, charts, players, physics } = live;
  const { controllers = [], ...rest } = physics?.snapshots.describe() ?? {};
  const fields = (at: number, names: string) =>
    Object.fromEntries([...names].map((name, index) => [name, store.motion[at + index]]));
  /** Four words of the header. */
  const hex = (offset: number) =>
    Array.from(store.header.subarray(offset / 4, offset / 4 + 4), (word) => (word >>> 0).toString(16)).join(
      ' ',
    );
  const chartOf = (slot: number) => {
    const state = charts.states.get(slot);
    return state && { chart: chartData(state) };
  };
  const described: Record<string, Tree> = {};
  entities.appearances.forEach(({ entity, bodyType }, slot) => {
    const at = slot * MOTION.stride;
    described[entities.name(entity)] = {
      ...components.dump(slot),
      ...chartOf(slot),
      ...(deep && bodyType && physics?.snapshots.describeDeep(entity)),
      ...(bodyType && {
        linvel: fields(at + MOTION.linvel, 'xyz'),
        angvel: fields(at + MOTION.angvel, 'xyz'),
        sleeping: store.motion[at + MOTION.sleeping] !== 0,
      }),
      position: fields(at + MOTION.position, 'xyz'),
      rotation: fields(at + MOTION.rotation, 'xyzw'),
      teleports: store.motion[at + MOTION.teleports],
    };
  });
  for (const { entity, type, state } of controllers)
    Object.assign(described[entities.name(entity)] ?? {}, { [type]: state });
  // Causes come before their effects, so that the first difference is the most telling.
  return toJson({
    tick: live.tick,
    inputs: Object.fromEntries(players.roster.present.map((player) => [player, players.input(player)])),
    away: players.roster.away,
    spectators: players.roster.spectators,
    ...(players.roster.data.length > 0 && { players: players.roster.data }),
    params: live.params,
    random: hex(RANDOM),
    state: live.state,
    ...(live.ending && { ending: live.ending }),
    ...(live.buffers && { buffers: live.buffers.dump() }),
    ...chartOf(0),
    entities: described,
    ...(physics && { ...rest, collisions: physics.collisions.last.list }),
    allocator: hex(SLOTS_USED),
    hash: hashToHex(...live.hash),
  }) as Dump;
}
