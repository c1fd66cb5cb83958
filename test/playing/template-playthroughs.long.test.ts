// `npm run bench:playthrough` plays every template on both profiles. These are the quick ones.
import { playthrough } from 'sametick/test';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/cli.js';

const { path: out } = scratchFolder();

test.each([
  ['starter', 'phone'],
  ['platformer', 'desktop'],
  ['strategy', 'phone'],
])(
  'the %s is won by hand on the %s',
  async (name, profile) => {
    expect(await playthrough(`scaffold/${name}`, { profile, out, throws: false })).toMatchObject({
      problems: [],
      won: true,
    });
  },
  300_000,
);
