// How evenly motion is drawn on the real clock, beside the same game with nothing guessed.
import type { Launched } from '#dist/agents/browser/browser.js';
import { serveFolder } from '#dist/agents/project/server.js';
import { RADIANS_PER_TICK } from '../browser/orbit.js';
import type { Recording } from '../browser/orbit-page.js';
import { serveMatch, withPage } from '../pages.js';
import { atMost, type Suite } from '../result.js';

const GAME = 'bench/browser/orbit.ts';
const HEAVY_TICK_MS = 10;
const HEAVY_TURNS = 3;
const TRIAL_WORK = 1_000_000;
const WARM_UP_FRAMES = 60;
/** Two runs of the same settings differ by a frame or two in a hundred. */
const NOISE_PERCENT = 2;

async function play(launched: Launched, url: string, options: object, frames: number): Promise<Recording> {
  const page = await launched.newPage();
  await page.goto(url);
  const recording = await page.evaluate((...args) => record(...args), options, WARM_UP_FRAMES + frames);
  await page.close();
  return recording;
}

/** The percentage of frames that were extrapolated, or that moved over 5% more or less than their time calls for. */
function uneven({ drawn }: Recording): number {
  const frames = drawn.slice(WARM_UP_FRAMES);
  const faults = frames.filter(({ timeMs, x, y }, index) => {
    const last = drawn[WARM_UP_FRAMES + index - 1] as (typeof drawn)[number];
    const turned = Math.atan2(last.x * y - last.y * x, last.x * x + last.y * y);
    const due = ((timeMs - last.timeMs) * 60 * RADIANS_PER_TICK) / 1000;
    return Math.hypot(x, y) > 1.01 || Math.abs(turned / due - 1) > 0.05;
  });
  return (100 * faults.length) / frames.length;
}

const best = (recordings: readonly Recording[]) => Math.min(...recordings.map(uneven));

export const smoothness: Suite = ({ quick }) =>
  withPage(GAME, 'bench/browser/orbit-page.ts', 'real', async function* (launched, folder) {
    const frames = quick ? 60 : 180;
    const site = await serveFolder(folder);
    const trial = await play(launched, site.url, { params: { work: TRIAL_WORK }, delayTicks: 2 }, 60);
    for (const work of [0, Math.round((TRIAL_WORK * HEAVY_TICK_MS) / trial.tickMs)]) {
      const trailing: Recording[] = [];
      const usual: Recording[] = [];
      // A heavy game has little time to spare, so anything else on the machine shows. Each takes its best turn.
      for (let turn = 0; turn < (work > 0 ? HEAVY_TURNS : 1); turn++) {
        trailing.push(await play(launched, site.url, { params: { work }, delayTicks: 2 }, frames));
        usual.push(await play(launched, site.url, { params: { work } }, frames));
      }
      yield {
        work: `uneven frames, a ${work > 0 ? 'heavy' : 'light'} game`,
        timings: [],
        figures: [
          { what: 'its tick', value: Math.min(...trailing.map(({ tickMs }) => tickMs)), unit: ' ms' },
          { what: 'with delayTicks 2', value: best(trailing), unit: '%' },
          {
            what: 'by default',
            value: best(usual),
            unit: '%',
            ...atMost(best(trailing) + NOISE_PERCENT),
          },
        ],
      };
    }
    await site.close();
    const server = await serveMatch(GAME, folder);
    const online = await play(launched, server.url, {}, frames);
    await server.close();
    yield {
      work: 'uneven frames, online',
      timings: [],
      figures: [{ what: 'by default', value: uneven(online), unit: '%' }],
    };
  });
