import type { IncomingMessage, ServerResponse } from 'node:http';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { randomName } from '../../bindings/net/addresses.js';
import { requireFile } from '../../bindings/node/files.js';
import { createServer, type ServerOptions } from '../../bindings/server/create-server.js';
import { type Site, servePage } from './server.js';

export interface ServeOptions extends ServerOptions {
  /** The game's own build folder. Default: a build of a page that draws its colliders. */
  readonly dist?: string | undefined;
  readonly host: string;
  readonly port: number;
}

const DEFAULT_PAGE = fileURLToPath(new URL('./default-page/online.js', import.meta.url));

/** Where a friend finds a server that listens on every address. Empty for any other. */
function sharedUrls(url: string): string[] {
  const { hostname, port } = new URL(url);
  if (hostname !== '0.0.0.0' && hostname !== '[::]') return [];
  const addresses = Object.values(networkInterfaces()).flatMap((list) => list ?? []);
  // A link-local IPv6 address, which has a scope, cannot be put in a link.
  return addresses
    .filter(
      ({ internal, scopeid, family }) => !internal && !scopeid && (family === 'IPv4' || hostname === '[::]'),
    )
    .map(({ address, family }) => `http://${family === 'IPv6' ? `[${address}]` : address}:${port}/`);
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
export async function serveGame({
  dist,
  host,
  port,
  ...options
}: ServeOptions): Promise<Site & { shared: string[] }> {
  if (dist) await requireFile(join(dist, 'index.html'));
  const rooms = await createServer(options);
  const site = await servePage(options.game, {
    dist,
    page: DEFAULT_PAGE,
    host,
    port,
    handle: giveRoom,
    upgrade: (...args) => rooms.upgrade(...args),
  });
  return {
    url: site.url.replace('//0.0.0.0:', '//127.0.0.1:').replace('//[::]:', '//[::1]:'),
    shared: sharedUrls(site.url),
    close: () => rooms.close().finally(site.close),
  };
}
