import { expect, test } from 'vitest';
import { sametick, scratchFolder } from '../support/cli.js';
import { buildSite } from '../support/pages.js';

const folder = scratchFolder();
const HARMLESS = 'test/faults/games/shared-initial-state.ts';
const soak = (game, ...more) =>
  sametick([
    'soak',
    'test/faults/games/tapes/jump.json',
    '--game',
    game,
    '--rollbacks',
    '48',
    '--restarts',
    '24',
    '--cycles',
    '12',
    '--json',
    ...more,
  ]);

test.each([
  ['script', /^a long run: JS heap \(bytes\) grew/],
  ['rapier', /^a long run: Rapier's allocator \(bytes\) grew .* about 64 per tick/],
  ['litter', /^a long run: entities of kind "spark" grew .*despawn them/],
])('the %s leak is caught', async (name, message) => {
  const { status, json } = await soak(`test/faults/leaks/${name}.ts`, '--node-only', '--minutes', '8');
  expect([status, json.problems]).toEqual([1, expect.arrayContaining([expect.stringMatching(message)])]);
});

test("of a sound game behind a page that leaks, only the page's geometries grow", async () => {
  const dist = await buildSite(folder, 'leaky', HARMLESS, 'test/faults/leaks/geometry-page.ts');
  const { json } = await soak(HARMLESS, '--dist', dist, '--minutes', '1');
  expect(json.phases).toHaveLength(7);
  expect(json.problems).toEqual([
    expect.stringMatching(/^restarts, in a browser: three.js geometries grew .* about 1 per restart/),
  ]);
});
