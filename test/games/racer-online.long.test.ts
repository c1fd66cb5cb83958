// The racer's built page, served to several visitors on the real clock.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { processes } from '../net/processes.js';
import { scratchFolder } from '../support/cli.js';
import { PATIENTLY, skipDrawing, useTemplates } from '../support/templates.js';

const scratch = scratchFolder();
const { launched, built } = await useTemplates();
const { serve } = processes();
const flags = Object.entries({
  '--dist': await built('racer'),
  '--out': join(scratch.path, 'matches'),
  '--max-players': '2',
  '--grace-seconds': '60',
  '--params': JSON.stringify({ laps: 0.03, rivalPace: 0.3 }),
}).flat();

/** Runs in the page. Notes the volume last asked of each sound that goes on. */
function noteVolumes() {
  globalThis.volumes = new Map();
  AudioParam.prototype.setTargetAtTime = function (value) {
    if (this.defaultValue === 1) volumes.set(this, value);
  };
}

test('a newcomer waits for the next race, a spectator picks a car, and all are told of a stall and of the end', async () => {
  const server = await serve('scaffold/racer/src/game.ts', flags);
  async function visit() {
    const page = await (await launched.browser.createBrowserContext()).newPage();
    await page.setViewport({ width: 400, height: 420, hasTouch: true });
    for (const script of [skipDrawing, noteVolumes]) await page.evaluateOnNewDocument(script);
    await page.goto(`${server.url}?room=canyon`);
    return page;
  }
  // biome-ignore lint/performance/useDomNodeTextContent: only what is shown counts
  const textOf = (page) => page.evaluate(() => document.body.innerText).catch(() => '');
  const sees = (page, pattern) => expect.poll(() => textOf(page), PATIENTLY).toMatch(pattern);
  const table = (page) => page.$eval('.banner table', (table) => table.textContent);
  const isShown = (page, selector) =>
    page.$eval(selector, (element) => element.checkVisibility({ visibilityProperty: true }));

  const first = await visit();
  await sees(first, /You are Player 1/);
  await first.keyboard.down('KeyW');
  await sees(first, /Race again/);

  const second = await visit();
  await sees(second, /You drive in the next race/);
  await sees(second, /You are Player 2/);
  expect(await textOf(second)).not.toMatch(/You win|Beaten/);
  expect(await table(second)).toBe(await table(first));

  const third = await visit();
  await sees(third, /This room is full/);
  await third.click('::-p-text(Watch the match)');
  await sees(third, /Watching Player 1/);
  for (const selector of ['.screen:not([hidden]) .counters', '[data-touch=stick]'])
    expect([await isShown(first, selector), await isShown(third, selector)]).toEqual([true, false]);
  await second.click('.banner button');
  await third.keyboard.press('ArrowRight');
  await sees(third, /Watching Player 2/);

  await first.keyboard.press('Escape');
  await sees(first, /The match goes on/);
  const isHeard = () => first.evaluate(() => [...volumes.values()].some((volume) => volume > 0));
  await expect.poll(isHeard, PATIENTLY).toBe(true);
  void server.stop('SIGSTOP');
  await sees(second, /stalled|Reconnecting/);
  void server.stop('SIGCONT');
  await sees(second, /You are Player 2/);

  await server.stop();
  await sees(first, /The match is over.*Player 2.*Start again/s);
  await expect.poll(isHeard, PATIENTLY).toBe(false);
  await serve('scaffold/racer/src/game.ts', [...flags, '--port', new URL(server.url).port]);
  await first.click('.ending button');
  await sees(first, /You are Player 1/);
});
