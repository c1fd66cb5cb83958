// The plugin's part in `vite dev`.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { relative } from 'node:path';
import { type EnvironmentModuleNode, type HotUpdateOptions, normalizePath, type ViteDevServer } from 'vite';
import { messageOf } from '../../kernel/data/errors.js';
import { ERROR_EVENT, SAVE_ROUTE } from '../devtools/protocol.js';
import { STAND_INS } from './linked-game.js';
import type { Linker } from './linker.js';
import { overlayError } from './overlay-error.js';
import { saveTape } from './save-tape.js';

const ASSET_ROUTE = '@sametick/assets/';
const STAND_IN_URL = /\/dist\/bindings\/(worker\/game|page\/(flavours|inline|extensions))\.js\?/;

export class DevServer {
  constructor(
    readonly vite: ViteDevServer,
    readonly linker: Linker,
    readonly tapeFolder: string,
  ) {
    vite.middlewares.use((request, response, next) =>
      this.#answer(request, response).then((taken) => taken || next(), next),
    );
    vite.environments.client.hot.on(ERROR_EVENT, async (failure, client) => {
      const err = await overlayError(failure, linker.files);
      vite.config.logger.error(`${err.message}\n${err.stack}`, { timestamp: true });
      client.send({ type: 'error', err });
    });
  }

  assetUrl(name: string): string {
    return this.vite.config.base + ASSET_ROUTE + encodeURIComponent(name);
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<boolean> {
    const { url = '', method } = request;
    const { base, root, logger } = this.vite.config;
    // Vite lets a browser keep a package's files for good. These change with the game.
    if (STAND_IN_URL.test(url)) request.url = url.replace(/\bv=[\w.-]+&?/, '').replace(/[?&]$/, '');
    const file = this.linker.working;
    if (!file || !url.startsWith(`${base}@sametick/`)) return false;
    const asset = Object.keys(file.game.assets).find((name) => url === this.assetUrl(name));
    if (asset !== undefined) response.setHeader('cache-control', 'no-store').end(await file.readAsset(asset));
    else if (url === base + SAVE_ROUTE && method === 'POST') {
      response.setHeader('content-type', 'text/plain; charset=utf-8');
      try {
        const path = normalizePath(relative(root, await saveTape(request, file.game, this.tapeFolder)));
        logger.info(`saved ${path}`, { timestamp: true });
        response.end(path);
      } catch (error) {
        response.writeHead(400).end(messageOf(error));
      }
    } else return false;
    return true;
  }

  /** A game that does not build is reported, and the page plays on with the last one that did. */
  async update({ file, type, modules }: HotUpdateOptions): Promise<EnvironmentModuleNode[] | undefined> {
    const { moduleGraph } = this.vite.environments.client;
    const linked = Object.values(STAND_INS).flatMap((path) => [
      ...(moduleGraph.getModulesByFile(path) ?? []),
    ]);
    if (linked.length === 0 || !this.linker.dependsOn(file, type === 'create')) return undefined;
    for (const module of linked) moduleGraph.invalidateModule(module);
    await this.linker.open().catch((error: Error) => {
      throw Object.assign(new Error(error.message), {
        plugin: 'sametick',
        stack: error.name === 'UsageError' ? '' : error.stack,
      });
    });
    return [...modules, ...linked];
  }
}
