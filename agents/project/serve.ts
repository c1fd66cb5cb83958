import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { randomName } from '../../bindings/net/addresses.js';
import { requireFile } from '../../bindings/node/files.js';
import { GameFile } from '../../bindings/node/game-file.js';
import { matchSetup } from '../../bindings/server/hosted-match.js';
import { Rooms, type RoomsOptions } from '../../bindings/server/rooms.js';
import { show, UsageError } from '../../kernel/data/errors.js';
import { Match } from '../../kernel/net/server/match.js';
import { type Site, servePage } from './server.js';

export interface ServeOptions extends RoomsOptions {
  readonly game: string;
  /** The game's own build folder. Default: a build of a page that draws its colliders. */
  readonly dist?: string | undefined;
  readonly host: string;
  readonly port: number;
}

const DEFAULT_PAGE = fileURLToPath(new URL('./default-page/online.js', import.meta.url));

function readOrigin(origin: string): string {
  if (!/^https?:\/\//.test(origin) || !URL.canParse(origin))
    throw new UsageError(`an origin looks like https://example.com, got ${show(origin)}`);
  return new URL(origin).origin;
}

/** Sends whoever comes with no room to a new one, so that the address in their bar is the link to share. */
function giveRoom({ url = '' }: IncomingMessage, response: ServerResponse): boolean {
  if (url !== '/' && !url.startsWith('/?')) return false;
  const query = new URLSearchParams(url.slice(2));
  if (query.has('room')) return false;
  query.set('room', randomName(6));
  response.writeHead(302, { location: `?${query}`, 'cache-control': 'no-store' }).end();
  return true;
}

/** Serves a game's page and its rooms. Closing it ends each match and writes its tape. */
export async function serveGame({ game, dist, host, port, ...options }: ServeOptions): Promise<Site> {
  const file = await GameFile.open(game);
  const origins = options.origins.map(readOrigin);
  // A setting or a setup that fails should stop the server now, not each room later.
  (await Match.open(await file.load(), () => 0, matchSetup(options))).dispose();
  if (dist) await requireFile(join(dist, 'index.html'));

  const rooms = new Rooms(file, { ...options, origins });
  const site = await servePage(game, {
    dist,
    page: DEFAULT_PAGE,
    host,
    port,
    handle: giveRoom,
    upgrade: (...args) => rooms.upgrade(...args),
  });
  return {
    url: site.url,
    async close() {
      await rooms.close();
      await site.close();
    },
  };
}
