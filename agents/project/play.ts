import type { IncomingMessage, ServerResponse } from 'node:http';
import { GameFile } from '../../bindings/node/game-file.js';
import { saveTape } from '../../bindings/vite/save-tape.js';
import { messageOf } from '../../kernel/data/errors.js';
import { readStart } from '../../kernel/timeline/start.js';
import { buildPage } from './build-page.js';
import { serveFolder } from './server.js';
import { openTape } from './tapes.js';

interface PlayOptions {
  game: string;
  out: string;
  tape?: string | undefined;
  seed?: number | undefined;
  players?: number | undefined;
  host: string;
  port: number;
}

/** Serves the default page for a game until the process ends. Returns its address. */
export async function servePlay(
  { game, out, tape, seed = 1, players = 1, host, port }: PlayOptions,
  say: (line: string) => void,
): Promise<string> {
  const file = await GameFile.open(game);
  const options = tape
    ? { tape: (await openTape(tape, file.game)).tape }
    : readStart(file.game, { seed, players });
  const page = await buildPage(game);
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(0));

  function handle(request: IncomingMessage, response: ServerResponse): boolean {
    const answer = (status: number, body: string) =>
      response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' }).end(body);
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
