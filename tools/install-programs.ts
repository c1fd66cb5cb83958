// Gets the programs that are missing: Debian's packages for root on Debian, otherwise a download of the browsers.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Browser, detectBrowserPlatform, install, resolveBuildId } from '@puppeteer/browsers';

const finder = new URL('../../dist/agents/browser/find-browser.js', import.meta.url).href;
const { searchBrowser, BROWSER_CACHE } = (await import(finder)) as {
  searchBrowser(family: 'chromium' | 'firefox' | 'webkit'): Promise<{ isShell: boolean } | undefined>;
  BROWSER_CACHE: string;
};

// `npm start` is content with any Chrome. The tests need the headless shell's exact frames, Firefox and Redis, the long
// ones WebKit too, and the determinism matrix also Windows' Node under Wine.
const forMatrix = process.argv.includes('--for-matrix');
const forLongTests = forMatrix || process.argv.includes('--for-long-tests');
const forTests = forLongTests || process.argv.includes('--for-tests');
const isLinux = process.platform === 'linux';
const hasWine = forMatrix && isLinux && process.arch === 'x64';
const lacks = (program: string) => spawnSync(program, ['--version'], { stdio: 'ignore' }).error !== undefined;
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
  { needed: forTests && lacks('redis-server'), packages: ['redis-server'] },
  {
    needed: forLongTests && isLinux && (!(await searchBrowser('webkit')) || lacks('xvfb-run')),
    packages: ['webkit2gtk-driver', 'xvfb', 'xauth'],
  },
  { needed: forLongTests && lacks('espeak-ng'), packages: ['espeak-ng'] },
  {
    needed: forLongTests && lacks('pocketsphinx_continuous'),
    packages: ['pocketsphinx', 'pocketsphinx-en-us'],
  },
  { needed: forMatrix && isLinux && lacks('jsc'), packages: ['libjavascriptcoregtk-4.0-bin'] },
  { needed: hasWine && lacks('wine'), packages: ['wine', 'wine64'] },
  { needed: hasWine && lacks('ld'), packages: ['binutils'] },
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

const WINDOWS_NODE = '.sametick/bench/windows/node';
if (hasWine && !existsSync(`${WINDOWS_NODE}/node.exe`)) {
  const options = ['--yes', '--quiet', '--no-deps', '--platform', 'win-64', '--channel', 'conda-forge'];
  if (lacks('micromamba'))
    say(`micromamba is not installed; to test Node for Windows, put its node.exe in ${WINDOWS_NODE}.`);
  else execFileSync('micromamba', ['create', ...options, '--prefix', resolve(WINDOWS_NODE), 'nodejs=22']);
}
