import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { explore } from 'sametick/test';
import { afterAll, describe, expect, test } from 'vitest';
import { HOLE, plantHole } from '../../bench/explore/plant.js';
import { checkBudget } from '../../dist/agents/budget/budget.js';
import { checkContract } from '../../dist/agents/contract/contract.js';
import { look } from '../../dist/agents/look/look.js';
import { openProject } from '../../dist/agents/playing/project.js';
import { playtest } from '../../dist/agents/playtest/playtest.js';
import { scratchFolder } from '../support/cli.js';

const { path: out, write } = scratchFolder();
process.env.SAMETICK_LOCKS = join(out, 'locks');
const templates = readdirSync('scaffold').filter((name) => existsSync(join('scaffold', name, 'template.json')));

describe.each(templates)('%s', async (name) => {
  const root = join('scaffold', name);
  const project = await openProject(root);
  afterAll(() => project.close());
  // The first seconds of the winning tape. `sametick report` follows all of it.
  const { inputs, seed, game } = (await project.tape()).tape;
  const tape = write(`${name}.json`, { sametick: 1, game, seed, ticks: 240, inputs: inputs.filter(({ tick }) => tick < 240) });

  test('is won by explore, with no fault on the way', async () => {
    expect(await explore(root, { until: 'win', ticks: 100_000, out })).toMatchObject({ won: true });
  });

  test.each(['desktop', 'phone'])('passes playtest on a %s', async (profile) => {
    expect(await playtest(project, out, { profile })).toMatchObject({ problems: [], loss: 'works', retry: 'works' });
  });

  test('keeps its contract', async () => {
    expect((await checkContract(project, out)).problems).toEqual([]);
  });

  test('passes look', async () => {
    expect((await look(project, out, { tape, ticks: [240] })).problems).toEqual([]);
  });

  test('is within the mobile budget, tick time aside', async () => {
    const { problems, lines } = await checkBudget(project, out, { tape, profile: 'mobile' });
    expect(problems.filter((line) => !line.includes('tick time'))).toEqual([]);
    expect(lines.filter(({ value }) => value > 0).length).toBeGreaterThanOrEqual(5);
  });
});

test('explore finds a hole planted in the platformer', async () => {
  const { findings } = await explore(await plantHole(out), { until: 'hole', ticks: 200_000, out, throws: false });
  const { at } = findings.find(({ kind }) => kind === 'hole');
  for (const axis of ['x', 'z']) expect([at[axis] > HOLE[axis][0], at[axis] < HOLE[axis][1]]).toEqual([true, true]);
});
