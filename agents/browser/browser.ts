import puppeteer, { type Browser, type Page } from 'puppeteer-core';
import { messageOf, UsageError } from '../../kernel/data/errors.js';
import type { FoundBrowser } from './find-browser.js';
import { launchWebKit } from './webkit.js';

/**
 * - `real`: the page keeps its own time.
 * - `vsync`: the browser's own animation frames, begun at chosen times.
 * - `injected`: animation frames and `performance.now` are replaced, and frames run at chosen times.
 * - `stepped`: as `injected`, with `Date.now`, event timestamps and `Math.random` too, so that pictures repeat.
 */
export type Clock = 'real' | 'vsync' | 'injected' | 'stepped';

export interface Launched {
  /** WebKit's can only be closed, and its pages take no input and give no pictures. */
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

const OUTPUT_LINES = 8;

/** Chromium on macOS cannot be told when to begin a frame. */
export const hasVsync = ({ isShell }: FoundBrowser): boolean => isShell && process.platform !== 'darwin';

/** A crash prints its cause first, and then a long stack. */
function outputOf(error: unknown): string {
  const lines = messageOf(error).split('\n');
  const telling = lines.filter((line) => line.trim() && !/^(stderr:|TROUBLESHOOTING:|#\d+ )/.test(line));
  return telling.slice(0, OUTPUT_LINES).join('\n').replace(/^/gm, '  ');
}

/** Starts the browser that was found, or else the first of its fallbacks that does start. */
export async function launchBrowser(found: FoundBrowser, options: LaunchOptions = {}): Promise<Launched> {
  const failures: string[] = [];
  for (const candidate of [found, ...(found.fallbacks ?? [])]) {
    try {
      return await launchOne(candidate, options);
    } catch (error) {
      failures.push(`the browser at ${candidate.path} did not start:\n${outputOf(error)}`);
    }
  }
  throw new UsageError(`${failures.join('\n')}\nname another with --browser`);
}

async function startProgram(
  { path, family, isShell }: FoundBrowser,
  clock: Clock,
  args: readonly string[],
): Promise<Browser> {
  if (family === 'webkit') return (await launchWebKit(path)) as unknown as Browser;
  const common = { executablePath: path, defaultViewport: null };
  if (family === 'firefox') return puppeteer.launch({ ...common, browser: 'firefox', args: [...args] });
  const launch = (pipe: boolean) =>
    puppeteer.launch({
      ...common,
      pipe,
      headless: isShell ? 'shell' : true,
      args: [
        '--enable-unsafe-swiftshader',
        '--disable-component-update',
        '--disable-quic',
        ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
        ...(clock === 'vsync' ? FRAME_CONTROL : []),
        ...args,
      ],
    });
  // Over a pipe, Chromium ends with this process, however that ends. But only over a socket does Puppeteer pass on
  // what a failing browser printed.
  return launch(true).catch(() => launch(false));
}

async function launchOne(
  found: FoundBrowser,
  { clock: wanted = 'vsync', args = [] }: LaunchOptions,
): Promise<Launched> {
  const clock = wanted === 'vsync' && !hasVsync(found) ? 'injected' : wanted;
  const browser = await startProgram(found, clock, args);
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
