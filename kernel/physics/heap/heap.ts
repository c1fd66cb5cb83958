// Rapier's linear memory as a value that can be saved and put back.
import { CHUNK, HEAP } from '#generated/rapier-layout.js';
import { digest } from '../../data/hasher.js';
import { type ByteRange, PageVersions } from './pages.js';

const PAGE = 0x10000;
/** The stack is empty between calls, so snapshots start above it. */
const STACK_TOP = HEAP.stackTopBytes;

export interface HeapExports {
  memory: WebAssembly.Memory;
  __wbindgen_add_to_stack_pointer(bytes: number): number;
}

export class Heap {
  bytes!: Uint8Array;
  words!: Uint32Array;
  floats!: Float32Array;
  /** The end of the pages handed to the allocator. Snapshots save it, so pages lost to a restore are handed out again. */
  end: number;
  /** Pages that hold level geometry. They never change after setup, so snapshots leave them out. */
  staticRanges: ByteRange[] = [];
  /** The static shapes' reference counts: the only words in those pages that do change. */
  #counts: number[] = [];
  readonly #exports: HeapExports;
  /** Rust's globals before any allocation. The allocator's whole state is among them. */
  readonly #freshGlobals: Uint8Array;
  #staticGlobals: Uint8Array;
  #buildingStatic = false;
  #versions = new PageVersions();

  constructor(exports: HeapExports) {
    this.#exports = exports;
    this.#refreshViews();
    this.end = this.bytes.length;
    this.#staticGlobals = this.#freshGlobals = this.bytes.slice(STACK_TOP);
  }

  #refreshViews(): void {
    this.bytes = new Uint8Array(this.#exports.memory.buffer);
    this.words = new Uint32Array(this.bytes.buffer);
    this.floats = new Float32Array(this.bytes.buffer);
  }

  #reserve(end: number): void {
    const size = this.bytes.length;
    if (end <= size) return;
    // Each growth detaches every view and can start a garbage collection, so take some room ahead.
    this.#exports.memory.grow(Math.ceil(Math.max(end - size, Math.min(size / 4, 256 * PAGE)) / PAGE));
    this.#refreshViews();
  }

  /** Addresses are in 4-byte words. */
  word(at: number): number {
    return this.words[at] as number;
  }

  /** The address that the pointer at `at` points to. */
  follow(at: number): number {
    return this.word(at) >>> 2;
  }

  byte(at: number, offset: number): number {
    return this.bytes[at * 4 + offset] as number;
  }

  /** Writes a word so that snapshots notice. */
  write(word: number, value: number): void {
    this.words[word] = value;
    this.bytes[(word * 4) >>> HEAP.pageBits] = 1;
  }

  /** Stands in for `memory.grow` in Rapier's allocator. */
  extend(pages: number): number {
    const start = this.end;
    this.#reserve(start + pages * PAGE);
    this.end += pages * PAGE;
    if (this.#buildingStatic) {
      const joins = this.staticRanges.at(-1)?.[1] === start;
      this.staticRanges.push([joins ? (this.staticRanges.pop() as ByteRange)[0] : start, this.end]);
    }
    return start / PAGE;
  }

  /** Builds a shape under a second allocator, whose pages are static. The shape is never freed. */
  buildStatic<Shape>(build: () => Shape, countAddress: (shape: Shape) => number): Shape {
    const globalsEnd = STACK_TOP + this.#freshGlobals.length;
    const mainGlobals = this.bytes.slice(STACK_TOP, globalsEnd);
    this.bytes.set(this.#staticGlobals, STACK_TOP);
    this.#buildingStatic = true;
    try {
      const shape = build();
      this.#counts.push(countAddress(shape));
      return shape;
    } finally {
      this.#buildingStatic = false;
      this.#staticGlobals = this.bytes.slice(STACK_TOP, globalsEnd);
      this.bytes.set(mainGlobals, STACK_TOP);
    }
  }

  #readCounts(): number[] {
    return this.#counts.map((at) => this.word(at));
  }

  #setCounts(counts: ArrayLike<number>): void {
    for (const [index, at] of this.#counts.entries()) this.words[at] = counts[index] as number;
  }

  #savedRanges(): ByteRange[] {
    const starts = [STACK_TOP, ...this.staticRanges.map(([, end]) => end)];
    return starts.map((start, index) => [start, this.staticRanges[index]?.[0] ?? this.end]);
  }

  /** The bytes in use outside static pages, from a walk over the allocator's chunks. Pages would hide a small leak. */
  usedBytes(): number {
    const globalsEnd = STACK_TOP + this.#freshGlobals.length;
    let used = 0;
    for (const [start, end] of this.#savedRanges())
      for (let at = Math.max(start, globalsEnd); at + 8 <= end; ) {
        const head = this.word((at >>> 2) + CHUNK.head);
        if (head < 8) break;
        if (head & CHUNK.inUse) used += head & ~CHUNK.flags;
        at += head & ~CHUNK.flags;
      }
    return used;
  }

  get snapshotBytes(): number {
    return this.#savedRanges().reduce((sum, [start, end]) => sum + end - start, 4 + this.#counts.length * 4);
  }

  /** `snapshot` starts its buffer, and nothing else writes to the part that the heap takes. */
  save(snapshot: Uint8Array): void {
    const head = new Uint32Array(snapshot.buffer, snapshot.byteOffset, 1 + this.#counts.length);
    head.set([this.end, ...this.#readCounts()]);
    const ranges = this.#savedRanges();
    this.#versions.collect(this.bytes, ranges);
    this.#versions.sync(snapshot.buffer, ranges, 'snapshot', ([start, end], at) =>
      snapshot.set(this.bytes.subarray(start, end), head.byteLength + at),
    );
  }

  restore(snapshot: Uint8Array): void {
    const head = new Uint32Array(snapshot.buffer, snapshot.byteOffset, 1 + this.#counts.length);
    const end = head[0] as number;
    this.#reserve(end);
    this.#resetStack();
    this.#versions.collect(this.bytes, this.#savedRanges());
    this.end = end;
    this.#setCounts(head.subarray(1));
    const pages = snapshot.subarray(head.byteLength);
    this.#versions.sync(snapshot.buffer, this.#savedRanges(), 'heap', ([start, end], at) =>
      this.bytes.set(pages.subarray(at, at + end - start), start),
    );
  }

  /** A trap leaves the stack pointer where it struck. The stack may even have run over the marks. */
  #resetStack(): void {
    const move = this.#exports.__wbindgen_add_to_stack_pointer;
    if (move(0) === STACK_TOP) return;
    move(STACK_TOP - move(0));
    this.#versions = new PageVersions();
  }

  /** Stands for the static pages, reference counts aside. */
  staticDigest(): string {
    const counts = this.#readCounts();
    for (const word of this.#counts) this.words[word] = 0;
    const result = digest(this.staticRanges.map(([start, end]) => this.bytes.subarray(start, end)));
    this.#setCounts(counts);
    return result;
  }

  /** Back to how a new instance starts. */
  reset(): void {
    this.bytes.fill(0);
    this.bytes.set(this.#freshGlobals, STACK_TOP);
    this.end = STACK_TOP + this.#freshGlobals.length;
    this.staticRanges = [];
    this.#counts = [];
    this.#versions = new PageVersions();
    this.#staticGlobals = this.#freshGlobals;
    this.#resetStack();
  }
}
