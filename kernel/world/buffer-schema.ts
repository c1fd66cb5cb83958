import { mapValues } from '../data/data.js';
import { requireInteger, requireObject, UsageError, unknownName } from '../data/errors.js';
import { MAX_BUFFER_BYTES } from '../data/limits.js';
import type { NumberType } from '../input/actions.js';
import { ARRAYS } from './arrays.js';

export interface BufferField<Type extends NumberType = NumberType> {
  readonly type: Type;
  readonly length: number;
}
export type BufferSchema = Readonly<Record<string, BufferField>>;
export type CellsOf<Field> =
  Field extends BufferField<infer Type> ? InstanceType<(typeof ARRAYS)[Type]> : never;

/** A buffer, as the rules see it. A range runs from `start` up to, and not including, `end`. */
export interface WorldBuffer<Cells = CellsOf<BufferField>> {
  readonly length: number;
  get(index: number): number;
  set(index: number, value: number): void;
  fill(value: number, start?: number, end?: number): void;
  /** A copy of a range, by default of all. */
  read(start?: number, end?: number): Cells;
  /** Copies `values` in, from `start` on. */
  write(start: number, values: ArrayLike<number>): void;
}

/** Hashes, snapshots and frames take a buffer in pages of this size. */
export const PAGE_BYTES = 1024;

/** A long array of numbers, all 0 at first. It costs what changes in it, not its length. */
export function buffer<const Type extends NumberType>(type: Type, length: number): BufferField<Type> {
  if (!Object.hasOwn(ARRAYS, type))
    throw new UsageError(unknownName('buffer type', type, Object.keys(ARRAYS)));
  const most = MAX_BUFFER_BYTES / ARRAYS[type].BYTES_PER_ELEMENT;
  return { type, length: requireInteger("a buffer's length", length, 1, most) };
}

export function countPages({ type, length }: BufferField): number {
  return Math.ceil((length * ARRAYS[type].BYTES_PER_ELEMENT) / PAGE_BYTES);
}

export function bufferBytes(schema: BufferSchema): number {
  return Object.values(schema).reduce((sum, field) => sum + countPages(field) * PAGE_BYTES, 0);
}

export function checkBuffers(schema: BufferSchema): BufferSchema {
  requireObject('buffers', schema);
  const fields = mapValues(schema, (field, name) => {
    if (!field?.type)
      throw new UsageError(`buffers.${name} must be made by buffer(), such as buffer('u8', 1000)`);
    return buffer(field.type, field.length);
  });
  if (bufferBytes(schema) > MAX_BUFFER_BYTES)
    throw new UsageError(
      `a game's buffers hold at most ${MAX_BUFFER_BYTES >>> 20} MB in all; make them shorter`,
    );
  return fields;
}
