// Any page, built on sametick or not, in a browser of its own.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'puppeteer-core';
import { messageOf, UsageError } from '../../kernel/data/errors.js';
import type { Project } from '../project/project.js';
import { serveFolder } from '../project/server.js';
import { launchBrowser } from './browser.js';
import { type DriverSetup, installDriver } from './driver.js';
import { findBrowser } from './find-browser.js';
import { installStage } from './stage-script.js';

export const PROFILES = {
  desktop: { width: 800, height: 450 },
  phone: { width: 390, height: 844, isMobile: true, hasTouch: true },
};
export type Profile = keyof typeof PROFILES;

export interface StageOptions {
  profile?: Profile | undefined;
  viewport?: { width: number; height: number } | undefined;
  browser?: string | undefined;
  /** Leaves the page its own clock. */
  realtime?: boolean | undefined;
  /** Without it, a `WebGPURenderer` takes its WebGL path. */
  webgpu?: boolean | undefined;
  /** Overrides what the page passes to `start`. */
  start?: DriverSetup['options'];
}

/** The page loaded, and its game did not start. */
export class LaunchError extends UsageError {}

const START_TIMEOUT_MS = 45_000;
/** How long a page that has thrown gets to start all the same. */
const GRACE_MS = 2000;
/** A page that never stops asking for files is taken as loaded after this long. */
const FILES_TIMEOUT_MS = 15_000;
/** One renderer on every machine, so that pictures can be compared. */
const SOFTWARE = ['--use-angle=swiftshader'];
const WEBGPU = [
  '--enable-unsafe-webgpu',
  '--use-webgpu-adapter=swiftshader',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
];

export class Stage {
  readonly consoleErrors: string[] = [];
  readonly pageErrors: string[] = [];
  readonly failedRequests: string[] = [];

  private constructor(
    readonly page: Page,
    readonly url: string,
    readonly realtime: boolean,
    readonly close: () => Promise<void>,
  ) {
    const note = (list: string[], line: string) =>
      list.length < 100 && !list.includes(line) && list.push(line);
    const failed = (address: string, how: string) =>
      address.endsWith('/favicon.ico') || note(this.failedRequests, `${address} ${how}`);
    page.on('pageerror', (error) => note(this.pageErrors, messageOf(error)));
    // The browser also logs each failed request.
    page.on(
      'console',
      (line) =>
        line.type() === 'error' &&
        !line.text().startsWith('Failed to load resource') &&
        note(this.consoleErrors, line.text()),
    );
    page.on(
      'response',
      (response) => response.status() >= 400 && failed(response.url(), `answered ${response.status()}`),
    );
    page.on(
      'requestfailed',
      (request) =>
        request.failure()?.errorText === 'net::ERR_ABORTED' ||
        failed(request.url(), `failed: ${request.failure()?.errorText}`),
    );
  }

  /** A blank page, set up for an address or for a project's test build. Call `load` next. */
  static async open(source: Project | string, options: StageOptions = {}): Promise<Stage> {
    const { profile = 'desktop', realtime = false, webgpu = false, start = {} } = options;
    const found = await findBrowser(options.browser);
    if (found.family !== 'chromium')
      throw new UsageError(
        'this needs Chrome or Chromium, for touch input and WebGL; name one with --browser',
      );
    const site =
      typeof source === 'string'
        ? { url: source, async close() {} }
        : await serveFolder(await source.build('test'));
    let close = site.close;
    try {
      const launched = await launchBrowser(found, {
        clock: 'injected',
        args: realtime ? [] : [...SOFTWARE, ...(webgpu ? WEBGPU : [])],
      });
      close = () => launched.browser.close().finally(site.close);
      const page = await launched.newPage();
      await page.setViewport({ ...PROFILES[profile], ...options.viewport });
      if (!realtime) {
        await page.evaluateOnNewDocument(installStage);
        await page.evaluateOnNewDocument(installDriver, { clock: 'injected', options: start } as const);
      }
      return new Stage(page, site.url, realtime, close);
    } catch (error) {
      await close();
      throw error;
    }
  }

  get errors(): string[] {
    return [...this.pageErrors, ...this.consoleErrors, ...this.failedRequests];
  }

  /** Why a sametick game did not start, or stopped. */
  failure(): Promise<string | undefined> {
    return this.page.evaluate(() => globalThis.__SAMETICK_DRIVER__?.failure);
  }

  /** Loads the page and its files. No time passes on the paused clock, so a slow load gives the same pictures as a quick one. */
  async load(isReady: () => boolean, mend: string): Promise<void> {
    const { page, url } = this;
    const response = await page.goto(url, { waitUntil: 'load', timeout: START_TIMEOUT_MS }).catch((error) => {
      throw new UsageError(`cannot open ${url} (${messageOf(error)}); is its server running?`);
    });
    if (response && response.status() >= 400)
      throw new UsageError(`${url} answered ${response.status()}; check the address`);
    // A development server may reload the page while it starts.
    const unlessReloaded = (error: Error) => {
      if (!/context was destroyed/.test(error.message)) throw error;
      return undefined;
    };
    for (
      let deadline = performance.now() + START_TIMEOUT_MS;
      !(await page.evaluate(isReady).catch(unlessReloaded));
      await sleep(25)
    ) {
      const failure = await this.pass(0)
        .then(() => this.failure())
        .catch(unlessReloaded);
      if (this.pageErrors.length > 0) deadline = Math.min(deadline, performance.now() + GRACE_MS);
      if (failure !== undefined || performance.now() > deadline)
        throw new LaunchError(`the game did not start: ${failure ?? this.errors[0] ?? mend}`);
    }
    await page.waitForNetworkIdle({ idleTime: 100, timeout: FILES_TIMEOUT_MS }).catch(() => {});
    await this.pass(0);
  }

  /** Lets time pass, in frames of a sixtieth of a second. 0 runs one frame of no length. */
  async pass(ms: number, paint = false): Promise<void> {
    if (this.realtime) return sleep(ms);
    const count = Math.max(1, Math.round((ms * 60) / 1000));
    await this.page.evaluate(
      (...args) => __SAMETICK_STAGE__.frames(...args),
      count,
      ms > 0 ? 1000 / 60 : 0,
      paint,
    );
  }

  /** CSS keeps real time whatever the page's clock says, so what is fading in or out is taken to its end. */
  async finishAnimations(): Promise<void> {
    await this.page.evaluate(() => {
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

  /** A frame rate means nothing without it. */
  rendererName(): Promise<string> {
    return this.page.evaluate(() => {
      const gl = document.createElement('canvas').getContext('webgl2');
      return (
        gl?.getParameter(
          gl.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER,
        ) ?? 'no WebGL2'
      );
    });
  }
}
