import { GameError, messageOf, UsageError } from '../../kernel/data/errors.js';
import { gameFrames } from './format.js';

/** The message, with the game's stack if the game threw, and ours if the fault is not one that we know. */
export function failureText(error: unknown): string {
  const lines = [`sametick: ${messageOf(error)}`];
  if (error instanceof GameError) lines.push(...gameFrames(error.stack));
  else if (error instanceof Error && !(error instanceof UsageError))
    lines.push(...(error.stack ?? '').split('\n').slice(1, 6));
  return lines.join('\n');
}
