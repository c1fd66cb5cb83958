import { GameError, messageOf, UsageError } from '../../kernel/data/errors.js';
import { gameFrames } from './format.js';

/** The message, with the game's stack if the game threw, and ours if the fault is not one that we know. */
export function failureText(error: unknown): string {
  const stack =
    error instanceof GameError
      ? gameFrames(error.stack)
      : error instanceof UsageError
        ? []
        : (error as Error).stack?.split('\n').slice(1, 6);
  return [`sametick: ${messageOf(error)}`, ...(stack ?? [])].join('\n');
}
