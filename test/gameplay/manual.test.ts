// Runs each titled example of docs/physics.md. Its last line says what `observe` gives, to the digits that it shows.
import { readFileSync } from 'node:fs';
import { loadGame } from 'sametick/test';
import { expect, test } from 'vitest';
import { linkPackages } from '../agents/project.js';
import { stepsOf } from '../agents/quoted.js';
import { execute, scratchFolder } from '../support/cli.js';
import { play } from './play.js';

const scratch = scratchFolder();
scratch.write('package.json', { type: 'module' });
linkPackages(scratch.path);
const examples = stepsOf(readFileSync('docs/physics.md', 'utf8')).filter(({ path }) => path);

async function runExample({ path, text }) {
  const [, seconds, claim] = /^\/\/ After ([\d.]+) s, observe gives (.+)$/m.exec(text);
  const expected = JSON.parse(claim.replace(/-?\d+\.\d+/g, '"~$&"'), (_key, value) =>
    value?.[0] === '~' ? expect.closeTo(Number(value.slice(1)), value.split('.')[1].length) : value,
  );
  const game = await loadGame(scratch.write(path, text));
  expect(await play(game.rules, Number(seconds) * game.tickRate)).toEqual(expected);
}

test.each(examples)('$path does what the manual says', runExample);

test('a wrong claim is caught', async () => {
  const { text } = examples.find(({ path }) => path === 'plant.ts');
  await expect(runExample({ path: 'wrong.ts', text: text.replace('3.0', '3.1') })).rejects.toThrow(
    'deeply equal',
  );
});

test('the examples pass the type checker', async () => {
  const files = examples.map(({ path, text }) => scratch.write(path, text));
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: 'nodenext',
    target: 'es2023',
    types: [],
  };
  const project = scratch.write('tsconfig.json', { compilerOptions, files });
  expect(await execute('node_modules/.bin/tsc', ['-p', project])).toMatchObject({ status: 0, stdout: '' });
});
