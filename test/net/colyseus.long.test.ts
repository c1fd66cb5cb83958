import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { servePage, startBrowser } from '../support/browser.js';
import { scratchFolder } from '../support/cli.ts';
import { enter, lacksRedis, startCluster } from './cluster.ts';
import { processes } from './processes.ts';
import { DUEL, equalTicks, until } from './support.ts';

const scratch = scratchFolder();
const { launch } = processes();

test.skipIf(lacksRedis)(
  'a browser wins a match on Colyseus with real keys, and shows its last tick',
  async () => {
    const [server] = await startCluster(launch, scratch.path, 1);
    const site = await servePage(DUEL, { page: 'test/net/colyseus-page.ts' });
    const { browser, newPage } = await startBrowser({ clock: 'injected' });
    onTestFinished(() => browser.close().finally(site.close));
    const bot = await enter(server, 'Bot');
    const page = await newPage();
    await page.goto(`${site.url}?colyseus=${server.url}`);
    await until(() => page.evaluate(() => globalThis.run !== undefined || globalThis.failures?.length > 0));
    expect(await page.evaluate(() => [failures, run.observed.names])).toEqual([[], { 0: 'Bot', 1: 'Ace' }]);

    await until(async () => {
      await page.keyboard.press('KeyF', { delay: 40 });
      return page.evaluate(() => match.status.phase === 'ended');
    });
    const { result } = await bot.ended;
    expect(result).toEqual({ winner: 1, name: 'Ace' });
    await until(() => page.evaluate((tick) => run.tick === tick, bot.tick));
    expect(await page.evaluate(() => [match.status, run.observed, failures])).toEqual([
      expect.objectContaining({ cause: 'finished', result, player: 1, spectating: false }),
      bot.observe(),
      [],
    ]);
    await until(() => server.running.output.includes('finished Ace'));
    const tape = readFileSync(join(server.out, readdirSync(server.out)[0]));
    expect(equalTicks(await page.evaluate(() => match.confirmed()), tape)).toBeGreaterThan(8);
  },
);
