import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import sirv from 'sirv';
import { messageOf, UsageError } from '../../kernel/data/errors.js';

export interface Site {
  readonly url: string;
  close(): Promise<void>;
}

export interface SiteOptions {
  /** Such as `/games/mine/`. */
  base?: string | undefined;
  host?: string;
  port?: number;
  /** Returns true if it takes the request. */
  handle?(request: IncomingMessage, response: ServerResponse): boolean;
  upgrade?(request: IncomingMessage, socket: Duplex, head: Buffer): void;
}

/** Serves `dist` if it is given, else a build of `page` that goes when the site closes. */
export async function servePage(
  game: string,
  { dist, page, ...options }: SiteOptions & { dist?: string | undefined; page?: string },
): Promise<Site> {
  if (dist) return serveFolder(dist, options);
  const built = await (await import('./build-page.js')).buildPage(game, page ? { page } : {});
  const { url, close } = await serveFolder(built.folder, options);
  return { url, close: () => close().then(built.remove) };
}

/** A plain static host: no isolation headers, and no fallback page. */
export function serveFolder(
  folder: string,
  { base = '/', handle, ...options }: SiteOptions = {},
): Promise<Site> {
  const prefix = encodeURI(`/${base}/`.replace(/\/+/g, '/'));
  const files = sirv(folder, { dev: true });
  return listen(
    (request, response) => {
      if (handle?.(request, response)) return;
      if (request.url?.startsWith(prefix))
        files(Object.assign(request, { url: request.url.slice(prefix.length - 1) }), response);
      else response.writeHead(404).end();
    },
    { ...options, path: prefix },
  );
}

/** `path` ends the site's address. */
export async function listen(
  answer: RequestListener,
  {
    host = '127.0.0.1',
    port = 0,
    path = '/',
    upgrade,
  }: Pick<SiteOptions, 'host' | 'port' | 'upgrade'> & { path?: string },
): Promise<Site> {
  const server = createServer(answer);
  if (upgrade) server.on('upgrade', upgrade);
  await new Promise<void>((resolve, reject) => {
    server.once('error', (error) =>
      reject(new UsageError(`cannot listen on ${host}:${port} (${messageOf(error)}); choose another --port`)),
    );
    server.listen(port, host, resolve);
  });
  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}${path}`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
