import { createReadStream } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { readText, requireFile } from '../../bindings/node/files.js';
import { UsageError } from '../../kernel/data/errors.js';
import { MAX_COMPACT_TAPE_BYTES, MAX_TAPE_BYTES } from '../../kernel/data/limits.js';
import type { GameDescription } from '../../kernel/game/game.js';
import { isCompactTape } from '../../kernel/tape/compact/blocks.js';
import type { TapeSource } from '../../kernel/tape/format.js';
import { type OpenTape, parseTape, readTape } from '../../kernel/tape/read.js';

export interface TapeFile extends OpenTape {
  /** Empty for a tape that was given as an object. */
  readonly path: string;
}

export const TORN =
  'this tape was never closed: its match still runs, or its server was killed. Its whole blocks were read';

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

/** What `readTape` takes, from a file in either format. */
export async function readTapeFile(path: string): Promise<unknown> {
  await requireFile(path, MAX_COMPACT_TAPE_BYTES);
  const start = await buffer(createReadStream(path, { end: 15 }));
  return isCompactTape(start) ? readFile(path) : readJsonFile(path);
}

/** `withoutHashes` ignores what was recorded, so that even damaged hashes can be recorded again. */
export async function openTape(
  source: string | TapeSource,
  game: GameDescription,
  withoutHashes = false,
): Promise<TapeFile> {
  const path = typeof source === 'string' ? source : '';
  const contents = typeof source === 'string' ? await readTapeFile(source) : source;
  return { path, ...inFile(path, () => readTape(contents, game, { withoutHashes })) };
}
