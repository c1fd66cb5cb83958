import { accessSync, constants, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, join } from 'node:path';
import { getInstalledBrowsers } from '@puppeteer/browsers';
import { UsageError } from '../../kernel/data/errors.js';

type BrowserFamily = 'chromium' | 'firefox';

export interface FoundBrowser {
  readonly path: string;
  readonly family: BrowserFamily;
  /** Only the headless shell lets a tool begin each frame. */
  readonly isShell: boolean;
}

/** Where `@puppeteer/browsers` and Puppeteer keep what they download. */
export const BROWSER_CACHE = process.env.PUPPETEER_CACHE_DIR ?? join(homedir(), '.cache', 'puppeteer');

const SHELLS = ['chromium-headless-shell', 'chrome-headless-shell'];
const NAMES = {
  chromium: [
    'chromium',
    'chromium-browser',
    'google-chrome',
    'google-chrome-stable',
    'chrome',
    'microsoft-edge',
  ],
  firefox: ['firefox', 'firefox-esr'],
};
const WINDOWS_ROOTS = [
  process.env.PROGRAMFILES,
  process.env['PROGRAMFILES(X86)'],
  process.env.LOCALAPPDATA,
].filter((root) => root !== undefined);
const PLACES = {
  chromium: [
    ...['Google Chrome', 'Chromium', 'Microsoft Edge'].map(
      (name) => `/Applications/${name}.app/Contents/MacOS/${name}`,
    ),
    '/opt/google/chrome/chrome',
    '/snap/bin/chromium',
    ...WINDOWS_ROOTS.flatMap((root) => [
      join(root, 'Google/Chrome/Application/chrome.exe'),
      join(root, 'Microsoft/Edge/Application/msedge.exe'),
    ]),
  ],
  firefox: [
    '/Applications/Firefox.app/Contents/MacOS/firefox',
    ...WINDOWS_ROOTS.map((root) => join(root, 'Mozilla Firefox/firefox.exe')),
  ],
};

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

const onPath = (names: readonly string[]) =>
  names.flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name)));

function classify(path: string): FoundBrowser {
  return {
    path,
    family: /firefox/i.test(basename(path)) ? 'firefox' : 'chromium',
    isShell: /headless.shell/i.test(basename(path)),
  };
}

export async function searchBrowser(family: BrowserFamily): Promise<FoundBrowser | undefined> {
  const downloaded = await getInstalledBrowsers({ cacheDir: BROWSER_CACHE });
  const cached = (name: string) =>
    downloaded.filter(({ browser }) => browser === name).map(({ executablePath }) => executablePath);
  const shells = family === 'chromium' ? [...onPath(SHELLS), ...cached('chrome-headless-shell')] : [];
  const path = [
    ...shells,
    ...onPath(NAMES[family]),
    ...PLACES[family],
    ...cached(family === 'chromium' ? 'chrome' : 'firefox'),
  ].find(isProgram);
  return path === undefined ? undefined : classify(path);
}

/** `choice` is a family or a program. A setting that names a missing program is an error, never a reason to use another. */
export async function findBrowser(
  choice = process.env.SAMETICK_BROWSER || process.env.CHROME_PATH || 'chromium',
): Promise<FoundBrowser> {
  const advice = 'name one with --browser or SAMETICK_BROWSER';
  if (!['chromium', 'chrome', 'firefox'].includes(choice)) {
    const path = [choice, ...onPath([choice])].find(isProgram);
    if (!path)
      throw new UsageError(
        `there is no browser at ${choice}; ${advice}, as a path or as "chromium" or "firefox"`,
      );
    return classify(path);
  }
  const found = await searchBrowser(choice === 'firefox' ? 'firefox' : 'chromium');
  if (found) return found;
  const name = choice === 'firefox' ? 'Firefox' : 'Chrome or Chromium';
  const download = choice === 'firefox' ? 'firefox@stable' : 'chrome-headless-shell@stable';
  throw new UsageError(
    `no ${name} browser was found; install one, run "npx @puppeteer/browsers install ${download} --path ${BROWSER_CACHE}", or ${advice}`,
  );
}
