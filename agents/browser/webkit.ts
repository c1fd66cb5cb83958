// WebKitGTK, through its WebDriver server. Puppeteer cannot drive it, so this stands in for as much of Puppeteer's page
// as `Driver` needs to load a page and run its frames.
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Keeper } from '../project/keeper/keeper.js';
import type { Site } from '../project/server.js';
import { injectingProxy } from './injecting-proxy.js';

type Send = (method: 'POST' | 'DELETE', path: string, body?: object) => Promise<unknown>;

const START_TIMEOUT_MS = 30_000;
const SCRIPT_TIMEOUT_MS = 180_000;

/** WebDriver reports no errors of the page, so the page keeps them for the next call. */
const KEEP_ERRORS = `globalThis.__SAMETICK_ERRORS__ = [];
addEventListener('error', ({ message }) => __SAMETICK_ERRORS__.push(message));
addEventListener('unhandledrejection', ({ reason }) => __SAMETICK_ERRORS__.push(reason?.message ?? String(reason)))`;

/** A session has one window, so only the newest page is live. */
class WebKitPage extends EventEmitter {
  readonly #scripts = [KEEP_ERRORS];
  #proxy: Site | undefined;

  constructor(readonly send: Send) {
    super();
  }

  async setViewport({ width, height }: { width: number; height: number }): Promise<void> {
    await this.send('POST', '/window/rect', { width, height });
  }

  evaluateOnNewDocument(script: string): void {
    this.#scripts.push(script);
  }

  async goto(url: string): Promise<void> {
    this.#proxy = await injectingProxy(url, this.#scripts.join(';\n'), (address, status) =>
      this.emit('response', { url: () => address, status: () => status }),
    );
    await this.send('POST', '/url', { url: this.#proxy.url });
  }

  async evaluate(expression: string): Promise<unknown> {
    // As text, because WebDriver would turn each undefined into null.
    const script = `return Promise.resolve(${expression}).then(
      (value) => JSON.stringify({ value, errors: globalThis.__SAMETICK_ERRORS__?.splice(0) ?? [] }))`;
    const { value, errors } = JSON.parse(
      (await this.send('POST', '/execute/sync', { script, args: [] })) as string,
    );
    for (const message of errors) this.emit('pageerror', new Error(message));
    return value;
  }

  async close(): Promise<void> {
    await this.send('POST', '/url', { url: 'about:blank' });
    await this.dispose();
  }

  async dispose(): Promise<void> {
    await this.#proxy?.close();
  }
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

function client(base: string): Send {
  return async (method, path, body) => {
    const response = await fetch(base + path, { method, ...(body && { body: JSON.stringify(body) }) });
    const { value } = (await response.json()) as { value: { error?: string; message?: string } };
    if (!response.ok) throw new Error(`WebKit: ${value.message || value.error}`);
    return value;
  };
}

/** Resolves once the server answers. WebKitGTK has no headless mode, so it gets a display of its own. */
async function startServer(path: string): Promise<{ url: string; output(): string; stop(): Promise<void> }> {
  const keeper = new Keeper();
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const child = spawn('xvfb-run', ['--auto-servernum', path, '--host=127.0.0.1', `--port=${port}`], {
    detached: true,
    env: { ...process.env, GDK_BACKEND: 'x11', TMPDIR: keeper.folder, XDG_CACHE_HOME: keeper.folder },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  await once(child, 'spawn').catch(() => {
    throw new Error("xvfb-run is missing; install Debian's xvfb and xauth");
  });
  const pid = child.pid as number;
  const kill = keeper.hold(pid);
  const closed = once(child, 'close');
  let output = '';
  child.stderr.on('data', (text) => {
    output = (output + text).slice(-4000);
  });
  async function stop(): Promise<void> {
    // Xvfb removes its lock file only if it is asked to end.
    if (child.exitCode === null && child.signalCode === null) process.kill(-pid, 'SIGTERM');
    await Promise.race([closed, sleep(2000, undefined, { ref: false })]);
    kill();
  }
  const deadline = performance.now() + START_TIMEOUT_MS;
  while (!(await fetch(`${url}/status`).catch(() => undefined))) {
    if (child.exitCode !== null || performance.now() > deadline) {
      await stop();
      throw new Error(output || 'its WebDriver server does not answer');
    }
    await sleep(50);
  }
  return { url, stop, output: () => output };
}

export async function launchWebKit(path: string) {
  const server = await startServer(path);
  const wanted = { capabilities: { alwaysMatch: { timeouts: { script: SCRIPT_TIMEOUT_MS } } } };
  const { sessionId, capabilities } = (await client(server.url)('POST', '/session', wanted).catch(
    async (error) => {
      await server.stop();
      throw new Error(`${error.message}\n${server.output()}`);
    },
  )) as { sessionId: string; capabilities: { browserVersion: string } };
  const send = client(`${server.url}/session/${sessionId}`);
  const pages: WebKitPage[] = [];
  return {
    version: async () => `WebKitGTK/${capabilities.browserVersion}`,
    async newPage(): Promise<WebKitPage> {
      const page = new WebKitPage(send);
      pages.push(page);
      return page;
    },
    async close(): Promise<void> {
      await Promise.all([server.stop(), ...pages.map((page) => page.dispose())]);
    },
  };
}
