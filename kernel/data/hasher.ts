import { bytesOf } from './bytes.js';
import { type Core, sharedCore } from './core.js';
import { SCRATCH_BYTES } from './layout.js';

const CELLS = SCRATCH_BYTES / 8;
/** Tags are NaNs, which no hashed number is, so no two values write the same cells. */
const TAG = 0x7ff80000;

const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));
const wordToHex = (word: number) =>
  `${HEX[word >>> 24]}${HEX[(word >>> 16) & 255]}${HEX[(word >>> 8) & 255]}${HEX[word & 255]}`;

export function hashToHex(low: number, high: number): string {
  return wordToHex(high) + wordToHex(low);
}

/** Feeds values to the core's hash in 8-byte cells. */
export class Hasher {
  readonly #core: Core;
  readonly #scratch: number;
  readonly #numbers: Float64Array;
  readonly #words: Int32Array;
  readonly #bytes: Uint8Array;
  readonly #result: Int32Array;
  #used = 0;
  #flushedBytes = 0;

  constructor(core: Core) {
    const { buffer } = core.memory;
    this.#core = core;
    this.#scratch = core.scratch.value;
    this.#numbers = new Float64Array(buffer, this.#scratch, CELLS);
    this.#words = new Int32Array(buffer, this.#scratch, CELLS * 2);
    this.#bytes = new Uint8Array(buffer, this.#scratch, SCRATCH_BYTES);
    this.#result = new Int32Array(buffer, core.hashResult.value, 2);
  }

  get low(): number {
    return this.#result[0] as number;
  }

  get high(): number {
    return this.#result[1] as number;
  }

  /** How much has been fed since `begin`. */
  get fedBytes(): number {
    return this.#flushedBytes + this.#used * 8;
  }

  begin(): this {
    this.#used = this.#flushedBytes = 0;
    this.#result[0] = this.#result[1] = 0;
    return this;
  }

  number(value: number): void {
    if (this.#used === CELLS) this.flush();
    this.#numbers[this.#used++] = value;
  }

  pair(low: number, high: number): void {
    if (this.#used === CELLS) this.flush();
    this.#words[this.#used * 2] = low;
    this.#words[this.#used++ * 2 + 1] = high;
  }

  tag(tag: number, payload: number): void {
    this.pair(payload, TAG + tag);
  }

  text(text: string): void {
    const { length } = text;
    this.tag(0, length);
    let at = 0;
    for (; at + 4 <= length; at += 4)
      this.pair(
        text.charCodeAt(at) | (text.charCodeAt(at + 1) << 16),
        text.charCodeAt(at + 2) | (text.charCodeAt(at + 3) << 16),
      );
    if (at === length) return;
    const second = at + 1 < length ? text.charCodeAt(at + 1) : 0;
    this.pair(text.charCodeAt(at) | (second << 16), at + 2 < length ? text.charCodeAt(at + 2) : 0);
  }

  bytes(view: ArrayBufferView): void {
    this.flush();
    this.#flushedBytes += view.byteLength;
    for (let at = 0; at < view.byteLength; at += SCRATCH_BYTES) {
      const part = bytesOf(view).subarray(at, at + SCRATCH_BYTES);
      this.#bytes.set(part);
      this.#core.hashBytes(this.#scratch, part.length);
    }
  }

  /** Brings `low` and `high` up to date. */
  flush(): this {
    this.#core.hashBytes(this.#scratch, this.#used * 8);
    this.#flushedBytes += this.#used * 8;
    this.#used = 0;
    return this;
  }

  hex(): string {
    this.flush();
    return hashToHex(this.low, this.high);
  }
}

let shared: Hasher | undefined;

/** 16 hex digits that stand for these texts and bytes. */
export function digest(parts: Iterable<string | ArrayBufferView>): string {
  shared ??= new Hasher(sharedCore());
  shared.begin();
  for (const part of parts) typeof part === 'string' ? shared.text(part) : shared.bytes(part);
  return shared.hex();
}
