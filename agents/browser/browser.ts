import puppeteer, { type Browser, type Page } from 'puppeteer-core';
import { messageOf, UsageError } from '../../kernel/data/errors.js';
import type { FoundBrowser } from './find-browser.js';

/**
 * - `real`: the page keeps its own time.
 * - `vsync`: the browser's own animation frames, begun at chosen times.
 * - `injected`: animation frames and `performance.now` are replaced, and frames run at chosen times.
 * - `stepped`: as `injected`, with `Date.now`, event timestamps and `Math.random` too, so that pictures repeat.
 */
export type Clock = 'real' | 'vsync' | 'injected' | 'stepped';

export interface Launched {
  readonly browser: Browser;
  readonly clock: Clock;
  /** Such as `HeadlessChrome/140.0`. */
  readonly name: string;
  newPage(): Promise<Page>;
}

const FRAME_CONTROL = [
  '--enable-begin-frame-control',
  '--run-all-compositor-stages-before-draw',
  '--disable-new-content-rendering-timeout',
  '--disable-threaded-animation',
  '--disable-checker-imaging',
];

interface LaunchOptions {
  /** Default `vsync`, or `injected` where the browser cannot. Under any other, a page with no driver runs freely. */
  clock?: Clock;
  args?: readonly string[];
}

export async function launchBrowser(
  { path, family, isShell }: FoundBrowser,
  options: LaunchOptions = {},
): Promise<Launched> {
  // Chromium on macOS cannot be told when to begin a frame.
  const hasVsync = isShell && process.platform !== 'darwin';
  const wanted = options.clock ?? 'vsync';
  const clock = wanted === 'vsync' && !hasVsync ? 'injected' : wanted;
  const chromiumArgs = [
    '--enable-unsafe-swiftshader',
    '--disable-component-update',
    '--disable-quic',
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ...(clock === 'vsync' ? FRAME_CONTROL : []),
  ];
  const browser = await puppeteer
    .launch({
      executablePath: path,
      browser: family === 'firefox' ? 'firefox' : 'chrome',
      headless: isShell ? 'shell' : true,
      // Over a pipe, Chromium ends with this process, however that ends.
      pipe: family === 'chromium',
      args: [...(family === 'chromium' ? chromiumArgs : []), ...(options.args ?? [])],
      defaultViewport: null,
    })
    .catch((error) => {
      throw new UsageError(
        `the browser at ${path} did not start (${messageOf(error).split('\n')[0]}); name another with --browser`,
      );
    });
  let pages = 0;
  async function newPage(): Promise<Page> {
    if (clock !== 'vsync') return browser.newPage();
    const url = `about:blank#${++pages}`;
    const session = await browser.target().createCDPSession();
    await session.send('Target.createTarget', {
      url,
      enableBeginFrameControl: true,
      width: 800,
      height: 600,
    });
    await session.detach();
    return (await (await browser.waitForTarget((target) => target.url() === url)).page()) as Page;
  }
  return { browser, clock, name: await browser.version(), newPage };
}
