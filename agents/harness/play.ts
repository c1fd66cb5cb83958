import { existsSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { isIP } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { writeAtomically } from '../../bindings/node/files.js';
import { GameFile } from '../../bindings/node/game-file.js';
import { messageOf, UsageError } from '../../kernel/errors.js';
import type { GameDescription } from '../../kernel/game.js';
import { MAX_TAPE_BYTES } from '../../kernel/limits.js';
import { readStart } from '../../kernel/session.js';
import { parseTape, readTape } from '../../kernel/tape/read.js';
import { formatTape } from '../../kernel/tape/write.js';
import { openTape } from '../checks/tapes.js';
import { buildPage } from './build-page.js';
import { serveFolder } from './server.js';

interface PlayOptions {
  game: string;
  out: string;
  tape?: string | undefined;
  seed?: number | undefined;
  players?: number | undefined;
  host: string;
  port: number;
}

/** Names taken by saves that are still being written. */
const claimed = new Set<string>();

/** Writes a posted tape under a name that is not taken. Only the page itself may post one. */
async function saveTape(request: IncomingMessage, game: GameDescription, folder: string): Promise<string> {
  const { origin, host = '' } = request.headers;
  const hostname = host.replace(/:\d+$/, '').replace(/^\[|\]$/g, '');
  if (origin !== `http://${host}` || !(hostname === 'localhost' || isIP(hostname)))
    throw new UsageError("only the game's own page may save a tape");
  if (!(Number(request.headers['content-length']) <= MAX_TAPE_BYTES))
    throw new UsageError(`a tape holds at most ${MAX_TAPE_BYTES >>> 20} MB`);
  const { tape } = readTape(parseTape(await text(request)), game);
  const nameOf = (number: number) => join(folder, `${game.name.replace(/[^\p{L}\p{N}_-]+/gu, '-')}-${number}.json`);
  let number = 1;
  while (claimed.has(nameOf(number)) || existsSync(nameOf(number))) number++;
  claimed.add(nameOf(number));
  await writeAtomically(nameOf(number), formatTape(tape));
  return nameOf(number);
}

/** Serves the default page for a game until the process ends. Returns its address. */
export async function servePlay(
  { game, out, tape, seed = 1, players = 1, host, port }: PlayOptions,
  say: (line: string) => void,
): Promise<string> {
  const file = await GameFile.open(game);
  const options = tape ? { tape: (await openTape(tape, file.game)).tape } : readStart(file.game.params, { seed, players });
  const page = await buildPage(game);
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(0));

  function handle(request: IncomingMessage, response: ServerResponse): boolean {
    const answer = (status: number, body: string) => response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' }).end(body);
    if (request.url === '/options') answer(200, JSON.stringify(options));
    else if (request.url === '/tape' && request.method === 'POST')
      saveTape(request, file.game, out).then(
        (path) => {
          say(`saved ${path}`);
          answer(200, `Saved ${path}`);
        },
        (error) => answer(400, `Not saved: ${messageOf(error)}`),
      );
    else return false;
    return true;
  }
  return (await serveFolder(page.folder, { host, port, handle })).url;
}
