import type { GameError } from '../../kernel/data/errors.js';

import type { Result } from './result.js';

/** What a check that runs a tape adds to its result. */
export interface Outcome extends Result {
  /** How many ticks ran. */
  readonly ticks: number;
  /** Of the last state reached. */
  readonly hash: string;
  /** How many ticks' hashes were found equal. */
  readonly compared: number;
  /** The first tick whose result differs: the value of `world.tick` while it ran. */
  readonly firstMismatch: number | null;
}

export function errorField(error: GameError | undefined): Pick<Outcome, 'error'> {
  return error ? { error: { tick: error.tick, message: error.message, stack: error.stack ?? '' } } : {};
}
