/** Shares one load among its callers. A load that fails is forgotten, so that the next caller tries again. */
export class PromiseCache<Key, Value> {
  readonly #promises = new Map<Key, Promise<Value>>();

  constructor(private readonly load: (key: Key) => Promise<Value>) {}

  get(key: Key): Promise<Value> {
    const known = this.#promises.get(key);
    if (known) return known;
    const promise = this.load(key).catch((error) => {
      this.#promises.delete(key);
      throw error;
    });
    this.#promises.set(key, promise);
    return promise;
  }
}
