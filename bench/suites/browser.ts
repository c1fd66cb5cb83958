import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { launchBrowser } from '#dist/agents/browser/browser.js';
import { Driver } from '#dist/agents/browser/driver.js';
import { findBrowser } from '#dist/agents/browser/find-browser.js';
import { buildPage } from '#dist/agents/project/build-page.js';
import { serveFolder } from '#dist/agents/project/server.js';
import { summarise } from '../measure.js';
import { atMost, type Suite } from '../result.js';

const STARTS = 7;

export const browser: Suite = async function* () {
  const launched = await launchBrowser(await findBrowser());
  try {
    for (const [name, limitKb] of [
      ['with-physics', 1300],
      ['without-physics', 60],
    ] as const) {
      const built = await buildPage(`bench/browser/${name}.ts`, { page: 'bench/browser/page.ts' });
      const fetched = new Set<string>();
      const handle = ({ url = '' }) => !fetched.add(url === '/' ? '/index.html' : url);
      const starts: number[] = [];
      while (starts.length < STARTS) {
        // A new port each time, so that nothing comes from the browser's cache.
        const site = await serveFolder(built.folder, { handle });
        const driver = await Driver.open(launched, site.url);
        starts.push(Number(await driver.page.title()));
        await driver.page.close();
        await site.close();
      }
      const start = summarise('start() from loopback', starts);
      const bytes = [...fetched].reduce(
        (sum, url) => sum + gzipSync(readFileSync(join(built.folder, url)), { level: 9 }).length,
        0,
      );
      yield {
        work: `a page ${name.replace('-', ' ')}`,
        timings: [start],
        figures: [
          { what: 'all that it downloads, gzipped', value: bytes / 1000, unit: ' KB', ...atMost(limitKb) },
          { what: start.name, value: start.median, unit: ' ms' },
        ],
      };
      built.remove();
    }
  } finally {
    await launched.browser.close();
  }
};
