import { hex } from '#generated/core.js';
import { fromHex } from './hex.js';

export { digest as coreDigest } from '#generated/core.js';

export const MATH_FUNCTIONS = [
  'acos',
  'acosh',
  'asin',
  'asinh',
  'atan',
  'atan2',
  'atanh',
  'cbrt',
  'cos',
  'cosh',
  'exp',
  'expm1',
  'log',
  'log10',
  'log1p',
  'log2',
  'pow',
  'sin',
  'sinh',
  'tan',
  'tanh',
] as const;

/** The core exports the address of each. */
type Region =
  | 'scratch'
  | 'hashResult'
  | 'header'
  | 'ids'
  | 'nextFree'
  | 'due'
  | 'kindTags'
  | 'shares'
  | 'motion'
  | 'moved'
  | 'resultsAt'
  | 'columnsAt';

/** The exports of assembly/index.ts. */
export interface Core
  extends Record<(typeof MATH_FUNCTIONS)[number] | 'hypot', (x: number, y?: number) => number>,
    Record<Region, { readonly value: number }> {
  memory: { readonly buffer: ArrayBuffer };
  layout(capacity: number, columnBytes: number): void;
  hashBytes(start: number, length: number): void;
  hashColumn(members: number, column: number, size: number, isFloat: boolean): number;
  allocateEntity(limit: number): number;
  freeEntity(slot: number): void;
  setShare(slot: number, part: number, low: number, high: number): void;
  query(count: number): number;
  collectTagged(tag: number): number;
  settleMotion(): number;
  republish(): void;
  collectPoses(): number;
  collectDue(tick: number): number;
  seedRandom(seed: number): void;
  nextRandom(): number;
}

let compiled: WebAssembly.Module | undefined;
let shared: Core | undefined;

export function createCore(): Core {
  compiled ??= new WebAssembly.Module(fromHex(hex));
  return new WebAssembly.Instance(compiled).exports as Core;
}

/** The instance for work that belongs to no simulation: maths and digests. */
export function sharedCore(): Core {
  shared ??= createCore();
  return shared;
}
