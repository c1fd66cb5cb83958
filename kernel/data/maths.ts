import { MATH_FUNCTIONS, sharedCore } from './core.js';

/** The `Math` functions that engines round differently, from the core. */
export function exactFunctions(): Partial<Math> {
  const core = sharedCore();
  const hypot = (...values: number[]) => values.reduce((length, value) => core.hypot(length, value), 0);
  return {
    ...Object.fromEntries(MATH_FUNCTIONS.map((name) => [name, core[name]])),
    hypot,
  };
}

/** What the `**` operator compiles to. */
export function power(base: number | bigint, exponent: number | bigint): number | bigint {
  if (typeof base !== 'bigint' || typeof exponent !== 'bigint')
    return sharedCore().pow(base as number, exponent as number);
  if (exponent < 0n) throw new RangeError('Exponent must be non-negative');
  if (exponent === 0n) return 1n;
  const half = power(base, exponent >> 1n) as bigint;
  return exponent & 1n ? half * half * base : half * half;
}
