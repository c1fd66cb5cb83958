const PAGE_BITS = 7;
export const PAGE_SIZE = 1 << PAGE_BITS;
const IN_PAGE = PAGE_SIZE - 1;

type Page<T> = (T | undefined)[];
export type TableSnapshot<T> = readonly (Readonly<Page<T>> | undefined)[];

/** A sparse array of immutable values. Saving shares its pages, and a write copies the one that it touches. */
export class Table<T> {
  #pages: (Page<T> | undefined)[] = [];
  #writable: boolean[] = [];
  #snapshot: TableSnapshot<T> | undefined;

  get(index: number): T | undefined {
    return this.#pages[index >>> PAGE_BITS]?.[index & IN_PAGE];
  }

  set(index: number, value: T | undefined): void {
    const number = index >>> PAGE_BITS;
    if (!this.#writable[number]) {
      if (this.#snapshot) this.#pages = this.#pages.slice();
      this.#snapshot = undefined;
      this.#pages[number] = this.#pages[number]?.slice() ?? new Array(PAGE_SIZE).fill(undefined);
      this.#writable[number] = true;
    }
    (this.#pages[number] as Page<T>)[index & IN_PAGE] = value;
  }

  /** Empties the page that holds `index`, and gives its memory back. Returns whether there was one. */
  dropPage(index: number): boolean {
    const number = index >>> PAGE_BITS;
    if (!this.#pages[number]) return false;
    if (this.#snapshot) this.#pages = this.#pages.slice();
    this.#snapshot = this.#pages[number] = undefined;
    this.#writable[number] = false;
    return true;
  }

  /** Drops the run of whole pages that ends before `index`. */
  dropPagesBefore(index: number): void {
    for (let at = index - PAGE_SIZE; at >= 0 && this.dropPage(at); ) at -= PAGE_SIZE;
  }

  forEach(visit: (value: T, index: number) => void): void {
    for (let index = 0; index < this.#pages.length * PAGE_SIZE; index++) {
      const value = this.get(index);
      if (value !== undefined) visit(value, index);
    }
  }

  entries(): [number, T][] {
    const entries: [number, T][] = [];
    this.forEach((value, index) => entries.push([index, value]));
    return entries;
  }

  save(): TableSnapshot<T> {
    if (!this.#snapshot) this.restore(this.#pages);
    return this.#pages;
  }

  restore(snapshot: TableSnapshot<T>): void {
    this.#snapshot = snapshot;
    this.#pages = snapshot as Page<T>[];
    this.#writable = [];
  }
}

/** Visits each index whose value differs, at the cost of the pages that do. */
export function compareSnapshots<T>(
  before: TableSnapshot<T> = [],
  after: TableSnapshot<T> = [],
  visit: (index: number, was: T | undefined, is: T | undefined) => void,
): void {
  if (before === after) return;
  for (let number = 0; number < Math.max(before.length, after.length); number++) {
    const old = before[number];
    const fresh = after[number];
    if (old === fresh) continue;
    for (let at = 0; at < PAGE_SIZE; at++)
      if (old?.[at] !== fresh?.[at]) visit(number * PAGE_SIZE + at, old?.[at], fresh?.[at]);
  }
}

/** Each index whose value differs, with its new value. */
export function listChanges<T>(
  before: TableSnapshot<T> | undefined,
  after: TableSnapshot<T>,
): [number, T | undefined][] {
  const changes: [number, T | undefined][] = [];
  compareSnapshots(before, after, (index, _, is) => changes.push([index, is]));
  return changes;
}
