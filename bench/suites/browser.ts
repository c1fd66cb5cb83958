import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { type Launched, launchBrowser } from '#dist/agents/browser/browser.js';
import { Driver } from '#dist/agents/browser/driver.js';
import { findBrowser } from '#dist/agents/browser/find-browser.js';
import { buildPage } from '#dist/agents/project/build-page.js';
import { serveFolder } from '#dist/agents/project/server.js';
import { summarise } from '../measure.js';
import { atMost, type Result, type Suite } from '../result.js';

const TICK_MS = 1000 / 60;

/** From a real key event's timestamp to the first frame that draws the puck elsewhere, at every phase of tick and frame. */
async function latency(launched: Launched, url: string, hz: number, presses: number): Promise<Result> {
  const driver = await Driver.open(launched, url);
  const frameMs = 1000 / hz;
  let frame = 0;
  const advance = (count: number) => driver.frames(Array.from({ length: count }, () => ++frame * frameMs));
  const drawnAt = () => driver.call(({ run }) => run?.entity(1)?.position().x ?? 0);
  const samples: number[] = [];
  await advance(Math.round(hz * 2.5));
  for (let press = 0; press < presses; press++) {
    const before = await drawnAt();
    const pressedMs = (frame + (press + 0.5) / presses) * frameMs;
    await driver.key('keyDown', 'Space', pressedMs);
    while (Math.abs((await drawnAt()) - before) < 1e-4 && frame * frameMs < pressedMs + 500) await advance(1);
    samples.push(frame * frameMs - pressedMs);
    await driver.key('keyUp', 'Space', frame * frameMs + 1);
    await advance(Math.ceil(hz / 6) + (press % 3));
  }
  await driver.page.close();
  const figure = {
    what: 'worst, against 2 ticks and 1 frame',
    value: Math.max(...samples),
    unit: ' ms',
    ...atMost(2 * TICK_MS + frameMs),
  };
  return {
    work: `key press to drawn change, ${hz} Hz`,
    timings: [summarise('sametick', samples)],
    figures: [figure],
  };
}

export const browser: Suite = async function* ({ quick }) {
  const launched = await launchBrowser(await findBrowser());
  try {
    for (const [name, limitKb] of [
      ['with-physics', 1300],
      ['without-physics', 60],
    ] as const) {
      const built = await buildPage(`bench/browser/${name}.ts`, { page: 'bench/browser/page.ts' });
      const fetched = new Set<string>();
      const handle = ({ url = '' }) => !fetched.add(url === '/' ? '/index.html' : url);
      const site = await serveFolder(built.folder, { handle });
      const driver = await Driver.open(launched, site.url);
      const startMs = Number(await driver.page.title());
      await driver.page.close();
      const bytes = [...fetched].reduce(
        (sum, url) => sum + gzipSync(readFileSync(join(built.folder, url)), { level: 9 }).length,
        0,
      );
      yield {
        work: `a page ${name.replace('-', ' ')}`,
        timings: [],
        figures: [
          { what: 'all that it downloads, gzipped', value: bytes / 1000, unit: ' KB', ...atMost(limitKb) },
          { what: 'start() from loopback', value: startMs, unit: ' ms' },
        ],
      };
      if (name === 'with-physics')
        for (const hz of quick ? [60] : [30, 60, 144, 240])
          yield await latency(launched, site.url, hz, quick ? 8 : 24);
      await site.close();
      built.remove();
    }
  } finally {
    await launched.browser.close();
  }
};
