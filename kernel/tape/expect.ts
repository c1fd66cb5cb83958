import type { Tree } from '../data/data.js';
import { isObject, requireKnownKeys, show, UsageError, unknownName } from '../data/errors.js';

const TOLERANCE = 1e-6;

function equal(a: unknown, b: unknown): boolean {
  if (typeof a === 'number' && typeof b === 'number') return a === b || Math.abs(a - b) <= TOLERANCE;
  if (!isObject(a) || !isObject(b)) return a === b;
  const keys = Object.keys(a);
  return (
    keys.length === Object.keys(b).length &&
    keys.every((key) => Object.hasOwn(b, key) && equal(a[key], b[key]))
  );
}

const ordered = (holds: (a: number, b: number) => boolean) => (a: unknown, b: unknown) =>
  typeof a === 'number' && holds(a, b as number);

const OPERATORS = {
  '==': equal,
  // A misspelt path must not pass for being different.
  '!=': (a: unknown, b: unknown) => a !== undefined && !equal(a, b),
  '<': ordered((a, b) => a < b && !equal(a, b)),
  '<=': ordered((a, b) => a < b || equal(a, b)),
  '>': ordered((a, b) => a > b && !equal(a, b)),
  '>=': ordered((a, b) => a > b || equal(a, b)),
  in: (a: unknown, b: unknown) => (b as unknown[]).some((item) => equal(a, item)),
  exists: (a: unknown, b: unknown) => (a !== undefined) === (b ?? true),
};

/** A claim about what `observe` returns. `path` is dotted, such as `enemies.0.hp`. */
export interface Expectation {
  readonly path: string;
  readonly op: keyof typeof OPERATORS;
  readonly value?: unknown;
}

export function readExpectation(fields: Tree): Expectation {
  requireKnownKeys('key', fields, ['path', 'op', 'value']);
  const { path, op, value } = fields;
  if (typeof path !== 'string') throw new UsageError(`path must be text, such as "score", got ${show(path)}`);
  if (typeof op !== 'string' || !Object.hasOwn(OPERATORS, op))
    throw new UsageError(unknownName('op', op, Object.keys(OPERATORS)));
  const refuse = (expected: string) =>
    new UsageError(`the value for ${op} must be ${expected}, got ${show(value)}`);
  if (/^[<>]/.test(op) && typeof value !== 'number') throw refuse('a number');
  if (op === 'in' && !Array.isArray(value)) throw refuse('a list');
  if (op === 'exists' ? value !== undefined && typeof value !== 'boolean' : value === undefined)
    throw refuse(op === 'exists' ? 'true, false or left out' : 'given');
  return fields as unknown as Expectation;
}

export function valueAt(root: unknown, path: string): unknown {
  const keys = path.split(/[.[\]]/).filter(Boolean);
  return keys.reduce(
    (value, key) => (isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined),
    root,
  );
}

/** Says how an expectation fails, or returns undefined if it holds. */
export function unmet(observed: unknown, { path, op, value }: Expectation): string | undefined {
  const actual = valueAt(observed, path);
  if (OPERATORS[op](actual, value)) return undefined;
  const found =
    actual === undefined ? `observe() has no such path in ${show(observed)}` : `it is ${show(actual)}`;
  return `expected ${path} ${op}${value === undefined ? '' : ` ${show(value)}`}, but ${found}`;
}
