import { afterAll, afterEach, beforeAll, beforeEach } from 'vitest';
import { serveFolder, startBrowser } from '../support/browser.js';
import { scratchFolder } from '../support/cli.js';
import { buildSite } from '../support/pages.js';

export const GAME = 'test/page/lab-game.ts';

/** One browser for the file, and in `lab.page` a fresh lab page for each test. */
export function useLab() {
  const folder = scratchFolder();
  const lab = {
    page: undefined,
    load: () => lab.page.goto(site.url).then(() => lab.page.waitForFunction('window.ready')),
  };
  let [site, launched] = [];
  beforeAll(async () => {
    site = await serveFolder(await buildSite(folder, 'lab', GAME, 'test/page/lab-page.ts', { inline: true }));
    launched = await startBrowser({ clock: 'injected' });
  });
  beforeEach(async () => {
    lab.page = await launched.newPage();
    await lab.load();
  });
  afterEach(() => lab.page.close());
  afterAll(() => Promise.all([launched?.browser.close(), site?.close()]));
  return lab;
}
