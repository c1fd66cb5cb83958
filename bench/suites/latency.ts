// From a real key event to the first frame that draws its effect, beside a plain loop on the same page.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'puppeteer-core';
import type { Launched } from '#dist/agents/browser/browser.js';
import { Driver } from '#dist/agents/browser/driver.js';
import { serveFolder } from '#dist/agents/project/server.js';
import { summarise } from '../measure.js';
import { serveMatch, withPage } from '../pages.js';
import { atMost, digits, type Result, type Suite } from '../result.js';

const GAME = 'bench/browser/with-physics.ts';
const PAGE = 'bench/browser/latency-page.ts';
const TICK_MS = 1000 / 60;
const SLACK_MS = 4;
/** A match's ticks keep one phase to the frames, so one match alone would measure that phase. */
const MATCHES = 5;
/** Steps of this share of a tick spread any number of presses evenly over it. */
const GOLDEN = 0.618034;

type Latencies = NonNullable<typeof globalThis.latencies>;

const mean = (values: readonly number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;
/** Both have the same presses, so their difference does not depend on where in the frame those fell. */
const behind = ({ sametick, plain }: Latencies) => mean(sametick) - mean(plain);

async function collect(page: Page, presses: number): Promise<Latencies> {
  const seen = await page.evaluate(() => globalThis.latencies);
  await page.close();
  if (seen?.sametick.length !== presses || seen.plain.length !== presses)
    throw new Error(`of ${presses} presses, ${seen?.sametick.length} and ${seen?.plain.length} were drawn`);
  return seen;
}

/** No harness is on the page, which keeps its own time. */
async function pressInRealTime(launched: Launched, url: string, presses: number, script = '') {
  const page = await launched.newPage();
  await page.evaluateOnNewDocument(script);
  await page.goto(url);
  await page.waitForFunction('globalThis.latencies');
  await sleep(1500);
  const beganMs = performance.now();
  for (let press = 0; press < presses; press++) {
    await sleep(beganMs + press * (10 + GOLDEN) * TICK_MS - performance.now());
    await page.keyboard.down('Space');
    await sleep(4 * TICK_MS);
    await page.keyboard.up('Space');
  }
  await sleep(200);
  return collect(page, presses);
}

function row(work: string, seen: Latencies, ...figures: Result['figures']): Result {
  return {
    work,
    timings: [summarise('sametick', seen.sametick), summarise('plain loop', seen.plain)],
    figures: [
      { what: 'mean', value: mean(seen.sametick), unit: ' ms' },
      { what: "a plain loop's mean", value: mean(seen.plain), unit: ' ms' },
      ...figures,
    ],
  };
}

const slower = (seen: Latencies, mostMs: number) => ({
  what: 'slower than the loop',
  value: behind(seen),
  unit: ' ms',
  ...atMost(mostMs),
});

export const latency: Suite = ({ quick }) =>
  withPage(GAME, PAGE, 'real', async function* (launched, folder) {
    const site = await serveFolder(folder);
    const seen = await pressInRealTime(launched, site.url, quick ? 20 : 80);
    // The control: this shows that the browser does hold a worker's messages after a key press.
    const deaf = "Object.defineProperty(BroadcastChannel.prototype, 'onmessage', { set() {} })";
    const held = await pressInRealTime(launched, site.url, 20, deaf);
    await site.close();
    yield row('key press to drawn change, real clock', seen, slower(seen, SLACK_MS), {
      what: 'the same without the BroadcastChannel',
      value: behind(held),
      unit: ' ms',
    });
  });

export const onlineLatency: Suite = ({ quick }) =>
  withPage(GAME, PAGE, 'real', async function* (launched, dist) {
    const presses = quick ? 20 : 60;
    const site = await serveFolder(dist);
    const local = await pressInRealTime(launched, site.url, presses);
    await site.close();
    for (const delayTicks of [1, 0]) {
      const seen: Latencies = { sametick: [], plain: [] };
      for (let match = 0; match < MATCHES; match++) {
        const server = await serveMatch(GAME, dist, { delayTicks });
        const { sametick, plain } = await pressInRealTime(launched, server.url, presses / MATCHES);
        await server.close();
        console.error(
          `Input delay ${delayTicks}, match ${match + 1}: ${digits(behind({ sametick, plain }))} ms behind the loop`,
        );
        seen.sametick.push(...sametick);
        seen.plain.push(...plain);
      }
      // With no delay, the bound would be the local figure's own noise. It gets the local target instead.
      const mostMs = delayTicks > 0 ? behind(local) + delayTicks * TICK_MS : SLACK_MS;
      yield row(`own input online, input delay ${delayTicks}`, seen, slower(seen, mostMs));
    }
  });

async function pressOnDrivenClock(launched: Launched, url: string, hz: number, presses: number) {
  const driver = await Driver.open(launched, `${url}?driven`);
  let frame = 0;
  const framesUntil = (timeMs: number) =>
    driver.frames(
      Array.from({ length: Math.floor((timeMs * hz) / 1000) - frame }, () => (++frame * 1000) / hz),
    );
  for (let press = 0; press < presses; press++) {
    // Frames at 144 Hz and ticks line up again every five ticks.
    const pressedMs = (30 + 10 * press + (5 * (press + 0.5)) / presses) * TICK_MS;
    for (const [type, timeMs] of [
      ['keyDown', pressedMs],
      ['keyUp', pressedMs + 4 * TICK_MS],
    ] as const) {
      await framesUntil(timeMs);
      await driver.key(type, 'Space', timeMs);
      await driver.call(({ run }) => run?.idle());
    }
  }
  return collect(driver.page, presses);
}

export const refreshRates: Suite = ({ quick }) =>
  withPage(GAME, PAGE, 'vsync', async function* (launched, folder) {
    const site = await serveFolder(folder);
    for (const hz of [144, 240]) {
      const seen = await pressOnDrivenClock(launched, site.url, hz, quick ? 13 : 49);
      const share = mean(seen.sametick) / mean(seen.plain);
      const figure = { what: "share of the loop's", value: share, unit: 'x', ...atMost(0.5) };
      yield row(`key press to drawn change, ${hz} Hz, driven clock`, seen, figure);
    }
    await site.close();
  });
