import { mkdir, rm, writeFile } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { UsageError } from '../../kernel/data/errors.js';
import { MAX_TAPE_BYTES } from '../../kernel/data/limits.js';
import type { GameDescription } from '../../kernel/game/game.js';
import { parseTape, readTape } from '../../kernel/tape/read.js';
import { formatTape } from '../../kernel/tape/write.js';
import { writeAtomically } from '../node/files.js';

/** Any site can point a name of its own at this machine, so only an address or `localhost` shows that the page is ours. */
function requireOwnPage({ headers }: IncomingMessage): void {
  const host = String(headers.host ?? headers[':authority']);
  const name = host.replace(/:\d+$/, '').replace(/^\[|\]$/g, '');
  if (headers.origin?.replace(/^https?:\/\//, '') !== host || !(/(^|\.)localhost$/.test(name) || isIP(name)))
    throw new UsageError("only the game's own page may save a tape, opened at localhost or at an IP address");
}

/** Creates the file, so that no other save, in any process, takes the same name. */
async function claimName(folder: string, stem: string): Promise<string> {
  await mkdir(folder, { recursive: true });
  for (let number = 1; ; number++) {
    const path = join(folder, `${stem}-${number}.json`);
    try {
      await writeFile(path, '', { flag: 'wx' });
      return path;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
  }
}

/** Writes a posted tape under a name that is not taken, and returns its path. */
export async function saveTape(
  request: IncomingMessage,
  game: GameDescription,
  folder: string,
): Promise<string> {
  requireOwnPage(request);
  if (!(Number(request.headers['content-length']) <= MAX_TAPE_BYTES))
    throw new UsageError(`a tape holds at most ${MAX_TAPE_BYTES >>> 20} MB`);
  const { tape } = readTape(parseTape(await text(request)), game);
  const path = await claimName(folder, game.name.replace(/[^\p{L}\p{N}_-]+/gu, '-'));
  await writeAtomically(path, formatTape(tape)).catch(async (error) => {
    await rm(path, { force: true });
    throw error;
  });
  return path;
}
