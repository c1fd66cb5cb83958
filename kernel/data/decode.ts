import { mapValues, TYPED_ARRAYS } from './data.js';
import { isObject } from './errors.js';

export function decodeData(bytes: Uint8Array, constants: readonly object[] = []): unknown {
  const blobsAt = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  const numbered: unknown[] = [...constants];
  const unpack = (value: unknown): unknown => {
    if (!isObject(value)) return value;
    if (!Array.isArray(value)) return mapValues(value, unpack);
    const [tag, first, second] = value;
    if (tag === 'undefined') return undefined;
    if (tag === 'number') return Number(first);
    if (tag === 'list') return first.map(unpack);
    if (tag === 'sparse') return Object.assign([], unpack(first), { length: second });
    if (tag === 'bare') return Object.setPrototypeOf(unpack(first), null);
    if (tag === 'same') return numbered[first];
    if (tag === 'frozen') {
      const frozen = Object.freeze(unpack(first));
      numbered.push(frozen);
      return frozen;
    }
    const { buffer } = new Uint8Array(bytes.subarray(blobsAt + first, blobsAt + second));
    return new TYPED_ARRAYS[tag as keyof typeof TYPED_ARRAYS](buffer);
  };
  return unpack(JSON.parse(new TextDecoder().decode(bytes.subarray(4, blobsAt))));
}
