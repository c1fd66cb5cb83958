import { setTimeout as sleep } from 'node:timers/promises';
import type { CDPSession, Page } from 'puppeteer-core';
import { messageOf, UsageError } from '../../kernel/data/errors.js';
import type { Launched } from './browser.js';
import { type DriverSetup, installDriver } from './driver.js';

const START_TIMEOUT_MS = 60_000;
/** Between frames, a page with CSS animations moves its clock on to real time. Frames far ahead of that are never overtaken. */
const AHEAD_MS = 6 * 3_600_000;
/** Frames per message under an injected clock. */
const BATCH = 64;

/** A game's page whose frames happen only when asked for, at chosen times. */
export class DrivenPage {
  /** Uncaught errors and failed requests. */
  readonly errors: string[] = [];
  /** The clock of `#beginFrame` at the run's first frame. */
  #originMs = 0;

  private constructor(
    readonly page: Page,
    /** Present under a real clock. */
    readonly session: CDPSession | undefined,
  ) {
    page.on('pageerror', (error) => this.errors.push(messageOf(error)));
    page.on('response', (response) => {
      if (response.status() >= 400 && !response.url().endsWith('/favicon.ico'))
        this.errors.push(`${response.url()} answered ${response.status()}`);
    });
  }

  /** Resolves once the run has had its first frame. */
  static async open(
    launched: Launched,
    url: string,
    setup: Omit<DriverSetup, 'clock'>,
    viewport = { width: 320, height: 200 },
  ): Promise<DrivenPage> {
    const page = await launched.newPage();
    const driven = new DrivenPage(
      page,
      launched.clock === 'real' ? await page.createCDPSession() : undefined,
    );
    await page.setViewport(viewport);
    await page.evaluateOnNewDocument(installDriver, { ...setup, clock: launched.clock });
    await page.goto(url, { waitUntil: 'domcontentloaded' });
    const deadline = performance.now() + START_TIMEOUT_MS;
    for (let quietUntil = Infinity; ; await sleep(10)) {
      // Chromium's frame times are on the system's monotonic clock.
      driven.#originMs = driven.session
        ? Math.ceil(Number(process.hrtime.bigint()) / 1e6) + AHEAD_MS
        : driven.#originMs + 16;
      await driven.#runFrames([driven.#originMs]);
      const { started, failure } = await page.evaluate(() => ({
        started: __SAMETICK_DRIVER__.originMs !== undefined,
        failure: __SAMETICK_DRIVER__.failure,
      }));
      if (started) return driven;
      if (driven.errors.length > 0) quietUntil = Math.min(quietUntil, performance.now() + 3000);
      if (failure === undefined && performance.now() < Math.min(deadline, quietUntil)) continue;
      const cause =
        failure ??
        driven.errors[0] ??
        'it must call start() on load, then run.frame(now) in each animation frame';
      throw new UsageError(
        `the page at ${url} did not start the game: ${cause}${/answered 404/.test(cause) ? "; check the build's base against --base" : ''}`,
      );
    }
  }

  async #runFrames(timesMs: readonly number[]): Promise<void> {
    const { page, session } = this;
    if (!session) return page.evaluate((times) => __SAMETICK_DRIVER__.runFrames(times), timesMs);
    for (const frameTimeTicks of timesMs) {
      await session.send('HeadlessExperimental.beginFrame', { frameTimeTicks, noDisplayUpdates: true });
      await session.send('Runtime.evaluate', {
        expression: '__SAMETICK_DRIVER__.settle()',
        awaitPromise: true,
      });
    }
  }

  /** Runs a frame at each of these times since the first, and waits for the worker after each. */
  async frames(timesMs: readonly number[], progress?: (done: number) => void): Promise<void> {
    for (let at = 0; at < timesMs.length; at += BATCH) {
      await this.#runFrames(timesMs.slice(at, at + BATCH).map((timeMs) => this.#originMs + timeMs));
      progress?.(at);
    }
  }

  /** A real key event, with a timestamp this long after the first frame. Needs a real clock. */
  async key(type: 'keyDown' | 'keyUp', code: string, timeMs: number): Promise<void> {
    if (!this.session) throw new UsageError('timed key events need the Chromium headless shell');
    const epochMs = await this.page.evaluate(
      () => performance.timeOrigin + (__SAMETICK_DRIVER__.originMs ?? 0),
    );
    await this.session.send('Input.dispatchKeyEvent', {
      type,
      code,
      key: code,
      timestamp: (epochMs + timeMs) / 1000,
    });
  }
}
