// The difference between two snapshots of a buffer, for the page and for checkpoints.
import { concatBytes } from '../../data/bytes.js';
import { compareSnapshots } from '../../data/table.js';
import { PAGE_BYTES } from '../buffer-schema.js';
import { PAGE_WORDS, type PagesSnapshot } from './pages.js';

export interface BufferPatch {
  /** The start and the end of each range, in bytes and in rising order. */
  readonly ranges: Uint32Array;
  /** What the ranges hold, one after another. */
  readonly bytes: Uint8Array;
}

const ZEROS = new Int32Array(PAGE_WORDS);

/** From the first byte that differs to just past the last. */
function differingBytes(a: Int32Array, b: Int32Array): [start: number, end: number] | undefined {
  let first = 0;
  let last = PAGE_WORDS - 1;
  while (first < PAGE_WORDS && a[first] === b[first]) first++;
  if (first === PAGE_WORDS) return undefined;
  while (a[last] === b[last]) last--;
  const firstBits = (a[first] as number) ^ (b[first] as number);
  const lastBits = (a[last] as number) ^ (b[last] as number);
  const lowestBit = 31 - Math.clz32(firstBits & -firstBits);
  return [first * 4 + (lowestBit >>> 3), last * 4 + 4 - (Math.clz32(lastBits) >>> 3)];
}

/** Undefined if they are equal. Ranges hold whole cells. */
export function makePatch(
  before: PagesSnapshot | undefined,
  after: PagesSnapshot | undefined,
  cellBytes: number,
): BufferPatch | undefined {
  const ranges: number[] = [];
  const parts: Uint8Array[] = [];
  compareSnapshots(before, after, (page, was, is) => {
    const words = is?.words ?? ZEROS;
    const differing = differingBytes(was?.words ?? ZEROS, words);
    if (!differing) return;
    const start = differing[0] & -cellBytes;
    const end = (differing[1] + cellBytes - 1) & -cellBytes;
    parts.push(new Uint8Array(words.buffer, start, end - start));
    if (ranges.at(-1) === page * PAGE_BYTES + start) ranges.pop();
    else ranges.push(page * PAGE_BYTES + start);
    ranges.push(page * PAGE_BYTES + end);
  });
  return parts.length > 0 ? { ranges: new Uint32Array(ranges), bytes: concatBytes(parts) } : undefined;
}

/** `changed` is told each range, in bytes. */
export function applyPatch(
  target: Uint8Array,
  { ranges, bytes }: BufferPatch,
  changed: (start: number, end: number) => void,
): void {
  let at = 0;
  for (let index = 0; index < ranges.length; index += 2) {
    const start = ranges[index] as number;
    const end = ranges[index + 1] as number;
    target.set(bytes.subarray(at, at + end - start), start);
    at += end - start;
    changed(start, end);
  }
}
