import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/cli.js';
import { BRIEF, direct, edit, skipTo, starterProject } from './project.js';

const scratch = scratchFolder();

test('a feature needs a check that the template fails, and cannot leave the brief unrecorded', async () => {
  const project = await starterProject(join(scratch.path, 'starter'));
  const path = (name) => join(project, name);
  const director = (...args) => direct(project, ...args);
  await skipTo(project, 'brief');
  writeFileSync(path('director/brief.md'), BRIEF.replace('- Rolling: D rolls.', 'It has many.'));
  expect(await director('gate')).toContain('list each feature');
  writeFileSync(path('director/brief.md'), `${BRIEF}- Win (shows: ember)\n- Roll: again\n- Lava: it burns\n`);
  await director('gate');
  await skipTo(project, 'core-loop');
  edit(path('director/brief.md'), '- Lava: it burns', '');
  const { findings } = JSON.parse(await director('gate', '--json'));
  expect(findings.at(-1).notes).toEqual([
    expect.stringMatching(/"lava" has left the brief.*director drop lava/),
    expect.stringContaining('"rolling" has no check'),
    expect.stringContaining('"win" has only checks that the untouched starter template passes too'),
    expect.stringContaining('"roll" has only checks that the untouched starter template passes too'),
  ]);
  await expect(director('drop', 'larva', 'no time')).rejects.toThrow('lava');
});
