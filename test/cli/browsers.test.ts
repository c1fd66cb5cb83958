import { chmodSync } from 'node:fs';
import { delimiter, dirname } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { launchBrowser } from '../../dist/agents/browser/browser.js';
import { findBrowser } from '../../dist/agents/browser/find-browser.js';
import { isWindows, scratchFolder } from '../support/cli.js';

const folder = scratchFolder();
const broken = folder.write(
  'bin/chromium-headless-shell',
  '#!/bin/sh\necho "No usable sandbox!" >&2\nexit 1\n',
);
chmodSync(broken, 0o755);
afterEach(() => vi.unstubAllEnvs());

test.skipIf(isWindows)('when the first browser found does not start, the next one does', async () => {
  vi.stubEnv('PATH', dirname(broken) + delimiter + process.env.PATH);
  const found = await findBrowser('chromium');
  expect(found.path).toBe(broken);
  const { browser, name } = await launchBrowser(found);
  await browser.close();
  expect(name).toMatch(/Chrome/);
});

test.skipIf(isWindows)('a browser that was named has no stand-in, and its own words are shown', async () => {
  await expect(launchBrowser(await findBrowser(broken))).rejects.toThrow(
    /chromium-headless-shell did not start:.*\n {2}No usable sandbox!\nname another/s,
  );
});
