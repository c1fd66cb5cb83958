import { accessSync, constants, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, join } from 'node:path';
import { getInstalledBrowsers } from '@puppeteer/browsers';
import { UsageError } from '../../kernel/data/errors.js';

type BrowserFamily = 'chromium' | 'firefox' | 'webkit';

export interface FoundBrowser {
  readonly path: string;
  readonly family: BrowserFamily;
  /** Only the headless shell lets a tool begin each frame. */
  readonly isShell: boolean;
  /** The others of its family, to try in turn if it does not start. */
  readonly fallbacks?: readonly FoundBrowser[];
}

/** Where `@puppeteer/browsers` and Puppeteer keep what they download. */
export const BROWSER_CACHE = process.env.PUPPETEER_CACHE_DIR ?? join(homedir(), '.cache', 'puppeteer');

const SHELLS = ['chromium-headless-shell', 'chrome-headless-shell'];
const NAMES = {
  chromium: [
    // Ubuntu lets Google's Chrome use a sandbox, and not a Chromium from elsewhere.
    'google-chrome',
    'google-chrome-stable',
    'chromium',
    'chromium-browser',
    'chrome',
    'microsoft-edge',
  ],
  firefox: ['firefox', 'firefox-esr'],
  webkit: ['WebKitWebDriver'],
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
  webkit: [],
};
const download = (name: string) =>
  `run "npx @puppeteer/browsers install ${name}@stable --path ${BROWSER_CACHE}"`;
const NOT_FOUND = {
  chromium: `no Chrome or Chromium browser was found; install one, ${download('chrome-headless-shell')}`,
  firefox: `no Firefox browser was found; install one, ${download('firefox')}`,
  webkit: "no WebKitWebDriver was found; on Linux, install Debian's webkit2gtk-driver, xvfb and xauth",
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

const isFamily = (name: string): name is BrowserFamily => Object.hasOwn(NAMES, name);

function classify(path: string): FoundBrowser {
  const name = basename(path).toLowerCase();
  return {
    path,
    family: (['firefox', 'webkit'] as const).find((family) => name.includes(family)) ?? 'chromium',
    isShell: /headless.shell/.test(name),
  };
}

export async function searchBrowser(family: BrowserFamily): Promise<FoundBrowser | undefined> {
  const downloaded = await getInstalledBrowsers({ cacheDir: BROWSER_CACHE });
  const cached = (name: string) =>
    downloaded.filter(({ browser }) => browser === name).map(({ executablePath }) => executablePath);
  const shells = family === 'chromium' ? [...onPath(SHELLS), ...cached('chrome-headless-shell')] : [];
  const paths = [
    ...shells,
    ...onPath(NAMES[family]),
    ...PLACES[family],
    ...cached(family === 'chromium' ? 'chrome' : family),
  ].filter(isProgram);
  const programs = paths.map((path) => realpathSync(path));
  const [first, ...fallbacks] = paths
    .filter((_, at) => programs.indexOf(programs[at] as string) === at)
    .map(classify);
  return first && { ...first, fallbacks };
}

/** `choice` is a family or a program. A setting that names a missing program is an error, never a reason to use another. */
export async function findBrowser(
  choice = process.env.SAMETICK_BROWSER || process.env.CHROME_PATH || 'chromium',
): Promise<FoundBrowser> {
  const advice = 'name one with --browser or SAMETICK_BROWSER';
  const family = choice === 'chrome' ? 'chromium' : choice;
  if (!isFamily(family)) {
    const path = [choice, ...onPath([choice])].find(isProgram);
    if (!path)
      throw new UsageError(
        `there is no browser at ${choice}; ${advice}, as a path or as "chromium", "firefox" or "webkit"`,
      );
    return classify(path);
  }
  const found = await searchBrowser(family);
  if (!found) throw new UsageError(`${NOT_FOUND[family]}, or ${advice}`);
  return found;
}
