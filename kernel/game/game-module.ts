import type { Tree } from '../data/data.js';
import { GameError, UsageError } from '../data/errors.js';
import { power } from '../data/maths.js';
import * as api from './api.js';
import { type Game, type GameSource, isGame } from './game.js';
import { Loader } from './loader.js';
import { exactMath, sandboxed } from './sandbox.js';

/** A game file and all that it imports, bundled into one function. Each call is a fresh load. */
export type GameFactory = (
  exports: Tree,
  require: (name: string) => unknown,
  math: Math,
  pow: typeof power,
) => void;

/** Evaluates a bundled game. Values computed at import are as exact as those computed in a tick. */
export function evaluateGame(factory: GameFactory, source: GameSource): Tree & { default: Game } {
  const exports: Tree = {};
  // Libraries draw ids at import. A fixed stream makes that harmless.
  let draws = 0;
  const random = () => (++draws * 0.6180339887498949) % 1;
  const loader = new Loader();
  try {
    sandboxed({ random, timeMs: 0 }, () => factory(exports, () => api, exactMath(loader.random), power));
  } catch (error) {
    throw new GameError(null, error, 'loading the game', source);
  }
  if (!isGame(exports.default))
    throw new UsageError('a game file must end with `export default defineGame({ ... })`');
  return { ...exports, default: { ...exports.default, source, loader } };
}
