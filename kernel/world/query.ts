import type { Store } from './store.js';
import type { Entity } from './world.js';

class LivingIterator {
  #index = 0;

  constructor(
    readonly list: readonly Entity[],
    readonly store: Store,
  ) {}

  next(): IteratorResult<Entity> {
    let value = 0;
    while (value === 0 && this.#index < this.list.length) {
      const entity = this.list[this.#index++] as Entity;
      if (this.store.alive(entity)) value = entity;
    }
    return { value, done: value === 0 } as IteratorResult<Entity>;
  }

  [Symbol.iterator](): this {
    return this;
  }
}

/** An array whose iteration skips the entities despawned since it was made. */
export class Query extends Array<Entity> {
  readonly #store: Store;

  /** Takes the first `count` of the store's results. */
  constructor(store: Store, count: number) {
    super(count);
    this.#store = store;
    const { results } = store;
    for (let index = 0; index < count; index++) this[index] = results[index] as Entity;
  }

  static override get [Symbol.species](): ArrayConstructor {
    return Array;
  }

  override [Symbol.iterator](): ArrayIterator<Entity> {
    return new LivingIterator(this, this.#store) as unknown as ArrayIterator<Entity>;
  }
}
