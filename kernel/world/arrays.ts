import type { NumberType } from '../input/actions.js';

/** The array that holds each type of column and of buffer. */
export const ARRAYS = {
  f32: Float32Array,
  f64: Float64Array,
  i8: Int8Array,
  u8: Uint8Array,
  i16: Int16Array,
  u16: Uint16Array,
  i32: Int32Array,
  u32: Uint32Array,
  entity: Int32Array,
} satisfies Record<NumberType, unknown>;

export type Column = InstanceType<(typeof ARRAYS)[NumberType]>;
