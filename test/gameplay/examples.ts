// The titled examples of a page of the manual, as files in a project.
import { readFileSync } from 'node:fs';
import { loadGame } from 'sametick/test';
import { expect } from 'vitest';
import { linkPackages } from '../agents/project.js';
import { stepsOf } from '../agents/quoted.js';
import { execute, scratchFolder } from '../support/cli.js';
import { play } from './play.js';

/** Call it at the top level. */
export function examplesOf(page) {
  const scratch = scratchFolder();
  scratch.write('package.json', { type: 'module' });
  linkPackages(scratch.path);
  const examples = stepsOf(readFileSync(page, 'utf8')).filter(({ path }) => path);
  const files = examples.map(({ path, text }) => scratch.write(path, text));

  /** An example's last line says what `observe` gives, to the digits that it shows. */
  async function runExample({ path, text }) {
    const [, seconds, claim] = /^\/\/ After ([\d.]+) s, observe gives (.+)$/m.exec(text);
    const expected = JSON.parse(claim.replace(/-?\d+\.\d+/g, '"~$&"'), (_key, value) =>
      value?.[0] === '~' ? expect.closeTo(Number(value.slice(1)), value.split('.')[1].length) : value,
    );
    const game = await loadGame(scratch.write(path, text));
    expect(await play(game.rules, Number(seconds) * game.tickRate)).toEqual(expected);
  }

  function checkTypes(more = {}) {
    const compilerOptions = {
      strict: true,
      noEmit: true,
      skipLibCheck: true,
      module: 'nodenext',
      target: 'es2023',
      types: [],
      ...more,
    };
    return execute('node_modules/.bin/tsc', [
      '-p',
      scratch.write('tsconfig.json', { compilerOptions, files }),
    ]);
  }

  return { scratch, examples, runExample, checkTypes };
}
