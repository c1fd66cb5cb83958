// Loads what a game needs from its host, and starts a timeline of it.

import { type Build, ENGINE } from '../data/build-info.js';
import { decodeData } from '../data/codec.js';
import { freezeData } from '../data/data.js';
import { requireInteger, UsageError } from '../data/errors.js';
import { digest } from '../data/hasher.js';
import { MAX_PLAYERS } from '../data/limits.js';
import { Engine, type Start } from '../game/engine.js';
import { type AnyGame, type Game, isGame, type PhysicsFlavour } from '../game/game.js';
import { type ActionRules, readParams, readPlayerData } from '../input/actions.js';
import { describeField } from '../input/input.js';
import type { PhysicsBuild } from '../physics/build.js';
import type { Asset } from '../world/assets.js';
import type { History } from './keyframes.js';
import { Timeline } from './timeline.js';

/** The I/O that the kernel leaves to its host. */
export interface Platform {
  loadPhysics(flavour: PhysicsFlavour): Promise<PhysicsBuild>;
  /** For a game that was not bundled. Resolves to what `encodeData` wrote. */
  readAsset(asset: Asset): Promise<Uint8Array>;
}

export interface StartOptions {
  /** A whole number. Default 1. */
  readonly seed?: number;
  /** How many are present from the start, or the data of each. Default 1. */
  readonly players?: number | readonly object[];
  readonly params?: object;
}

/** A game with its physics and assets at hand. */
export interface LoadedGame {
  readonly game: Game;
  readonly build: Build;
  readonly physics: PhysicsBuild | undefined;
  readonly assets: readonly (readonly [name: string, bytes: Uint8Array])[];
}

export async function load(game: AnyGame, platform: Platform): Promise<LoadedGame> {
  if (!isGame(game)) throw new UsageError('expected a game made by defineGame');
  const read = async ([name, asset]: [string, Asset]) =>
    [name, await (game.source?.readAsset(name) ?? platform.readAsset(asset))] as const;
  const [physics, assets] = await Promise.all([
    game.physics ? platform.loadPhysics(game.physics) : undefined,
    Promise.all(Object.entries(game.assets).map(read)),
  ]);
  const build: Build = {
    ...ENGINE,
    physics: physics?.flavour.digest ?? null,
    tickRate: game.tickRate,
    input: Object.fromEntries(
      Object.entries(game.input).map(([name, field]) => [name, describeField(field)]),
    ),
    game: game.source?.digest ?? null,
    assets: assets.length > 0 ? digest(assets.flat()) : null,
  };
  return { game, build, physics, assets };
}

export function readStart(game: ActionRules, { seed = 1, players = 1, params = {} }: StartOptions): Start {
  const isList = Array.isArray(players);
  const count = requireInteger('players', isList ? players.length : players, 0, MAX_PLAYERS);
  return {
    seed: requireInteger('seed', seed, Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER),
    players: isList ? Array.from(players, (data) => readPlayerData(game, data)) : count,
    params: Object.freeze({ ...game.params, ...readParams(game.params, params) }),
  };
}

/** Runs load and setup. Each timeline decodes its own assets, because typed arrays cannot be frozen. */
export async function startTimeline(
  { game, physics, assets }: LoadedGame,
  options: StartOptions,
  history?: History,
): Promise<Timeline> {
  const start = readStart(game, options);
  const decoded = freezeData(Object.fromEntries(assets.map(([name, bytes]) => [name, decodeData(bytes)])));
  const engine = new Engine(game, start, decoded, await physics?.reserve());
  try {
    await engine.load();
    engine.setUp();
  } catch (error) {
    engine.dispose();
    throw error;
  }
  return new Timeline(engine, history);
}
