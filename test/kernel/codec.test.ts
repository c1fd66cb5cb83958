import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeData } from '#dist/kernel/data/decode.js';
import { encodeData } from '#dist/kernel/data/encode.js';

test('any data survives encoding', () => {
  const data = fc.anything({ withTypedArray: true, withNullPrototype: false });
  fc.assert(
    fc.property(data, (value) => void expect(decodeData(encodeData(value))).toEqual(value)),
    { seed: 1 },
  );
});
