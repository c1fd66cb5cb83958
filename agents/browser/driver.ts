// Drives any page, built on sametick or not, on the clock that the caller chooses.

import { setTimeout as sleep } from 'node:timers/promises';
import type { CDPSession, Page, Viewport } from 'puppeteer-core';
import { messageOf, UsageError } from '../../kernel/data/errors.js';
import type { Clock, Launched } from './browser.js';
import { type Harness, type HarnessSetup, harnessScript } from './harness.js';
import { toLiteral } from './literal.js';
import { PageLog } from './page-log.js';

/** A function that is sent to the page as text, where it can use only its arguments. */
type PageWork<Argument, Result> = (harness: Harness, argument: Argument) => Result;

export interface DriverOptions extends Partial<HarnessSetup> {
  viewport?: Viewport;
  /** What to wait for, and the advice if it never holds. Default: the run's first frame. */
  ready?: { holds: PageWork<undefined, boolean>; advice: string };
  /** Runs before the page's own scripts. */
  prepare?: PageWork<undefined, void>;
}

/** The page loaded, and its game did not start. */
export class LaunchError extends UsageError {
  constructor(
    cause: string,
    /** Absent if the page reported nothing wrong. */
    readonly log?: PageLog,
  ) {
    super(`the game did not start: ${cause}`);
  }
}

/** The game's code threw, and the run stands before that tick. Its tape reproduces the failure. */
export class PageGameError extends Error {
  override name = 'PageGameError';
}

export const START_ADVICE = 'the page must call start() on load, then run.frame(now) in each animation frame';
const START_TIMEOUT_MS = 60_000;
/** How long a broken page gets to start all the same. */
const GRACE_MS = 3000;
/** A page that never stops asking for files is taken as loaded after this long. */
const FILES_TIMEOUT_MS = 15_000;
/** Between frames, CSS animations move a page's clock on to real time. Frames this far ahead are never overtaken. */
const AHEAD_MS = 6 * 3_600_000;
const FRAMES_PER_MESSAGE = 64;

export class Driver {
  readonly log: PageLog;
  /** The time given to the run's first frame. */
  #originMs = 0;

  private constructor(
    readonly page: Page,
    readonly clock: Clock,
    /** Present under the `vsync` clock. */
    readonly session: CDPSession | undefined,
  ) {
    this.log = new PageLog(page);
  }

  /** Opens a new page, and resolves once it is ready. The clock defaults to the browser's. */
  static async open(launched: Launched, url: string, options: DriverOptions = {}): Promise<Driver> {
    const {
      clock = launched.clock,
      viewport = { width: 320, height: 200 },
      ready,
      prepare,
      ...setup
    } = options;
    const page = await launched.newPage();
    const driver = new Driver(page, clock, clock === 'vsync' ? await page.createCDPSession() : undefined);
    await page.setViewport(viewport);
    await page.evaluateOnNewDocument(harnessScript({ ...setup, clock }));
    if (prepare) await page.evaluateOnNewDocument(`(${prepare})(__SAMETICK_HARNESS__)`);
    const response = await page
      .goto(url, { waitUntil: 'domcontentloaded', timeout: START_TIMEOUT_MS })
      .catch((error) => {
        throw new UsageError(`cannot open ${url} (${messageOf(error)}); is its server running?`);
      });
    if (response && response.status() >= 400)
      throw new UsageError(`${url} answered ${response.status()}; check the address`);
    await driver.#waitUntil(ready ?? { holds: (harness) => harness.hasStarted(), advice: START_ADVICE });
    return driver;
  }

  async #waitUntil({ holds, advice }: NonNullable<DriverOptions['ready']>): Promise<void> {
    let deadline = performance.now() + START_TIMEOUT_MS;
    for (; ; await sleep(10)) {
      let failure: string | undefined;
      try {
        await this.#loadingFrame();
        if (await this.call(holds)) return;
        failure = await this.failure();
      } catch (error) {
        // A development server may reload the page while it starts.
        if (!/context was destroyed/.test(messageOf(error))) throw error;
      }
      if (this.log.isBroken) deadline = Math.min(deadline, performance.now() + GRACE_MS);
      if (failure === undefined && performance.now() < deadline) continue;
      const cause = failure ?? this.errors[0];
      throw cause === undefined ? new LaunchError(advice) : new LaunchError(cause, this.log);
    }
  }

  /** No time passes on a stepped clock, so a slow load gives the same pictures as a quick one. */
  #loadingFrame(): Promise<void> {
    if (this.clock === 'real' || this.clock === 'stepped') return this.pass(0);
    // Chromium's frame times are on the system's monotonic clock.
    this.#originMs = this.session
      ? Math.ceil(Number(process.hrtime.bigint()) / 1e6) + AHEAD_MS
      : this.#originMs + 16;
    return this.frames([0]);
  }

  /** Waits for the files that the page is still fetching, such as models. */
  async waitForFiles(): Promise<void> {
    await this.page.waitForNetworkIdle({ idleTime: 100, timeout: FILES_TIMEOUT_MS }).catch(() => {});
    await this.pass(0);
  }

  /** Runs a function, or its source, in the page. An error keeps its kind. */
  async call<Argument, Result>(
    work: PageWork<Argument, Result> | string,
    argument?: Argument,
  ): Promise<Awaited<Result>> {
    const { value, error } = (await this.page.evaluate(
      `(async () => (${work})(__SAMETICK_HARNESS__, ${toLiteral(argument)}))().then(
        (value) => ({ value }), (error) => ({ error: { name: error?.name, message: error?.message ?? String(error) } }))`,
    )) as { value: Awaited<Result>; error?: Error };
    if (!error) return value;
    if (error.name === 'UsageError') throw new UsageError(error.message);
    throw /^(Run|Game)Error$/.test(error.name) ? new PageGameError(error.message) : new Error(error.message);
  }

  /** Uncaught errors, console errors and failed requests. */
  get errors(): string[] {
    return this.log.errors;
  }

  /** Why a sametick game did not start, or stopped. */
  failure(): Promise<string | undefined> {
    return this.call(({ failure }) => failure);
  }

  /** `vsync` and `injected`: runs a frame at each of these times since the first, and waits for the worker. */
  async frames(timesMs: readonly number[], progress?: (done: number) => void): Promise<void> {
    for (let at = 0; at < timesMs.length; at += FRAMES_PER_MESSAGE) {
      const batch = timesMs.slice(at, at + FRAMES_PER_MESSAGE).map((timeMs) => this.#originMs + timeMs);
      if (this.session) await beginFrames(this.session, batch);
      else await this.call((harness, times) => harness.runFrames(times), batch);
      progress?.(at);
    }
  }

  /** `stepped` and `real`: lets time pass. Steps are a sixtieth of a second, and 0 runs a frame of no length. */
  async pass(ms: number, paint = false): Promise<void> {
    if (this.clock === 'real') return sleep(ms);
    const count = Math.max(1, Math.round((ms * 60) / 1000));
    const frameMs = ms > 0 ? 1000 / 60 : 0;
    await this.call((harness, args) => harness.step(...args), [count, frameMs, paint] as const);
  }

  /** `vsync`: a real key event, with a timestamp this long after the first frame. */
  async key(type: 'keyDown' | 'keyUp', code: string, timeMs: number): Promise<void> {
    if (!this.session) throw new UsageError('timed key events need the Chromium headless shell');
    const epochMs = await this.call(({ originMs = 0 }) => performance.timeOrigin + originMs);
    await this.session.send('Input.dispatchKeyEvent', {
      type,
      code,
      key: code,
      timestamp: (epochMs + timeMs) / 1000,
    });
  }

  /** CSS keeps real time whatever the page's clock says, so what is fading in or out is taken to its end. */
  finishAnimations(): Promise<void> {
    return this.call(() => {
      for (const animation of document.getAnimations())
        if (animation.playbackRate !== 0 && animation.effect?.getComputedTiming().endTime !== Infinity)
          animation.finish();
    });
  }

  /** The whole page as a PNG. */
  async screenshot(): Promise<Uint8Array> {
    await this.pass(0, true);
    await this.finishAnimations();
    return this.page.screenshot();
  }

  rendererName(): Promise<string> {
    return this.call(() => {
      const gl = document.createElement('canvas').getContext('webgl2');
      const info = gl?.getExtension('WEBGL_debug_renderer_info');
      return gl?.getParameter(info?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER) ?? 'no WebGL2';
    });
  }
}

async function beginFrames(session: CDPSession, timesMs: readonly number[]): Promise<void> {
  for (const frameTimeTicks of timesMs) {
    await session.send('HeadlessExperimental.beginFrame', { frameTimeTicks, noDisplayUpdates: true });
    await session.send('Runtime.evaluate', {
      expression: '__SAMETICK_HARNESS__.settle()',
      awaitPromise: true,
    });
  }
}
