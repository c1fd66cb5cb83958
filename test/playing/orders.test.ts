import { replay } from 'sametick/test';
import { expect, test } from 'vitest';

import { sametick, scratchFolder } from '../support/cli.js';
import { yardFile } from './support.js';

const folder = scratchFolder();

/** The report of each order, up to the first that is not done. */
async function give(file, ...orders) {
  const { status, json } = await sametick([
    'order',
    file,
    '--orders',
    JSON.stringify(orders),
    '--out',
    folder.path,
    '--json',
  ]);
  if (status === 2) throw new Error(json.problems[0]);
  return json.reports;
}
const yard = yardFile(folder, 'none');
const gap = ({ observed: { player } }, x, z) => Math.hypot(player.x - x, player.z - z);

test('goto, hold, flee and chase each do what they say', async () => {
  const [went, held, fled, chased] = await give(
    yard,
    { order: 'goto', to: [4, -4], within: 0.5 },
    { order: 'hold', ticks: 45 },
    { order: 'flee', kind: 'gem', within: 10 },
    { order: 'chase', kind: 'gem' },
  );
  expect([went, held, fled, chased].map(({ outcome }) => outcome)).toEqual(['done', 'done', 'done', 'done']);
  expect(gap(went, 4, -4)).toBeLessThanOrEqual(0.5);
  expect([held.ticks, gap(held, 4, -4) < 1]).toEqual([45, true]);
  expect(gap(fled, 7, -7)).toBeGreaterThanOrEqual(9.99);
  expect(chased.observed.won).toBe(true);
});

test('five chases gather the five embers of the starter', async () => {
  const reports = await give('scaffold/starter', ...Array(5).fill({ order: 'chase', kind: 'ember' }));
  expect(reports.map(({ observed }) => observed.score)).toEqual([1, 2, 3, 4, 5]);
});

test('an order that cannot be carried out fails or times out, and says why', async () => {
  expect(await give(yardFile(folder, 'walled in'), { order: 'goto', to: [8, 8] })).toMatchObject([
    { outcome: 'failed', reason: expect.stringContaining('no headway') },
  ]);
  const hopeless = [
    { order: 'goto', to: [8, 8], timeoutTicks: 10 },
    { order: 'chase', kind: 'dragon' },
    { order: 'policy', name: 'quit' },
  ];
  const reports = await Promise.all(hopeless.map((order) => give(yard, order)));
  expect(reports.flat()).toMatchObject([
    { outcome: 'timeout', ticks: 10 },
    { outcome: 'failed', reason: 'there is no such entity' },
    { outcome: 'failed', reason: 'no heart for it' },
  ]);
  await expect(give(yard, { order: 'policy', name: 'fly' })).rejects.toThrow(
    'unknown policy "fly"; use one of: hop, lean, quit',
  );
  await expect(give(yard, { order: 'goto', to: 'home' })).rejects.toThrow(/orders, at \[0\]\.to/);
});

test('a policy gets its arguments, and `until` ends an order early', async () => {
  const until = [{ path: 'player.x', op: '>', value: 2 }];
  const [hopped, went] = await give(
    yard,
    { order: 'policy', name: 'hop', args: { ticks: 12 } },
    { order: 'goto', to: [9, 4], until },
  );
  expect(hopped).toMatchObject({ outcome: 'done', ticks: 12 });
  expect(hopped.observed.player.y).toBeGreaterThan(0.7);
  expect(went.observed.player.x).toBeCloseTo(2.05, 0);
});

test('the command goes on from the tape of the last call', async () => {
  const first = await sametick(['order', yard, '--orders', '{"order":"goto","to":[5,0]}', '--json']);
  const second = await sametick([
    'order',
    yard,
    '--tape',
    first.json.tape,
    '--orders',
    '[{"order":"chase","kind":"gem"}]',
    '--json',
  ]);
  expect(second.json.ticks).toBe(first.json.ticks + second.json.reports[0].ticks);
  expect(await replay(second.json.tape, yard)).toMatchObject({ compared: second.json.ticks });
});
