import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { replay } from 'sametick/test';
import { expect, onTestFinished, test } from 'vitest';
import { Driver } from '../../dist/agents/browser/driver.js';
import { startBrowser } from '../support/browser.js';
import { CLI, scratchFolder } from '../support/cli.js';
import { GAME } from './lab.js';

const folder = scratchFolder();

// In ticks. The first tap of Space is shorter than a tick, and the second follows within the same 30 Hz frame.
const PRESSES = [
  ['keyDown', 'KeyW', 4.5],
  ['keyDown', 'Space', 10.3],
  ['keyUp', 'Space', 10.6],
  ['keyDown', 'Space', 11.4],
  ['keyUp', 'Space', 11.6],
  ['keyDown', 'KeyD', 21.5],
  ['keyUp', 'KeyW', 33.5],
  ['keyUp', 'KeyD', 50.5],
];

// Chromium on macOS cannot be told when to begin a frame.
test.skipIf(process.platform === 'darwin')(
  'under sametick play, the same real key presses record the same tape at 30 and 144 Hz, and T saves it',
  async () => {
    const server = spawn(process.execPath, [CLI, 'play', '--game', GAME, '--out', folder.path]);
    onTestFinished(() => server.kill());
    const [url] = /http:\/\/127\.0\.0\.1:\d+\//.exec(await once(server.stdout, 'data'));
    const launched = await startBrowser();
    onTestFinished(() => launched.browser.close());

    const tapes = [];
    for (const hz of [30, 144]) {
      const driver = await Driver.open(launched, url);
      const waiting = PRESSES.map(([type, code, tick]) => [type, code, (tick * 1000) / 60]);
      for (let frame = 0; frame <= hz; frame++) {
        const timeMs = (frame * 1000) / hz;
        while (waiting[0]?.[2] <= timeMs) await driver.key(...waiting.shift());
        await driver.frames([timeMs]);
      }
      tapes.push(await driver.page.evaluate(() => __SAMETICK_HARNESS__.run.tape()));
      await Promise.all([driver.key('keyDown', 'KeyT', 1001), once(server.stderr, 'data')]);
      await driver.page.close();
    }
    expect(tapes[1]).toEqual(tapes[0]);
    expect(tapes[0].inputs.map(({ tick }) => tick)).toEqual([4, 10, 11, 12, 13, 21, 33, 50]);
    expect(readdirSync(folder.path)).toEqual(['lab-1.json', 'lab-2.json']);
    expect(await replay(`${folder.path}/lab-2.json`, GAME)).toMatchObject({
      compared: 60,
      observed: { jumps: 2 },
    });

    const foreign = await fetch(`${url}tape`, {
      method: 'POST',
      headers: { origin: 'http://elsewhere.invalid' },
      body: JSON.stringify(tapes[0]),
    });
    expect([foreign.status, readdirSync(folder.path).length]).toEqual([400, 2]);
  },
);
