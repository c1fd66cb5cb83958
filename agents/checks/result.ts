import type { GameError } from '../../kernel/data/errors.js';
import type { Progress } from '../project/progress.js';

/** What every check that starts a browser takes. */
export interface BrowserOptions {
  /** A path, or `chromium`. `verify` also takes `firefox` and `webkit`. */
  browser?: string | undefined;
  progress?: Progress | undefined;
}

/** What every check returns. Each adds its own measurements. */
export interface Result {
  readonly ok: boolean;
  /** One line for each thing that is wrong. */
  readonly problems: readonly string[];
  /** What is worth knowing, and does not fail the check. */
  readonly warnings: readonly string[];
  /** Present if it found no problem, but could not make its main test: says what is missing, in a word or two. */
  readonly incomplete?: string;
  /** Present if the game threw. */
  readonly error?: { readonly tick: number | null; readonly message: string; readonly stack: string };
}

export function resultOf(problems: readonly string[], warnings: readonly string[] = []): Result {
  return { ok: problems.length === 0, problems, warnings };
}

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
