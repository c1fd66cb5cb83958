import { definitions, proxies, redefinedArrays } from './reflection.js';
import { DataRefusal, IS_PROXY, refuseOddProperties } from './refusal.js';

/**
 * Remembers the state's containers from one tick to the next, in the order of the walk. One that is where it was has
 * passed the slow checks already, and cannot be an alias of another that is where it was.
 */
export class StateGuard {
  #known: object[] = [];
  #count = 0;
  /** The mutable ones that this walk found anywhere else. */
  #moved = new Set<object>();
  #definitions = 0;

  /** Takes a state that was just restored as checked. `copies` are its containers, as `cloneData` lists them. */
  trust(copies: object[]): void {
    this.#known = copies;
  }

  /** `walk` must call `isNew` for each container. */
  run(walk: () => void): void {
    if (this.#definitions !== definitions.count) this.#known = [];
    this.#definitions = definitions.count;
    try {
      if (this.#passes(walk)) return;
    } catch (error) {
      if (!(error instanceof DataRefusal)) throw error;
    }
    // With nothing known, the walk throws at the first fault, so the message does not depend on earlier ticks.
    this.#known = [];
    this.#passes(walk);
  }

  /** False if a container that has moved is also where it was. */
  #passes(walk: () => void): boolean {
    this.#count = 0;
    if (this.#moved.size > 0) this.#moved = new Set();
    walk();
    const moved = this.#moved;
    this.#known.length = this.#count;
    if (moved.size === 0 || moved.size === this.#count) return true;
    let places = 0;
    for (const container of this.#known) if (moved.has(container)) places++;
    return places === moved.size;
  }

  isNew(container: object, mutable: boolean): boolean {
    const at = this.#count++;
    if (this.#known[at] === container) return false;
    this.#known[at] = container;
    if (proxies.has(container)) throw new DataRefusal(IS_PROXY);
    if (Array.isArray(container) && redefinedArrays.has(container)) refuseOddProperties(container);
    // A snapshot would copy a mutable object once for each place, and the copies would go separate ways.
    if (mutable && this.#moved.size === this.#moved.add(container).size)
      throw new DataRefusal('is an alias of another part of the state; keep a copy or an index');
    return true;
  }
}
