// `npm run bench:templates` runs every playing check on every template, along its whole tape.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { explore } from 'sametick/test';
import { afterAll, describe, expect, test } from 'vitest';
import { HOLE, plantHole } from '../../bench/explore/plant.js';
import { openProject } from '../../dist/agents/playing/project.js';
import { playtest } from '../../dist/agents/playtest/playtest.js';
import { scratchFolder } from '../support/cli.js';

const { path: out } = scratchFolder();
const templates = readdirSync('scaffold').filter((name) => existsSync(join('scaffold', name, 'template.json')));

describe.each(templates)('%s', async (name) => {
  const root = join('scaffold', name);
  const project = await openProject(root);
  afterAll(() => project.close());

  test('is won by explore, with no fault on the way', async () => {
    expect(await explore(root, { until: 'win', ticks: 100_000, out })).toMatchObject({ won: true });
  });

  test('passes playtest', async () => {
    expect(await playtest(project, out)).toMatchObject({ problems: [], loss: 'works', retry: 'works' });
  });
});

test('explore finds a hole planted in the platformer', async () => {
  const { findings } = await explore(await plantHole(out), { until: 'hole', ticks: 200_000, out, throws: false });
  const { at } = findings.find(({ kind }) => kind === 'hole');
  for (const axis of ['x', 'z']) expect([at[axis] > HOLE[axis][0], at[axis] < HOLE[axis][1]]).toEqual([true, true]);
});
