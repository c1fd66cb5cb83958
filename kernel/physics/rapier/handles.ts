import { Table, type TableSnapshot } from '../../data/table.js';
import { indexOfHandle, type Wrapper } from './internals.js';

export interface HandlesSnapshot {
  readonly wrappers: TableSnapshot<Wrapper>;
  readonly userData: TableSnapshot<unknown>;
  readonly size: number;
}

/** Takes the place of Rapier's table from handles to wrappers. This one can be saved, and a stale handle finds nothing. */
export class Handles {
  readonly userData = new Table<unknown>();
  readonly #wrappers = new Table<Wrapper>();
  #size = 0;

  get(handle: number): Wrapper | null {
    const wrapper = this.#wrappers.get(indexOfHandle(handle));
    return wrapper !== undefined && wrapper.handle === handle ? wrapper : null;
  }

  set(handle: number, wrapper: Wrapper): void {
    const index = indexOfHandle(handle);
    if (!this.#wrappers.get(index)) this.#size++;
    this.#wrappers.set(index, Object.freeze(wrapper));
  }

  delete(handle: number): void {
    if (!this.get(handle)) return;
    const index = indexOfHandle(handle);
    this.#size--;
    this.#wrappers.set(index, undefined);
    if (this.userData.get(index) !== undefined) this.userData.set(index, undefined);
  }

  len(): number {
    return this.#size;
  }

  forEach(visit: (wrapper: Wrapper) => void): void {
    this.#wrappers.forEach((wrapper) => visit(wrapper));
  }

  getAll(): Wrapper[] {
    return this.#wrappers.entries().map(([, wrapper]) => wrapper);
  }

  clear(): void {
    this.restore({ wrappers: [], userData: [], size: 0 });
  }

  save(): HandlesSnapshot {
    return { wrappers: this.#wrappers.save(), userData: this.userData.save(), size: this.#size };
  }

  restore({ wrappers, userData, size }: HandlesSnapshot): void {
    this.#wrappers.restore(wrappers);
    this.userData.restore(userData);
    this.#size = size;
  }
}
