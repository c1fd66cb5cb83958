import { cpSync, mkdirSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { afterAll } from 'vitest';
import { openProject } from '../../dist/agents/project/project.js';
import { scratchFolder } from '../support/cli.js';

const YARD = resolve('test/faults/playing/yard');

/** A copy of the yard, as a user's project. Call it at the top level. */
export async function yardProject() {
  const folder = scratchFolder();
  cpSync(YARD, folder.path, { recursive: true });
  mkdirSync(join(folder.path, 'node_modules'));
  symlinkSync(resolve('.'), join(folder.path, 'node_modules/sametick'), 'junction');
  for (const name of ['three', 'vite'])
    symlinkSync(resolve('node_modules', name), join(folder.path, 'node_modules', name), 'junction');
  process.env.SAMETICK_LOCKS = scratchFolder().path;
  const project = await openProject(folder.path);
  afterAll(() => project.close());
  /** Every such tape has one name, so that all share their baselines. */
  const tapeWith = (fault) =>
    folder.write(`.tapes/${fault}/walk.json`, {
      sametick: 1,
      game: 'yard',
      params: { fault },
      ticks: 30,
      inputs: [{ tick: 0, set: { move: [1, 0] } }],
    });
  return { ...folder, project, tapeWith, out: join(folder.path, '.sametick/test') };
}

/** A bare game file of the yard with one fault, and with additions to its `playing`. */
export const yardFile = (folder, fault, playing = {}) =>
  folder.write(
    `${fault}.ts`,
    `import { makeYard, playing as own } from ${JSON.stringify(join(YARD, 'src/yard.ts'))};
     export const playing = { ...own, ...${JSON.stringify(playing)} };
     export default makeYard(${JSON.stringify(fault)});`,
  );
