import { verify } from 'sametick/test';
import { expect, test } from 'vitest';
import { searchBrowser } from '../../dist/agents/browser/find-browser.js';

const lacksWebKit = process.platform !== 'linux' || (!(await searchBrowser('webkit')) && !process.env.CI);
const options = { browser: 'webkit', hz: [30] };

test.skipIf(lacksWebKit)('the golden hashes hold in WebKit', async () => {
  expect(
    await verify('test/fixtures/everything/tapes/golden.json', 'test/fixtures/everything/game.ts', {
      ...options,
      hz: [30, 'dropped'],
    }),
  ).toMatchObject({ compared: 420, browser: expect.stringMatching(/^WebKitGTK\/\d/), notes: [] });
});

test.skipIf(lacksWebKit)('a game that plays differently in WebKit fails at its tick', () =>
  expect(
    verify('test/faults/games/tapes/jump.json', 'test/faults/games/host-sniffing.ts', options),
  ).rejects.toThrow(/tick 77: the state differs from Node's/),
);
