// A page on an emulated desktop or phone, with a browser and a server of its own.
import type { BrowserContext } from 'puppeteer-core';
import { UsageError } from '../../kernel/data/errors.js';
import type { Project } from '../project/project.js';
import { serveFolder } from '../project/server.js';
import { type Launched, launchBrowser } from './browser.js';
import { Driver, type DriverOptions } from './driver.js';
import { findBrowser } from './find-browser.js';
import { emulatePointerLock } from './pointer-lock.js';

export const PROFILES = {
  desktop: { width: 800, height: 450 },
  phone: { width: 390, height: 844, isMobile: true, hasTouch: true },
};
export type Profile = keyof typeof PROFILES;

export interface DeviceOptions {
  profile?: Profile | undefined;
  viewport?: { width: number; height: number } | undefined;
  browser?: string | undefined;
  /** Without it, a `WebGPURenderer` takes its WebGL path. */
  webgpu?: boolean | undefined;
}

export interface OpenDevice {
  readonly driver: Driver;
  /** Closes the page and opens another, which shares no storage or other state with it. */
  reopen(options: DriverOptions): Promise<Driver>;
  close(): Promise<void>;
}

/** One renderer on every machine, so that pictures can be compared. */
const SOFTWARE = ['--use-angle=swiftshader'];
const WEBGPU = [
  '--enable-unsafe-webgpu',
  '--use-webgpu-adapter=swiftshader',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
];

/** Opens an address, or a project's test build, and waits for its files. */
export async function openDevice(
  source: Project | string,
  { profile = 'desktop', viewport, browser, webgpu }: DeviceOptions,
  options: DriverOptions & { clock: 'stepped' | 'real' },
): Promise<OpenDevice> {
  const found = await findBrowser(browser);
  if (found.family !== 'chromium')
    throw new UsageError('this needs Chrome or Chromium, for touch input and WebGL; name one with --browser');
  const site =
    typeof source === 'string'
      ? { url: source, async close() {} }
      : await serveFolder(await source.build('test'));
  let launched: Launched | undefined;
  const close = async () => {
    await Promise.all([launched?.browser.close(), site.close()]);
  };
  try {
    const args = options.clock === 'real' ? [] : [...SOFTWARE, ...(webgpu ? WEBGPU : [])];
    const started = await launchBrowser(found, { clock: options.clock, args });
    launched = started;
    let context: BrowserContext | undefined;
    async function reopen(changes: DriverOptions): Promise<Driver> {
      await context?.close();
      context = await started.browser.createBrowserContext();
      const driver = await Driver.open({ ...started, newPage: context.newPage.bind(context) }, site.url, {
        ...options,
        ...changes,
        prepare: emulatePointerLock,
        viewport: { ...PROFILES[profile], ...viewport },
      });
      await driver.waitForFiles();
      return driver;
    }
    return { driver: await reopen({}), reopen, close };
  } catch (error) {
    await close();
    throw error;
  }
}
