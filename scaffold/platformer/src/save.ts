// The saved game. It holds progress and not the engine's state, so it still opens after the game is updated.
import type { Progress } from './rules/parts.js';

const KEY = 'skerry-post';
const VERSION = 1;

/** Undefined if there is none, it is damaged, or the browser allows no storage. */
export function loadProgress(): Progress | undefined {
  try {
    const { version, level, flag, letters } = JSON.parse(localStorage.getItem(KEY) ?? '{}');
    const whole =
      version === VERSION &&
      [level, flag].every(Number.isInteger) &&
      letters.every((name: unknown) => typeof name === 'string');
    return whole ? { level, flag, letters } : undefined;
  } catch {
    return undefined;
  }
}

/** Returns whether it was stored. */
export function saveProgress(progress: Progress): boolean {
  try {
    localStorage.setItem(KEY, JSON.stringify({ version: VERSION, ...progress }));
    return true;
  } catch {
    return false;
  }
}
