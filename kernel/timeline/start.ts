// Loads what a game needs from its host, and starts a timeline of it.

import type { Build } from '../data/build-info.js';
import { freezeData, mapValues } from '../data/data.js';
import { decodeData } from '../data/decode.js';
import { requireInteger, show, UsageError } from '../data/errors.js';
import { digest } from '../data/hasher.js';
import { MAX_PLAYERS } from '../data/limits.js';
import { ENGINE } from '../data/version.js';
import { Engine } from '../game/engine.js';
import { type AnyGame, type Game, type GameDescription, isGame, type PhysicsFlavour } from '../game/game.js';
import type { Start } from '../game/start.js';
import type { Supplies } from '../game/world-state.js';
import { readParams, readPlayerData } from '../input/actions.js';
import { describeField } from '../input/input.js';
import type { PhysicsBuild } from '../physics/build.js';
import type { Asset } from '../world/assets.js';
import type { History } from './keyframes.js';
import type { OpenSave, SaveSource } from './save.js';
import { Timeline } from './timeline.js';

/** The I/O that the kernel leaves to its host. */
export interface Platform {
  loadPhysics(flavour: PhysicsFlavour): Promise<PhysicsBuild>;
  /** For a game that was not bundled. Resolves to what `encodeData` wrote. */
  readAsset(asset: Asset): Promise<Uint8Array>;
}

export interface TimelineStart {
  /** A whole number. Default 1. */
  readonly seed?: number | undefined;
  /** How many are present from the start, or the data of each. Default 1. */
  readonly players?: number | readonly object[] | undefined;
  readonly params?: object;
  readonly saved?: SaveSource | undefined;
}

/** A game with its physics and assets at hand. */
export interface LoadedGame {
  readonly game: Game;
  readonly build: Build;
  readonly physics: PhysicsBuild | undefined;
  readonly assets: readonly (readonly [name: string, bytes: Uint8Array])[];
  /** These two are loaded only for a game that declares them, so that no other downloads their code. */
  readonly Buffers: Supplies['Buffers'];
  readonly saves: Saves | undefined;
}

type Saves = typeof import('./save.js');

export function requireSaves({ game, saves }: LoadedGame): Saves {
  if (saves) return saves;
  throw new UsageError(
    `the game ${show(game.name)} has no saves; give defineGame a save: { version, write, read }`,
  );
}

export async function load(game: AnyGame, platform: Platform): Promise<LoadedGame> {
  if (!isGame(game)) throw new UsageError('expected a game made by defineGame');
  const read = async ([name, asset]: [string, Asset]) =>
    [name, await (game.source?.readAsset(name) ?? platform.readAsset(asset))] as const;
  const [physics, assets, buffers, saves] = await Promise.all([
    game.physics ? platform.loadPhysics(game.physics) : undefined,
    Promise.all(Object.entries(game.assets).map(read)),
    Object.keys(game.buffers).length > 0 ? import('../world/buffers/buffers.js') : undefined,
    game.saveVersion > 0 ? import('./save.js') : undefined,
  ]);
  const build: Build = {
    ...ENGINE,
    physics: physics?.flavour.digest ?? null,
    tickRate: game.tickRate,
    input: mapValues(game.input, describeField),
    game: game.source?.digest ?? null,
    assets: assets.length > 0 ? digest(assets.flat()) : null,
  };
  return { game, build, physics, assets, Buffers: buffers?.Buffers, saves };
}

/** A save brings its seed and params. Those that are given come first. */
export function readStart(game: GameDescription, options: TimelineStart, save?: OpenSave): Start {
  const saved = save?.base64 ?? options.saved;
  if (saved !== undefined && typeof saved !== 'string')
    throw new UsageError(`saved must be base64, got ${show(saved)}`);
  const { seed = save?.seed ?? 1, players = 1, params = {} } = options;
  const isList = Array.isArray(players);
  const count = requireInteger('players', isList ? players.length : players, 0, MAX_PLAYERS);
  return {
    seed: requireInteger('seed', seed, Number.MIN_SAFE_INTEGER),
    players: isList ? Array.from(players, (data) => readPlayerData(game, data)) : count,
    params: Object.freeze({
      ...game.params,
      ...save?.params,
      ...readParams(game.params, params),
    }),
    ...(saved !== undefined && { saved }),
  };
}

/** Runs load and setup. Each timeline decodes its own assets, because typed arrays cannot be frozen. */
export async function startTimeline(
  loaded: LoadedGame,
  options: TimelineStart,
  history?: History,
): Promise<Timeline> {
  const { game, physics, assets, Buffers } = loaded;
  const save = options.saved === undefined ? undefined : requireSaves(loaded).openSave(game, options.saved);
  const start = readStart(game, options, save);
  const decoded = freezeData(Object.fromEntries(assets.map(([name, bytes]) => [name, decodeData(bytes)])));
  const engine = new Engine(game, start, {
    assets: decoded,
    createPhysics: await physics?.reserve(),
    Buffers,
  });
  try {
    await engine.load();
    engine.setUp(save);
  } catch (error) {
    engine.dispose();
    throw error;
  }
  return new Timeline(engine, history);
}
