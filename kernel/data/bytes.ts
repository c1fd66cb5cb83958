/** Thrown by a reader that runs out. It is not an `Error`, because a record cut by a packet's end is usual. */
export const SHORT = Symbol('the bytes end in mid-record');

/** Little-endian, as on every platform that runs WebAssembly and JavaScript. */
export function bytesOf(view: ArrayBufferView): Uint8Array {
  return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
}

export function concatBytes(parts: readonly Uint8Array[]): Uint8Array {
  const bytes = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) {
    bytes.set(part, at);
    at += part.length;
  }
  return bytes;
}

export const wordBytes = (word: number): Uint8Array => bytesOf(Int32Array.of(word));

/** Bytes that are added at the end and dropped from the front. */
export class ByteQueue {
  #bytes = new Uint8Array(256);
  length = 0;

  #reserve(more: number): void {
    if (this.length + more <= this.#bytes.length) return;
    const larger = new Uint8Array(Math.max(this.length + more, this.#bytes.length * 2));
    larger.set(this.view());
    this.#bytes = larger;
  }

  /** Seven bits to a byte, lowest first. */
  uint(value: number): this {
    this.#reserve(8);
    let rest = value;
    for (; rest > 127; rest = Math.floor(rest / 128)) this.#bytes[this.length++] = (rest % 128) | 128;
    return this.byte(rest);
  }

  int(value: number): this {
    return this.uint(value < 0 ? -2 * value - 1 : 2 * value);
  }

  byte(value: number): this {
    this.#reserve(1);
    this.#bytes[this.length++] = value;
    return this;
  }

  append(bytes: Uint8Array): this {
    this.#reserve(bytes.length);
    this.#bytes.set(bytes, this.length);
    this.length += bytes.length;
    return this;
  }

  /** Valid until the queue next changes. */
  view(from = 0, to = this.length): Uint8Array {
    return this.#bytes.subarray(from, to);
  }

  drop(count: number): this {
    if (count < this.length) this.#bytes.copyWithin(0, count, this.length);
    this.length -= count;
    // After one large message, such as a checkpoint, its memory is given back.
    if (this.length === 0 && this.#bytes.length > 65_536) this.#bytes = new Uint8Array(256);
    return this;
  }

  take(): Uint8Array {
    const bytes = this.#bytes.slice(0, this.length);
    this.drop(this.length);
    return bytes;
  }
}

/** The indices of the set bits in a 32-bit mask, lowest first. */
export function setBits(mask: number): number[] {
  const places: number[] = [];
  for (let rest = mask | 0; rest !== 0; rest &= rest - 1) places.push(31 - Math.clz32(rest & -rest));
  return places;
}

export class ByteReader {
  at = 0;

  constructor(readonly source: Uint8Array) {}

  get left(): number {
    return this.source.length - this.at;
  }

  byte(): number {
    if (this.left < 1) throw SHORT;
    return this.source[this.at++] as number;
  }

  uint(): number {
    for (let value = 0, scale = 1; scale <= 0x400_0000_0000; scale *= 128) {
      const byte = this.byte();
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
    throw new RangeError('a number is too long');
  }

  int(): number {
    const value = this.uint();
    return value % 2 === 1 ? -(value + 1) / 2 : value / 2;
  }

  bytes(count: number): Uint8Array {
    if (this.left < count) throw SHORT;
    this.at += count;
    return this.source.subarray(this.at - count, this.at);
  }
}
