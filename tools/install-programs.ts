// Gets the programs that are missing: Debian's packages for root on Debian, otherwise a download of the browsers.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { Browser, detectBrowserPlatform, install, resolveBuildId } from '@puppeteer/browsers';

const finder = new URL('../../dist/agents/browser/find-browser.js', import.meta.url).href;
const { searchBrowser, BROWSER_CACHE } = (await import(finder)) as {
  searchBrowser(family: 'chromium' | 'firefox'): Promise<{ isShell: boolean } | undefined>;
  BROWSER_CACHE: string;
};

// The tests need the headless shell's exact frames, Firefox and Redis. `npm start` is content with any Chrome.
const forTests = process.argv.includes('--for-tests');
const chromium = await searchBrowser('chromium');
const missing = [
  {
    needed: forTests ? !chromium?.isShell : !chromium && !process.env.SAMETICK_BROWSER,
    packages: ['chromium', 'chromium-headless-shell'],
    download: Browser.CHROMEHEADLESSSHELL,
  },
  {
    needed: forTests && !(await searchBrowser('firefox')),
    packages: ['firefox-esr'],
    download: Browser.FIREFOX,
  },
  { needed: forTests && spawnSync('redis-server', ['--version']).status !== 0, packages: ['redis-server'] },
].filter(({ needed }) => needed);

const isDebianRoot =
  process.getuid?.() === 0 &&
  existsSync('/etc/os-release') &&
  /^ID=debian$/m.test(readFileSync('/etc/os-release', 'utf8'));
const say = (line: string) => process.stderr.write(`${line}\n`);

if (missing.length > 0 && isDebianRoot) {
  const names = missing.flatMap(({ packages }) => packages);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  const apt = (...args: string[]) =>
    execFileSync('apt-get', ['-qq', ...args], { stdio: ['ignore', 'ignore', 'inherit'], env });
  say(`Installing ${names.join(', ')}...`);
  apt('update');
  apt('install', '-y', '--no-install-recommends', ...names);
} else
  for (const { packages, download: browser } of missing) {
    const platform = detectBrowserPlatform();
    if (browser && platform) {
      const buildId = await resolveBuildId(browser, platform, 'stable');
      await install({ browser, buildId, cacheDir: BROWSER_CACHE, downloadProgressCallback: 'default' });
    } else
      say(
        `${packages[0]} is not installed, and cannot be downloaded here; install it to run the tests that use it.`,
      );
  }
