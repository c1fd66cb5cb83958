import type { GameError } from '../../kernel/data/errors.js';

/** What every check reports. */
export interface Outcome {
  readonly ok: boolean;
  /** How many ticks ran. */
  readonly ticks: number;
  /** Of the last state reached. */
  readonly hash: string;
  /** How many ticks' hashes were found alike. */
  readonly compared: number;
  /** The first tick whose result differs: the value of `world.tick` while it ran. */
  readonly firstMismatch: number | null;
  /** One line for each thing that is wrong. */
  readonly problems: readonly string[];
  /** Present if the game threw. */
  readonly error?: { readonly tick: number | null; readonly message: string; readonly stack: string };
}

export function errorField(error: GameError | undefined): Pick<Outcome, 'error'> {
  return error ? { error: { tick: error.tick, message: error.message, stack: error.stack ?? '' } } : {};
}
