import type { IncomingMessage, ServerResponse } from 'node:http';
import sirv from 'sirv';
import { GameFile } from '../../bindings/node/game-file.js';
import { saveTape } from '../../bindings/vite/save-tape.js';
import { messageOf } from '../../kernel/data/errors.js';
import { readStart } from '../../kernel/timeline/start.js';
import { type BuiltPage, buildPage } from './build-page.js';
import { listen } from './server.js';
import { openTape, type TapeFile } from './tapes.js';

interface PlayOptions {
  game: string;
  out: string;
  tape?: string | undefined;
  seed?: number | undefined;
  players?: number | undefined;
  host: string;
  port: number;
  /** What is wrong with a tape under this game. */
  problemsOf(file: GameFile, tape: TapeFile): Promise<readonly string[]>;
}

/** The default page, for the game as it was when it was opened. */
interface Edition {
  /** Of the code and the assets. */
  readonly identity: string;
  readonly file: GameFile;
  readonly page: BuiltPage;
}

async function openEdition(game: string, last?: Edition): Promise<Edition> {
  const file = await GameFile.open(game);
  const identity = JSON.stringify([file.bundle.code, (await file.load()).build]);
  if (identity === last?.identity) return last;
  const page = await buildPage(game);
  last?.page.remove();
  return { identity, file, page };
}

/** Serves the default page for a game until the process ends, built again after an edit. Returns its address. */
export async function servePlay(
  { game, out, tape, seed = 1, players = 1, host, port, problemsOf }: PlayOptions,
  say: (line: string) => void,
): Promise<string> {
  /** What the page is given. It shows the notes. */
  async function optionsFor(file: GameFile) {
    const start = readStart(file.game, { seed, players });
    if (!tape) return { start };
    const opened = await openTape(tape, file.game);
    const problems = await problemsOf(file, opened);
    return { start, tape: opened.source, notes: problems.map((problem) => `${tape}: ${problem}`) };
  }

  let edition = await openEdition(game);
  let options = await optionsFor(edition.file);
  let turn: Promise<unknown> = Promise.resolve();
  for (const note of options.notes ?? []) say(note);
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(0));

  /** Builds take turns, so that a slow one cannot finish after a newer one. */
  function refresh(): Promise<void> {
    const refreshed = turn.then(async () => {
      edition = await openEdition(game, edition);
      options = await optionsFor(edition.file);
    });
    turn = refreshed.catch(() => {});
    return refreshed;
  }

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const answer = (status: number, body: string) =>
      response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' }).end(body);
    const [path] = (request.url ?? '').split('?');
    const bytes = options.tape instanceof Uint8Array && options.tape;
    // A compact tape may be too long to list, so the page asks for its bytes.
    if (path === '/options')
      return answer(200, JSON.stringify(bytes ? { ...options, tape: '/compact' } : options));
    if (path === '/compact' && bytes)
      return response.writeHead(200, { 'content-type': 'application/octet-stream' }).end(bytes);
    if (path === '/tape' && request.method === 'POST')
      return saveTape(request, edition.file.game, out).then(
        (saved) => {
          say(`saved ${saved}`);
          answer(200, `Saved ${saved}`);
        },
        (error) => answer(400, `Not saved: ${messageOf(error)}`),
      );
    try {
      if (path === '/' || path === '/index.html') await refresh();
    } catch (error) {
      return answer(500, `${messageOf(error)}\n\nFix it, and reload this page.`);
    }
    return sirv(edition.page.folder, { dev: true })(request, response);
  }
  return (await listen(handle, { host, port })).url;
}
