import { expect, test } from 'vitest';
import { tour } from './tour.js';

test('characters of every shape keep every rule on every kind of floor', async () => {
  const counts = {};
  for (let seed = 8; seed < 50; seed++) expect(await tour(seed, 500, { counts })).toEqual([]);
  expect(Math.min(...Object.values(counts))).toBeGreaterThan(200);
}, 120_000);
