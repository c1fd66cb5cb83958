import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Clock, type Launched, launchBrowser } from '#dist/agents/browser/browser.js';
import { findBrowser } from '#dist/agents/browser/find-browser.js';
import { buildPage } from '#dist/agents/project/build-page.js';
import { serveGame } from '#dist/agents/project/serve.js';
import type { Site } from '#dist/agents/project/server.js';
import type { Result } from './result.js';

/** Gives `work` a browser, and the folder of a production build. */
export async function* withPage(
  game: string,
  page: string,
  clock: Clock,
  work: (launched: Launched, folder: string) => AsyncIterable<Result>,
): AsyncIterable<Result> {
  const built = await buildPage(game, { page });
  const launched = await launchBrowser(await findBrowser(), { clock });
  try {
    yield* work(launched, built.folder);
  } finally {
    await launched.browser.close();
    built.remove();
  }
}

/** The real server on loopback. Its `url` leads to a room. */
export async function serveMatch(
  game: string,
  dist: string,
  settings: { delayTicks?: number } = {},
): Promise<Site> {
  const out = mkdtempSync(join(tmpdir(), 'sametick-'));
  const server = await serveGame({
    game,
    dist,
    out,
    ...settings,
    host: '127.0.0.1',
    port: 0,
    maxRooms: 1,
    perAddress: 4,
    origins: [],
    log() {},
  });
  return {
    url: `${server.url}?room=bench`,
    close: () => server.close().finally(() => rmSync(out, { recursive: true })),
  };
}
