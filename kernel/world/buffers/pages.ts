// A buffer's bytes. Writes mark pages, and only marked pages are hashed again or copied.
import { compareSnapshots, Table, type TableSnapshot } from '../../data/table.js';
import { PAGE_BYTES } from '../buffer-schema.js';
import type { Store } from '../store.js';

export const PAGE_WORDS = PAGE_BYTES / 4;

/** A copy of one page, never changed, with its share of the hash. A page of zeros has none. */
export interface SavedPage {
  readonly words: Int32Array;
  readonly low: number;
  readonly high: number;
}
export type PagesSnapshot = TableSnapshot<SavedPage>;

const UNHASHED = 1;
const UNSAVED = 2;

export class Pages {
  /** Where the bytes are in the core's memory. */
  readonly address: number;
  /** The exclusive or of every page's share. */
  low = 0;
  high = 0;
  readonly #store: Store;
  readonly #words: Int32Array;
  /** Two words for each page. */
  readonly #shares: Int32Array;
  readonly #marks: Uint8Array;
  readonly #unhashed: number[] = [];
  readonly #unsaved: number[] = [];
  readonly #saved = new Table<SavedPage>();
  readonly #hashOfZeros: readonly [low: number, high: number];

  constructor(store: Store, count: number) {
    this.#store = store;
    this.address = store.reserve(count * PAGE_BYTES);
    this.#words = new Int32Array(store.bytes.buffer, this.address, count * PAGE_WORDS);
    this.#shares = new Int32Array(count * 2);
    this.#marks = new Uint8Array(count);
    this.#hashBytes(0);
    this.#hashOfZeros = [store.hasher.low, store.hasher.high];
  }

  mark(page: number): void {
    const marks = this.#marks[page] as number;
    if (marks & UNHASHED) return;
    this.#unhashed.push(page);
    if (marks === 0) this.#unsaved.push(page);
    this.#marks[page] = UNHASHED | UNSAVED;
  }

  markBytes(start: number, end: number): void {
    if (start === end) return;
    for (let page = Math.floor(start / PAGE_BYTES); page * PAGE_BYTES < end; page++) this.mark(page);
  }

  #hashBytes(page: number): void {
    this.#store.hasher.begin();
    this.#store.core.hashBytes(this.address + page * PAGE_BYTES, PAGE_BYTES);
  }

  #setShare(page: number, low: number, high: number): void {
    this.low ^= low ^ (this.#shares[page * 2] as number);
    this.high ^= high ^ (this.#shares[page * 2 + 1] as number);
    this.#shares[page * 2] = low;
    this.#shares[page * 2 + 1] = high;
  }

  /** Brings `low` and `high` up to date. It uses the store's hasher. */
  rehash(): void {
    const { hasher } = this.#store;
    for (let page = this.#unhashed.pop(); page !== undefined; page = this.#unhashed.pop()) {
      this.#marks[page] = UNSAVED;
      this.#hashBytes(page);
      // Zeros have no share, so the hash does not depend on whether a page was ever written.
      if (hasher.low === this.#hashOfZeros[0] && hasher.high === this.#hashOfZeros[1]) {
        this.#setShare(page, 0, 0);
        continue;
      }
      hasher.number(page);
      this.#setShare(page, hasher.flush().low, hasher.high);
    }
  }

  save(): PagesSnapshot {
    this.rehash();
    for (let page = this.#unsaved.pop(); page !== undefined; page = this.#unsaved.pop()) {
      this.#marks[page] = 0;
      const low = this.#shares[page * 2] as number;
      const high = this.#shares[page * 2 + 1] as number;
      const words = (low | high) !== 0 && this.#words.slice(page * PAGE_WORDS, (page + 1) * PAGE_WORDS);
      this.#saved.set(page, words ? { words, low, high } : undefined);
    }
    return this.#saved.save();
  }

  #load(page: number, saved: SavedPage | undefined): void {
    if (saved) this.#words.set(saved.words, page * PAGE_WORDS);
    else this.#words.fill(0, page * PAGE_WORDS, (page + 1) * PAGE_WORDS);
    this.#setShare(page, saved?.low ?? 0, saved?.high ?? 0);
  }

  restore(snapshot: PagesSnapshot): void {
    compareSnapshots(this.#saved.save(), snapshot, (page, _, saved) => {
      if (this.#marks[page] === 0) this.#load(page, saved);
    });
    this.#saved.restore(snapshot);
    this.#unhashed.length = 0;
    for (let page = this.#unsaved.pop(); page !== undefined; page = this.#unsaved.pop()) {
      this.#marks[page] = 0;
      this.#load(page, this.#saved.get(page));
    }
  }
}
