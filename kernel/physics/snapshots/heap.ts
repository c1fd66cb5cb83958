// Rapier's linear memory as a value that can be saved and put back.
import { digest } from '../../data/hasher.js';
import { PageVersions, type Range } from './pages.js';

const PAGE = 0x10000;
/** Below this lies the shadow stack, which is empty between calls, and at its far end the marks of written pages. */
const STACK_TOP = 0x100000;

const CHUNK_IN_USE = 2;

export interface HeapExports {
  memory: WebAssembly.Memory;
  __wbindgen_add_to_stack_pointer(bytes: number): number;
}

export class Heap {
  bytes!: Uint8Array;
  words!: Uint32Array;
  /** The end of the pages handed to the allocator. Images save it, so pages lost to a restore are handed out again. */
  end: number;
  /** Pages that hold level geometry. They never change after setup, so snapshots leave them out. */
  sealed: Range[] = [];
  /** The sealed shapes' reference counts: the only words in those pages that do change. */
  #counts: number[] = [];
  readonly #exports: HeapExports;
  /** Rust's statics before any allocation. The allocator's whole state is among them. */
  readonly #freshStatics: Uint8Array;
  #sealedStatics: Uint8Array;
  #sealing = false;
  #versions = new PageVersions();

  constructor(exports: HeapExports) {
    this.#exports = exports;
    this.#look();
    this.end = this.bytes.length;
    this.#sealedStatics = this.#freshStatics = this.bytes.slice(STACK_TOP);
  }

  #look(): void {
    this.bytes = new Uint8Array(this.#exports.memory.buffer);
    this.words = new Uint32Array(this.bytes.buffer);
  }

  #reserve(end: number): void {
    const size = this.bytes.length;
    if (end <= size) return;
    // Each growth detaches every view and can start a garbage collection, so take some room ahead.
    this.#exports.memory.grow(Math.ceil(Math.max(end - size, Math.min(size / 4, 256 * PAGE)) / PAGE));
    this.#look();
  }

  /** Stands in for `memory.grow` in Rapier's allocator. */
  extend(pages: number): number {
    const start = this.end;
    this.#reserve(start + pages * PAGE);
    this.end += pages * PAGE;
    if (this.#sealing) {
      const joins = this.sealed.at(-1)?.[1] === start;
      this.sealed.push([joins ? (this.sealed.pop() as Range)[0] : start, this.end]);
    }
    return start / PAGE;
  }

  /** Builds a shape under a second allocator, whose pages are sealed. The shape is never freed. */
  seal<Shape>(build: () => Shape, countAddress: (shape: Shape) => number): Shape {
    const staticsEnd = STACK_TOP + this.#freshStatics.length;
    const mainStatics = this.bytes.slice(STACK_TOP, staticsEnd);
    this.bytes.set(this.#sealedStatics, STACK_TOP);
    this.#sealing = true;
    try {
      const shape = build();
      this.#counts.push(countAddress(shape) >>> 2);
      return shape;
    } finally {
      this.#sealing = false;
      this.#sealedStatics = this.bytes.slice(STACK_TOP, staticsEnd);
      this.bytes.set(mainStatics, STACK_TOP);
    }
  }

  #savedRanges(): Range[] {
    const starts = [STACK_TOP, ...this.sealed.map(([, end]) => end)];
    return starts.map((start, index) => [start, this.sealed[index]?.[0] ?? this.end]);
  }

  /** The bytes in use outside sealed pages, from a walk over the allocator's chunks. Pages would hide a small leak. */
  usedBytes(): number {
    const staticsEnd = STACK_TOP + this.#freshStatics.length;
    let used = 0;
    for (const [start, end] of this.#savedRanges())
      for (let at = Math.max(start, staticsEnd); at + 8 <= end; ) {
        // dlmalloc keeps a chunk's size, and flags in its low bits, in the chunk's second word.
        const head = this.words[(at >>> 2) + 1] as number;
        if (head < 8) break;
        if (head & CHUNK_IN_USE) used += head & ~7;
        at += head & ~7;
      }
    return used;
  }

  get snapshotBytes(): number {
    return this.#savedRanges().reduce((sum, [start, end]) => sum + end - start, 4 + this.#counts.length * 4);
  }

  /** `snapshot` starts its buffer, and nothing else writes to the part that the heap takes. */
  save(snapshot: Uint8Array): void {
    const head = new Uint32Array(snapshot.buffer, snapshot.byteOffset, 1 + this.#counts.length);
    head.set([this.end, ...this.#counts.map((word) => this.words[word] as number)]);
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
    this.#counts.forEach((word, index) => {
      this.words[word] = head[index + 1] as number;
    });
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

  /** Stands for the sealed pages, reference counts aside. */
  sealedDigest(): string {
    const counts = this.#counts.map((word) => this.words[word] as number);
    for (const word of this.#counts) this.words[word] = 0;
    const result = digest(this.sealed.map(([start, end]) => this.bytes.subarray(start, end)));
    this.#counts.forEach((word, index) => {
      this.words[word] = counts[index] as number;
    });
    return result;
  }

  /** Back to how a new instance starts. */
  reset(): void {
    this.bytes.fill(0);
    this.bytes.set(this.#freshStatics, STACK_TOP);
    this.end = STACK_TOP + this.#freshStatics.length;
    this.sealed = [];
    this.#counts = [];
    this.#versions = new PageVersions();
    this.#sealedStatics = this.#freshStatics;
    this.#resetStack();
  }
}
