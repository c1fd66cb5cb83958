import { show } from '../../data/errors.js';
import type { Column } from '../arrays.js';
import { PAGE_BYTES, type WorldBuffer } from '../buffer-schema.js';
import type { Pages } from './pages.js';

export interface WriteGuard {
  requireWritable(call: string): void;
}

/** What `world.buffer` returns. The array stays private, because a write to it would mark no page. */
export class Cells implements WorldBuffer<Column> {
  readonly length: number;
  readonly #name: string;
  readonly #array: Column;
  readonly #pages: Pages;
  readonly #guard: WriteGuard;
  /** A cell's index, shifted by this, is its page. */
  readonly #pageShift: number;

  constructor(name: string, array: Column, pages: Pages, guard: WriteGuard) {
    this.length = array.length;
    this.#name = name;
    this.#array = array;
    this.#pages = pages;
    this.#guard = guard;
    this.#pageShift = 31 - Math.clz32(PAGE_BYTES / array.BYTES_PER_ELEMENT);
    Object.freeze(this);
  }

  get(index: number): number {
    if (index >>> 0 !== index || index >= this.length)
      throw new Error(`buffer ${this.#name} has cells 0 to ${this.length - 1}, and no cell ${show(index)}`);
    return this.#array[index] as number;
  }

  set(index: number, value: number): void {
    this.#guard.requireWritable('buffer.set');
    this.#requireNumber(index, value);
    if (Object.is(this.get(index), value)) return;
    this.#array[index] = value;
    this.#pages.mark(index >>> this.#pageShift);
  }

  fill(value: number, start = 0, end = this.length): void {
    this.#guard.requireWritable('buffer.fill');
    this.#requireRange(start, end);
    this.#requireNumber(start, value);
    this.#array.fill(value, start, end);
    this.#mark(start, end);
  }

  read(start = 0, end = this.length): Column {
    this.#requireRange(start, end);
    return this.#array.slice(start, end);
  }

  write(start: number, values: ArrayLike<number>): void {
    this.#guard.requireWritable('buffer.write');
    if (typeof values?.length !== 'number')
      throw new Error(
        `buffer.write takes a start and a list of numbers, such as write(0, [1, 2]), got ${show(values)}`,
      );
    this.#requireRange(start, start + values.length);
    const mayHoldNaN = !ArrayBuffer.isView(values) || values.constructor.name.startsWith('Float');
    if (mayHoldNaN) for (let at = 0; at < values.length; at++) this.#requireNumber(start + at, values[at]);
    this.#array.set(values, start);
    this.#mark(start, start + values.length);
  }

  #mark(start: number, end: number): void {
    const cellBytes = this.#array.BYTES_PER_ELEMENT;
    this.#pages.markBytes(start * cellBytes, end * cellBytes);
  }

  #requireNumber(index: number, value: unknown): void {
    if (typeof value !== 'number' || Number.isNaN(value))
      throw new Error(`cell ${show(index)} of buffer ${this.#name} must be a number, got ${show(value)}`);
  }

  #requireRange(start: number, end: number): void {
    if (!Number.isInteger(start) || !Number.isInteger(end) || start < 0 || end < start || end > this.length)
      throw new Error(
        `buffer ${this.#name} has ${this.length} cells, and no range from ${show(start)} to ${show(end)}`,
      );
  }
}
