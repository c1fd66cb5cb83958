const MAX_SPARES = 4;

/** Recycles the buffers that snapshots are copied into. */
export class BufferPool {
  /** The size of all buffers, in use or spare. */
  bytes = 0;
  #spares: Uint8Array[] = [];

  take(length: number): Uint8Array {
    for (let spare = this.#spares.pop(); spare; spare = this.#spares.pop()) {
      if (spare.length >= length) return spare;
      this.bytes -= spare.length;
    }
    // A little room, so that a slowly growing world does not outgrow every spare.
    const buffer = new Uint8Array(Math.ceil((length + (length >>> 5)) / 4096) * 4096);
    this.bytes += buffer.length;
    return buffer;
  }

  give(buffer: Uint8Array): void {
    if (this.#spares.length < MAX_SPARES) this.#spares.push(buffer);
    else this.bytes -= buffer.length;
  }

  clear(): void {
    for (const spare of this.#spares.splice(0)) this.bytes -= spare.length;
  }
}
