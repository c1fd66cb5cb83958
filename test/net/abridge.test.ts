import fc from 'fast-check';
import { expect, test } from 'vitest';
import { abridge, abridgeLike } from '#dist/kernel/data/abridge.js';

test('an abridged dump fits its size, and equals only an equal dump that is cut in the same places', () => {
  const dump = fc.dictionary(fc.string(), fc.jsonValue({ stringUnit: 'grapheme', depthSize: 'large' }), {
    minKeys: 1,
  });
  const property = fc.property(dump, fc.integer({ min: 25, max: 600 }), (given, maxBytes) => {
    const value = JSON.parse(JSON.stringify(given));
    const short = abridge(value, maxBytes);
    expect(Buffer.byteLength(JSON.stringify(short))).toBeLessThanOrEqual(maxBytes);
    expect(abridgeLike(value, short)).toEqual(short);
    expect(abridgeLike({ ...value, [Object.keys(value)[0]]: 'changed' }, short)).not.toEqual(short);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
