// Gets a browser where none is installed: Debian's packages for root on Debian, otherwise a download.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { Browser, detectBrowserPlatform, install, resolveBuildId } from '@puppeteer/browsers';

type Family = 'chromium' | 'firefox';
const finder = new URL('../../dist/agents/harness/find-browser.js', import.meta.url).href;
const { searchBrowser, BROWSER_CACHE } = (await import(finder)) as {
  searchBrowser(family: Family): Promise<{ isShell: boolean } | undefined>;
  BROWSER_CACHE: string;
};

const SOURCES = {
  chromium: { packages: ['chromium', 'chromium-headless-shell'], download: Browser.CHROMEHEADLESSSHELL },
  firefox: { packages: ['firefox-esr'], download: Browser.FIREFOX },
};

// The tests need the headless shell's exact frames, and Firefox. `npm start` is content with any Chrome.
const forTests = process.argv.includes('--for-tests');
const chromium = await searchBrowser('chromium');
const missing: Family[] = [];
if (forTests ? !chromium?.isShell : !chromium && !process.env.SAMETICK_BROWSER) missing.push('chromium');
if (forTests && !(await searchBrowser('firefox'))) missing.push('firefox');

const isDebianRoot =
  process.getuid?.() === 0 && existsSync('/etc/os-release') && /^ID=debian$/m.test(readFileSync('/etc/os-release', 'utf8'));
if (missing.length > 0) process.stderr.write(`Installing ${missing.join(' and ')}...\n`);
if (missing.length > 0 && isDebianRoot) {
  const apt = (...args: string[]) =>
    execFileSync('apt-get', ['-qq', ...args], {
      stdio: ['ignore', 'ignore', 'inherit'],
      env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
    });
  apt('update');
  apt('install', '-y', '--no-install-recommends', ...missing.flatMap((family) => SOURCES[family].packages));
} else
  for (const family of missing) {
    const [browser, platform] = [SOURCES[family].download, detectBrowserPlatform()];
    if (!platform) throw new Error(`no ${family} can be downloaded for this platform; install one, and set SAMETICK_BROWSER to its path`);
    await install({
      browser,
      buildId: await resolveBuildId(browser, platform, 'stable'),
      cacheDir: BROWSER_CACHE,
      downloadProgressCallback: 'default',
    });
  }
