import { expect, test } from 'vitest';
import { sametick, scratchFolder } from '../support/cli.js';

const folder = scratchFolder();

test("over the default ten minutes, the tape that a page's worker records is no leak", async () => {
  const game = folder.write(
    'game.ts',
    `import { defineGame } from 'sametick';
     export default defineGame({ name: 'still', physics: false, tick() {} });`,
  );
  const tape = folder.write('tape.json', { sametick: 1, game: 'still', ticks: 2 });
  const few = ['--rollbacks', '12', '--restarts', '12', '--cycles', '12'];
  const { json } = await sametick(['soak', tape, '--game', game, ...few, '--json']);
  const { gauges } = json.phases.find(({ name }) => name === 'a long idle run, in a browser');
  const { from, to } = gauges.find(({ name }) => name === "the worker's ArrayBuffers (bytes)");
  expect(to - from).toBeGreaterThan(16 * 1024);
  expect(json.problems).toEqual([]);
}, 180_000);
