// Plain data: what state, contexts, events and params are made of.
import { show } from './errors.js';
import type { Hasher } from './hasher.js';
import { MAX_DEPTH } from './limits.js';

export const TYPED_ARRAYS = {
  ...{ Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array },
  ...{ Int32Array, Uint32Array, Float32Array, Float64Array },
};
type TypedArray = InstanceType<(typeof TYPED_ARRAYS)[keyof typeof TYPED_ARRAYS]>;
export type Tree = Record<string, unknown>;

/** Collects its path as it unwinds, so that a walk pays for paths only when it fails. */
class Refusal {
  path = '';
  constructor(readonly problem: string) {}
}

export function childPath(key: string | number): string {
  return typeof key === 'number' ? `[${key}]` : `.${key}`;
}

function under(key: string | number, error: unknown): unknown {
  if (error instanceof Refusal) error.path = childPath(key) + error.path;
  return error;
}

function named(root: string, error: unknown): unknown {
  if (!(error instanceof Refusal)) return error;
  return new Error(
    `${root}${error.path.length > 120 ? `${error.path.slice(0, 120)}...` : error.path} ${error.problem}`,
  );
}

export function isTypedArray(value: unknown): value is TypedArray {
  return ArrayBuffer.isView(value) && value.constructor.name in TYPED_ARRAYS;
}

export function isPlainObject(value: unknown): value is Tree {
  if (typeof value !== 'object' || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

function notData(value: unknown): Refusal {
  if (typeof value === 'number')
    return new Refusal(`is ${show(value)}; look for a division by zero or a missing value`);
  if (typeof value !== 'object')
    return new Refusal(
      `is a ${typeof value}; keep only numbers, strings, booleans, null, arrays and plain objects`,
    );
  return new Refusal(
    'handle' in (value as object)
      ? 'is a Rapier object; keep the entity, and call world.body(entity) when you need it'
      : `is a ${(value as object).constructor?.name || 'class'} instance; keep plain objects and arrays, such as { ...value }`,
  );
}

const tooDeep = () => new Refusal(`is nested more than ${MAX_DEPTH} deep, or contains itself`);

function refuseNaN(array: TypedArray): void {
  if (!(array instanceof Float32Array || array instanceof Float64Array)) return;
  for (let index = 0; index < array.length; index++)
    if (Number.isNaN(array[index])) throw under(index, notData(Number.NaN));
}

function feed(hasher: Hasher, value: unknown, seen: Set<unknown> | undefined, depth: number): void {
  if (typeof value === 'number' && !Number.isNaN(value)) hasher.number(value);
  else if (typeof value === 'string') hasher.text(value);
  else if (typeof value === 'boolean') hasher.tag(1, +value);
  else if (value === null || value === undefined) hasher.tag(2, +(value === null));
  else if (typeof value !== 'object') throw notData(value);
  else feedObject(hasher, value, seen, depth);
}

function feedObject(hasher: Hasher, value: object, seen: Set<unknown> | undefined, depth: number): void {
  if (depth > MAX_DEPTH) throw tooDeep();
  // A snapshot would part two references to one object, or two views of one buffer.
  if (seen && seen.size === seen.add(ArrayBuffer.isView(value) ? value.buffer : value).size)
    throw new Refusal('is an alias of another part of the state; keep a copy or an index');
  let key: string | number = 0;
  if (isTypedArray(value)) {
    refuseNaN(value);
    hasher.text(value.constructor.name);
    hasher.bytes(value);
    return;
  }
  const isList = Array.isArray(value) && value.constructor === Array;
  if (!isList && !isPlainObject(value)) throw notData(value);
  try {
    if (isList) {
      hasher.tag(3, value.length);
      for (key = 0; key < value.length; key++) feed(hasher, value[key], seen, depth + 1);
    } else {
      hasher.tag(4, 0);
      for (key in value) {
        hasher.text(key);
        feed(hasher, (value as Tree)[key], seen, depth + 1);
      }
      hasher.tag(5, 0);
    }
  } catch (error) {
    throw under(key, error);
  }
}

/** Hashes a tree and refuses, by path, what a snapshot could not keep. Aliases matter only where data is mutable. */
export function hashData(hasher: Hasher, name: string, value: unknown, mutable = false): void {
  try {
    feed(hasher, value, mutable ? new Set() : undefined, 0);
  } catch (error) {
    throw named(name, error);
  }
}

/** A deep copy of data that `hashData` has accepted. */
export function cloneData<T>(value: T): T {
  if (typeof value !== 'object' || value === null) return value;
  if (ArrayBuffer.isView(value)) return (value as unknown as TypedArray).slice() as T;
  if (Array.isArray(value)) return value.map(cloneData) as T;
  const copy = { ...value };
  for (const key in copy) if (typeof copy[key] === 'object') copy[key] = cloneData(copy[key]);
  return copy;
}

interface CopyRules {
  /** Takes the fields of class instances, such as a three.js vector, and typed arrays, which cannot be frozen. */
  lenient?: boolean;
  freeze?: boolean;
  /** Only what JSON keeps, with keys sorted, so that a tape means the same however it was saved. */
  json?: boolean;
}

function copy(value: unknown, rules: CopyRules, depth: number): unknown {
  if (typeof value === 'number') {
    if (rules.json ? !Number.isFinite(value) : Number.isNaN(value)) throw notData(value);
    return rules.json ? value + 0 : value;
  }
  if (
    typeof value === 'string' ||
    typeof value === 'boolean' ||
    value === null ||
    (value === undefined && !rules.json)
  )
    return value;
  if (typeof value !== 'object') throw notData(value);
  if (depth > MAX_DEPTH) throw tooDeep();
  if (rules.lenient && isTypedArray(value)) {
    refuseNaN(value);
    return value.slice();
  }
  const hasFields = rules.lenient && !(Symbol.iterator in value) && !('handle' in value);
  if (!Array.isArray(value) && !isPlainObject(value) && !hasFields) throw notData(value);
  let key: string | number = 0;
  let result: unknown[] | Tree;
  try {
    if (Array.isArray(value)) {
      result = [];
      for (key = 0; key < value.length; key++) result.push(copy(value[key], rules, depth + 1));
    } else {
      result = rules.json
        ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
        : { ...value };
      for (key in result) result[key] = copy(result[key], rules, depth + 1);
    }
  } catch (error) {
    throw under(key, error);
  }
  return rules.freeze ? Object.freeze(result) : result;
}

/** A checked deep copy of data that crosses into or out of the simulation. */
export function copyData<T>(name: string, value: T, rules: CopyRules): T {
  try {
    return copy(value, rules, 0) as T;
  } catch (error) {
    throw named(name, error);
  }
}

/** Objects merge and everything else replaces. */
export function mergeData(target: Tree, changes: Tree): void {
  for (const [key, change] of Object.entries(changes)) {
    const present = Object.hasOwn(target, key) ? target[key] : undefined;
    if (isPlainObject(present) && isPlainObject(change)) mergeData(present, change);
    else
      Object.defineProperty(target, key, {
        value: cloneData(change),
        writable: true,
        enumerable: true,
        configurable: true,
      });
  }
}
