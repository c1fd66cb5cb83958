import { readText } from '../../bindings/node/files.js';
import { isPlainObject } from '../../kernel/data/data.js';
import { UsageError } from '../../kernel/data/errors.js';
import { MAX_TAPE_BYTES } from '../../kernel/data/limits.js';
import type { GameDescription } from '../../kernel/game/game.js';
import type { Tape } from '../../kernel/tape/format.js';
import { type OpenTape, parseTape, readTape } from '../../kernel/tape/read.js';

export interface TapeFile extends OpenTape {
  /** Empty for a tape that was given as an object. */
  readonly path: string;
}

export function inFile<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof UsageError && path ? new UsageError(`${path}: ${error.message}`) : error;
  }
}

export async function readJsonFile(path: string): Promise<unknown> {
  const text = await readText(path, MAX_TAPE_BYTES);
  return inFile(path, () => parseTape(text));
}

/** `withoutHashes` ignores what was recorded, so that even damaged hashes can be recorded again. */
export async function openTape(
  source: string | Tape,
  game: GameDescription,
  withoutHashes = false,
): Promise<TapeFile> {
  const path = typeof source === 'string' ? source : '';
  const json = typeof source === 'string' ? await readJsonFile(source) : source;
  return {
    path,
    ...inFile(path, () =>
      readTape(withoutHashes && isPlainObject(json) ? { ...json, hashes: undefined } : json, game),
    ),
  };
}
