// Which pages of Rapier's heap differ from a snapshot. tools/write-barrier.ts makes the binary mark those that it writes to.

import { HEAP } from '#generated/rapier-layout.js';

const PAGE_BITS = HEAP.pageBits;
const PAGE_BYTES = 1 << PAGE_BITS;

export type ByteRange = readonly [start: number, end: number];

/** By page: a number that changes whenever its content may have. 0 is unknown. */
type Versions = Float64Array;

export class PageVersions {
  #live: Versions = new Float64Array(0);
  #latest = 0;
  /** What each snapshot's buffer holds. A recycled buffer is mostly up to date already. */
  readonly #snapshots = new WeakMap<ArrayBufferLike, Versions>();

  /** Gives a new version to each page that has been marked, or follows one that has. `marks` is the heap itself. */
  collect(marks: Uint8Array, ranges: readonly ByteRange[]): void {
    const version = ++this.#latest;
    this.#live = atLeast(this.#live, marks.length >>> PAGE_BITS);
    const live = this.#live;
    for (const [start, end] of ranges) {
      const first = start >>> PAGE_BITS;
      const last = end >>> PAGE_BITS;
      for (let page = first; page < last; page++)
        if (marks[page] || marks[page - 1] || live[page] === 0) live[page] = version;
      marks.fill(0, first, last);
    }
  }

  /** Visits each run of pages in which a snapshot and the heap differ, with its offset in the snapshot. Afterwards, `into` has the other's versions. */
  sync(
    snapshot: ArrayBufferLike,
    ranges: readonly ByteRange[],
    into: 'snapshot' | 'heap',
    copy: (range: ByteRange, offset: number) => void,
  ): void {
    const live = this.#live;
    const held = atLeast(this.#snapshots.get(snapshot) ?? new Float64Array(0), live.length);
    const [from, to] = into === 'snapshot' ? [live, held] : [held, live];
    let offset = 0;
    for (const [start, end] of ranges) {
      const last = end >>> PAGE_BITS;
      for (let page = start >>> PAGE_BITS; page < last; page++) {
        if (isSame(from, to, page)) continue;
        const first = page;
        for (; page < last && !isSame(from, to, page); page++) to[page] = from[page] as number;
        copy([first * PAGE_BYTES, page * PAGE_BYTES], offset + first * PAGE_BYTES - start);
      }
      offset += end - start;
    }
    // Other data follows the heap in a snapshot.
    if (into === 'snapshot')
      this.#snapshots.set(snapshot, held.fill(0, (ranges.at(-1)?.[1] ?? 0) >>> PAGE_BITS));
  }
}

const isSame = (a: Versions, b: Versions, page: number) => a[page] === b[page] && a[page] !== 0;

function atLeast(versions: Versions, length: number): Versions {
  if (versions.length >= length) return versions;
  const larger = new Float64Array(length);
  larger.set(versions);
  return larger;
}
