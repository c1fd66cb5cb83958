// Plain data as bytes, exactly: JSON alone would lose -0, infinities, undefined and typed arrays.
import { strFromU8, strToU8 } from 'fflate';
import { isTypedArray, TYPED_ARRAYS } from './data.js';
import { show } from './errors.js';

function mapValues(value: object, change: (item: unknown) => unknown): object {
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, change(item)]));
}

export function encodeData(root: unknown): Uint8Array {
  const blobs: [offset: number, bytes: Uint8Array][] = [];
  let blobBytes = 0;
  // Every array starts with a tag, which leaves room for what JSON lacks.
  const pack = (value: unknown): unknown => {
    if (value === undefined) return ['undefined'];
    if (typeof value === 'number')
      return Number.isFinite(value) && !Object.is(value, -0) ? value : ['number', show(value)];
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return ['list', Array.from(value, pack)];
    if (!isTypedArray(value)) return mapValues(value, pack);
    const start = blobBytes;
    blobs.push([start, new Uint8Array(value.buffer, value.byteOffset, value.byteLength)]);
    blobBytes += value.byteLength;
    return [value.constructor.name, start, blobBytes];
  };
  const text = strToU8(JSON.stringify(pack(root)));
  const bytes = new Uint8Array(4 + text.length + blobBytes);
  new DataView(bytes.buffer).setUint32(0, text.length, true);
  bytes.set(text, 4);
  for (const [offset, blob] of blobs) bytes.set(blob, 4 + text.length + offset);
  return bytes;
}

export function decodeData(bytes: Uint8Array): unknown {
  const blobsAt = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  const unpack = (value: unknown): unknown => {
    if (typeof value !== 'object' || value === null) return value;
    if (!Array.isArray(value)) return mapValues(value, unpack);
    const [tag, first, second] = value;
    if (tag === 'undefined') return undefined;
    if (tag === 'number') return Number(first);
    if (tag === 'list') return first.map(unpack);
    const { buffer } = new Uint8Array(bytes.subarray(blobsAt + first, blobsAt + second));
    return new TYPED_ARRAYS[tag as keyof typeof TYPED_ARRAYS](buffer);
  };
  return unpack(JSON.parse(strFromU8(bytes.subarray(4, blobsAt))));
}
