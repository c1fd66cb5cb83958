import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { processes } from '../net/processes.ts';
import { until } from '../net/support.ts';
import { buildPage, startBrowser } from '../support/browser.js';
import { scratchFolder } from '../support/cli.ts';

const GAME = 'test/libraries/game.ts';
const scratch = scratchFolder();
const site = await buildPage(GAME, { page: 'test/libraries/page.ts' });
const options = ['--dist', site.folder, '--out', join(scratch.path, 'matches'), '--delay-ticks', '0'];
const server = await processes().serve(GAME, options);
const launched = await startBrowser({ clock: 'injected' });
afterAll(() => launched.browser.close().finally(site.remove));

async function visit() {
  const page = await launched.newPage();
  await page.goto(`${server.url}?room=libraries`);
  await until(() => page.evaluate(() => globalThis.run?.tick > 10 || globalThis.failures?.length > 0));
  expect(await page.evaluate(() => failures)).toEqual([]);
  return page;
}

test('libraries agree between browsers and a Node server, and a buffer follows, through rollbacks and a late join', async () => {
  const pages = [await visit(), await visit()];
  const stateOf = (page) =>
    page.evaluate(async () => ({
      ...match.status,
      ...(await match.confirmed()),
      failures,
      observed: run.observed,
    }));
  let turn = 0;
  const states = await until(async () => {
    await pages[turn % 2].keyboard.press(turn++ % 4 < 2 ? 'Digit2' : 'Digit1');
    const states = await Promise.all(pages.map(stateOf));
    return states.every(({ hashes, rollbacks }) => hashes.length > 90 && rollbacks > 3) && states;
  });
  const [early, late] = states;
  expect(late.firstTick).toBeGreaterThan(10);
  expect(early.hashes.slice(late.firstTick - early.firstTick).slice(0, 30)).toEqual(late.hashes.slice(0, 30));
  for (const { failures, desyncs, observed } of states) {
    expect([failures, desyncs]).toEqual([[], 0]);
    expect(Math.min(observed.navcat.furthestZ, observed.recast.furthestZ)).toBeGreaterThan(-5);
  }
});
