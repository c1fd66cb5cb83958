import { expect, test } from 'vitest';
import { processes } from '../net/processes.ts';
import { CLI, sametick, scratchFolder } from '../support/cli.js';

const folder = scratchFolder();
const { launch } = processes();
const gameOf = (rule) => `import { defineGame } from 'sametick';
export default defineGame({ name: 'count', physics: false, state: () => ({ word: '' }), tick(world) { ${rule} } });`;

test('play serves the rules as they are now, and says when they do not build or have left its tape behind', async () => {
  const game = folder.write('game.ts', gameOf("world.state.word = 'first rules';"));
  const tape = folder.write('tape.json', { sametick: 1, game: 'count', ticks: 3 });
  await sametick(['replay', tape, '--game', game, '--update']);
  const { found: url } = await launch(
    process.execPath,
    [CLI, 'play', '--game', game, '--tape', tape],
    /http:\S+\//,
  );
  const get = async (path) => (await fetch(url + path)).text();
  const rules = async () => {
    const page = await get(/assets\/[^"]+\.js/.exec(await get(''))[0]);
    return /\w+ rules/.exec(
      await get(`assets/${/entry-[\w-]+\.js/.exec(page)[0]}`).then((code) =>
        code.slice(code.indexOf('state.word')),
      ),
    )[0];
  };
  const notes = async () => JSON.parse(await get('options')).notes;
  expect([await rules(), await notes()]).toEqual(['first rules', []]);

  folder.write('game.ts', gameOf('world.state.word = ;'));
  expect(await get('')).toMatch(/cannot build.*reload/s);
  folder.write('game.ts', gameOf("world.state.word = 'second rules';"));
  expect([await rules(), await notes()]).toEqual([
    'second rules',
    [expect.stringContaining('tick 0: the game changed')],
  ]);
});
