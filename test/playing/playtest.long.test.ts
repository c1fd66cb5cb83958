import { playtest } from 'sametick/test';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/cli.js';

const folder = scratchFolder();

test('a player who stands still once the match has ended is not stuck', async () => {
  const file = folder.write(
    'sprint.ts',
    `import { defineGame, stick } from 'sametick';
    export default defineGame({ name: 'sprint', physics: false, input: { move: stick() }, state: () => ({ z: 0 }),
      tick(world) {
        if (!world.ended) world.state.z += world.input(0).move[1] / 5;
        if (world.state.z < -8) world.end({});
      },
      observe: ({ state: { z }, ended }) => ({ won: ended, player: { x: 0, y: 0, z } }) });`,
  );
  const { problems, longestStuckRun } = await playtest(file, { throws: false });
  expect(longestStuckRun).toBe(0);
  expect(problems).toEqual([]);
});
