import { explore } from 'sametick/test';
import { expect, test } from 'vitest';
import { HOLE, plantHole } from '../../bench/explore/plant.js';
import { scratchFolder } from '../support/cli.js';

const { path: out } = scratchFolder();

test.each(['starter', 'platformer', 'racer'])(
  'explore wins the %s, with no fault on the way',
  async (name) => {
    expect(await explore(`scaffold/${name}`, { until: 'win', ticks: 100_000, out })).toMatchObject({
      won: true,
    });
  },
);

test('explore finds a hole planted in the platformer', async () => {
  const { findings } = await explore(await plantHole(out), {
    until: 'hole',
    ticks: 200_000,
    out,
    throws: false,
  });
  const { at } = findings.find(({ kind }) => kind === 'hole');
  for (const axis of ['x', 'z'])
    expect([at[axis] > HOLE[axis][0], at[axis] < HOLE[axis][1]]).toEqual([true, true]);
});
