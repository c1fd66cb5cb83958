import { bytesOf } from '../../data/bytes.js';
import type { Tree } from '../../data/data.js';
import type { Hasher } from '../../data/hasher.js';
import { formatRuns } from '../../data/runs.js';
import { compareSnapshots } from '../../data/table.js';
import { ARRAYS, type Column } from '../arrays.js';
import { type BufferSchema, countPages, PAGE_BYTES } from '../buffer-schema.js';
import type { Store } from '../store.js';
import { Cells, type WriteGuard } from './cells.js';
import { Pages, type PagesSnapshot, type SavedPage } from './pages.js';
import { applyPatch, type BufferPatch, makePatch } from './patch.js';

/** In the order of the schema. */
export type BuffersSnapshot = readonly PagesSnapshot[];
export type BufferPatches = readonly (BufferPatch | undefined)[];

/** What frames need of a buffer. */
export interface BufferHistory {
  readonly pages: Pick<Pages, 'save'>;
  patch(before?: PagesSnapshot, after?: PagesSnapshot): BufferPatch | undefined;
}

export interface LiveBuffer extends BufferHistory {
  readonly name: string;
  readonly array: Column;
  readonly pages: Pages;
  readonly cells: Cells;
}

/** A simulation's buffers, in the core's memory. */
export class Buffers {
  readonly all: readonly LiveBuffer[];
  /** The devtools dump again and again, and most pages stay as they were. */
  readonly #rowOf = new WeakMap<SavedPage, string>();

  constructor(schema: BufferSchema, store: Store, guard: WriteGuard) {
    this.all = Object.entries(schema).map(([name, field]) => {
      const pages = new Pages(store, countPages(field));
      const array = new ARRAYS[field.type](store.core.memory.buffer, pages.address, field.length);
      return {
        name,
        array,
        pages,
        cells: new Cells(name, array, pages, guard),
        patch: (before, after) => makePatch(before, after, array.BYTES_PER_ELEMENT),
      };
    });
  }

  /** Call it before the tick's hash begins, as it uses the same hasher. */
  rehash(): void {
    for (const { pages } of this.all) pages.rehash();
  }

  hash(hasher: Hasher): void {
    for (const { pages } of this.all) hasher.pair(pages.low, pages.high);
  }

  save(): BuffersSnapshot {
    return this.all.map(({ pages }) => pages.save());
  }

  restore(snapshot: BuffersSnapshot): void {
    for (const [index, { pages }] of this.all.entries()) pages.restore(snapshot[index] ?? []);
  }

  /** What has changed since `base`. */
  export(base: BuffersSnapshot): BufferPatches {
    return this.all.map(({ pages, patch }, index) => patch(base[index], pages.save()));
  }

  import(base: BuffersSnapshot, patches: BufferPatches = []): void {
    this.restore(base);
    for (const [index, { pages, array }] of this.all.entries()) {
      const patch = patches[index];
      if (patch) applyPatch(bytesOf(array), patch, (start, end) => pages.markBytes(start, end));
    }
  }

  /** By name and by the index of its first cell, each page that is not all zeros. */
  dump(): Tree {
    return Object.fromEntries(this.all.map((buffer) => [buffer.name, this.#rows(buffer)]));
  }

  #rows({ pages, array }: LiveBuffer): Tree {
    const pageCells = PAGE_BYTES / array.BYTES_PER_ELEMENT;
    const rows: Tree = {};
    compareSnapshots([], pages.save(), (page, _, saved) => {
      if (!saved) return;
      const first = page * pageCells;
      const row = this.#rowOf.get(saved) ?? formatRuns(array.subarray(first, first + pageCells));
      this.#rowOf.set(saved, row);
      rows[first] = row;
    });
    return rows;
  }
}
