// As on a game portal: the page is on one origin and its files on another, or it runs in a sandboxed frame.
import { readFileSync } from 'node:fs';
import { afterAll, describe, expect, test } from 'vitest';
import { processes } from '../net/processes.ts';
import { listen, serveFolder, startBrowser } from '../support/browser.js';
import { scratchFolder } from '../support/cli.js';
import { buildSite } from '../support/pages.js';

const GAME = 'test/fixtures/everything/game.ts';
const folder = scratchFolder();
const dist = await buildSite(folder, 'game', GAME, 'test/hosts/page.ts');

const cdn = await serveFolder(dist, {
  base: '/v1/',
  handle: (_, response) => !response.setHeader('access-control-allow-origin', '*'),
});
const portal = await listen(({ url }, response) => {
  const { pathname, search } = new URL(url, portal.url);
  const own = readFileSync(`${dist}/index.html`, 'utf8').replaceAll('"./', `"${cdn.url}`);
  const frame = (src) => `<iframe sandbox="allow-scripts" src="${src}${search}"></iframe>`;
  const pages = { '/cdn': own, '/sandbox': frame(cdn.url), '/policy': own, '/no-blobs': own };
  // The policy of docs/shipping.md.
  const workers = pathname === '/policy' ? `blob: ${cdn.url}` : "'self'";
  const policy = `default-src 'none'; script-src ${cdn.url} 'wasm-unsafe-eval'; worker-src ${workers}; connect-src ${cdn.url}`;
  if (['/policy', '/no-blobs'].includes(pathname)) response.setHeader('content-security-policy', policy);
  response.setHeader('content-type', 'text/html').end(pages[pathname]);
}, {});
afterAll(() => Promise.all([cdn.close(), portal.close()]));

const { origin } = new URL(portal.url);
const { serve } = processes();
const serveFor = (origins) => serve(GAME, ['--dist', dist, '--out', folder.path, '--origins', origins]);
const [open, strict] = await Promise.all([serveFor(`${origin},null`), serveFor(origin)]);

describe.each(['chromium', 'firefox'])('in %s', async (family) => {
  const { browser, newPage } = await startBrowser({ family, clock: 'real' });
  afterAll(() => browser.close());

  async function visit(path) {
    const page = await newPage();
    await page.evaluateOnNewDocument(() => {
      window.told = new Promise((done) => addEventListener('message', ({ data }) => done(data)));
    });
    await page.goto(portal.url + path);
    return page.evaluate('told').finally(() => page.close());
  }

  test.each([
    ['cdn', origin],
    ['sandbox', 'null'],
  ])('a game starts from a %s, locally and online', async (path, origin) => {
    expect(await visit(path)).toEqual({ origin, golden: true });
    expect(await visit(`${path}?server=${open.url}`)).toEqual({ origin, phase: 'playing' });
  });

  test('the documented policy is enough, and one that forbids the worker gives an error', async () => {
    expect(await visit('policy')).toEqual({ origin, golden: true });
    expect((await visit('no-blobs')).error).toMatch(/worker/);
  });
});

test('a server takes sandboxed frames only when told to', async () => {
  const { WebSocket } = await import('ws');
  const socket = new WebSocket(`${strict.url}sametick/match/one`, { origin: 'null' });
  expect(await new Promise((done) => socket.on('error', done).on('open', done))).toMatchObject({
    message: expect.stringContaining('403'),
  });
});
