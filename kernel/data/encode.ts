// Plain data as bytes, exactly. JSON alone would lose -0, infinities, undefined, holes, typed arrays, null
// prototypes, and which objects are frozen or the same. Saves are stored in it (docs/saves.md), so a tag never changes.
import { bytesOf, concatBytes, wordBytes } from './bytes.js';
import { isSparse, isTypedArray, mapValues, type Tree } from './data.js';
import { isObject, show } from './errors.js';

/** `constants` are objects that the decoder has too. They are written as their place in that list. */
export function encodeData(root: unknown, constants: readonly object[] = []): Uint8Array {
  const blobs: Uint8Array[] = [];
  let blobBytes = 0;
  const numbered = new Map(constants.map((object, number) => [object, number]));
  let nextNumber = constants.length;
  // Every array starts with a tag, which leaves room for what JSON lacks.
  const pack = (value: unknown): unknown => {
    if (value === undefined) return ['undefined'];
    if (typeof value === 'number')
      return Number.isFinite(value) && !Object.is(value, -0) ? value : ['number', show(value)];
    if (!isObject(value)) return value;
    if (numbered.has(value)) return ['same', numbered.get(value)];
    if (isTypedArray(value)) {
      blobs.push(bytesOf(value));
      blobBytes += value.byteLength;
      return [value.constructor.name, blobBytes - value.byteLength, blobBytes];
    }
    const packed = packContainer(value);
    if (!Object.isFrozen(value)) return packed;
    numbered.set(value, nextNumber++);
    return ['frozen', packed];
  };
  const packContainer = (value: Tree): unknown => {
    if (Array.isArray(value))
      return isSparse(value)
        ? ['sparse', mapValues(value, pack), value.length]
        : ['list', Array.from(value, pack)];
    return Object.getPrototypeOf(value) === null ? ['bare', mapValues(value, pack)] : mapValues(value, pack);
  };
  const text = new TextEncoder().encode(JSON.stringify(pack(root)));
  return concatBytes([wordBytes(text.length), text, ...blobs]);
}
