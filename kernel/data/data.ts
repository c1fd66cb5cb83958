// Plain data: what state, contexts, events and params are made of.

import { isObject } from './errors.js';
import type { Hasher } from './hasher.js';
import { MAX_DEPTH } from './limits.js';
import { DataRefusal, isIndex, named, notData, refuseOddProperties, under } from './refusal.js';
import type { StateGuard } from './state-guard.js';

export const TYPED_ARRAYS = {
  Int8Array,
  Uint8Array,
  Uint8ClampedArray,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
};
export type TypedArray = InstanceType<(typeof TYPED_ARRAYS)[keyof typeof TYPED_ARRAYS]>;
export type Tree = Record<string, unknown>;

/** Listing a typed array's keys lists every index, so only short ones are searched for extra keys. */
const MAX_SEARCHED_LENGTH = 256;
/** The typed arrays of assets. They cannot be frozen, but count as frozen. */
const readOnlyArrays = new WeakSet<object>();

export function isTypedArray(value: unknown): value is TypedArray {
  return ArrayBuffer.isView(value) && value.constructor.name in TYPED_ARRAYS;
}

export function isFloatArray(value: unknown): boolean {
  return value instanceof Float32Array || value instanceof Float64Array;
}

export function isPlainObject(value: unknown): value is Tree {
  if (!isObject(value)) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

export function mapValues<From, To>(
  object: Readonly<Record<string, From>>,
  change: (value: From, key: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
}

export function isSparse(list: readonly unknown[]): boolean {
  if (!list.includes(undefined)) return false;
  for (let index = 0; index < list.length; index++) if (!(index in list)) return true;
  return false;
}

/** Every object in a tree, in an order that equal trees share. */
export function listObjects(value: unknown, list: object[] = []): object[] {
  if (!isObject(value)) return list;
  list.push(value);
  if (!isTypedArray(value)) for (const item of Object.values(value)) listObjects(item, list);
  return list;
}

/** Freezes a tree in place. */
export function freezeData<T>(value: T): T {
  if (!isObject(value)) return value;
  if (isTypedArray(value)) {
    readOnlyArrays.add(value);
    return Object.preventExtensions(value);
  }
  for (const item of Object.values(value)) freezeData(item);
  return Object.freeze(value);
}

const tooDeep = () => new DataRefusal(`is nested more than ${MAX_DEPTH} deep, or contains itself`);

function refuseNaN(array: TypedArray): void {
  if (!isFloatArray(array)) return;
  for (let index = 0; index < array.length; index++)
    if (Number.isNaN(array[index])) throw under(index, notData(Number.NaN));
}

/** A quick search for what `refuseOddProperties` names. `count` is how many keys or items a walk has found. */
function requireOrdinary(value: object, count: number): void {
  // An array's keys are made as strings, which is the quicker way only for a short one.
  const listed = !Array.isArray(value)
    ? Object.getOwnPropertyNames(value)
    : count < 8
      ? Object.keys(value)
      : Object.values(value);
  if (listed.length !== count || Object.getOwnPropertySymbols(value).length > 0) refuseOddProperties(value);
}

/** Reads a property without running a getter. */
function ownValue(object: object, key: string): unknown {
  const property = Object.getOwnPropertyDescriptor(object, key);
  if (!property) return undefined;
  if (!(property.writable && property.configurable) && !('value' in property && Object.isFrozen(object)))
    refuseOddProperties(object);
  return property.value;
}

function feed(hasher: Hasher, value: unknown, guard: StateGuard | undefined, depth: number): void {
  if (typeof value === 'number' && !Number.isNaN(value)) hasher.number(value);
  else if (typeof value === 'string') hasher.text(value);
  else if (typeof value === 'boolean') hasher.tag(1, +value);
  else if (value === null || value === undefined) hasher.tag(2, +(value === null));
  else if (typeof value !== 'object') throw notData(value);
  else feedContainer(hasher, value, guard, depth);
}

function feedTypedArray(hasher: Hasher, array: TypedArray, guard: StateGuard | undefined): void {
  if (guard && !readOnlyArrays.has(array)) {
    guard.isNew(array.buffer, true);
    if (array.byteLength !== array.buffer.byteLength)
      throw new DataRefusal('is a view of a larger buffer, such as a column; keep a copy, made with slice()');
    if (Object.isExtensible(array) && array.length <= MAX_SEARCHED_LENGTH) refuseOddProperties(array);
    // From here on, adding a key throws.
    Object.preventExtensions(array);
  }
  refuseNaN(array);
  hasher.text(array.constructor.name);
  hasher.bytes(array);
}

function feedContainer(hasher: Hasher, value: object, guard: StateGuard | undefined, depth: number): void {
  const prototype: unknown = Object.getPrototypeOf(value);
  const isList = prototype === Array.prototype && Array.isArray(value);
  if (!isList && prototype !== Object.prototype && prototype !== null) {
    if (!isTypedArray(value)) throw notData(value);
    feedTypedArray(hasher, value, guard);
    return;
  }
  if (depth > MAX_DEPTH) throw tooDeep();
  const mutable = !guard || Object.isExtensible(value);
  if (!mutable && !Object.isFrozen(value))
    throw new DataRefusal('is sealed or not extensible; leave it open, or freeze it');
  const isNew = guard?.isNew(value, mutable);
  if (isNew && !isList) for (const key in value) ownValue(value, key);
  if (isList) hasher.tag(3, value.length);
  else hasher.tag(4, prototype === null ? 1 : 0);
  const count = isList
    ? feedList(hasher, value, guard, depth + 1)
    : feedObject(hasher, value as Tree, guard, depth + 1);
  if (guard) requireOrdinary(value, count);
}

function feedList(hasher: Hasher, list: unknown[], guard: StateGuard | undefined, depth: number): number {
  let index = 0;
  try {
    for (; index < list.length; index++) {
      const item = list[index];
      // A call would box each number of a long list.
      if (typeof item === 'number' && !Number.isNaN(item)) hasher.number(item);
      else if (item === undefined && !(index in list)) break;
      else feed(hasher, item, guard, depth);
    }
    let count = index;
    if (count === list.length) return count;
    // Past the first hole, go by keys: a list indexed by entity is two billion long.
    for (index of Object.keys(list).slice(count).filter(isIndex).map(Number)) {
      hasher.tag(9, index);
      feed(hasher, list[index], guard, depth);
      count++;
    }
    hasher.tag(5, 0);
    return count;
  } catch (error) {
    throw under(index, error);
  }
}

function feedObject(hasher: Hasher, object: Tree, guard: StateGuard | undefined, depth: number): number {
  let count = 0;
  for (const key in object) {
    const item = object[key];
    hasher.text(key);
    try {
      if (typeof item === 'number' && !Number.isNaN(item)) hasher.number(item);
      else feed(hasher, item, guard, depth);
    } catch (error) {
      throw under(key, error);
    }
    count++;
  }
  hasher.tag(5, 0);
  return count;
}

/** Hashes a tree. With a `guard`, all that a snapshot could not keep exactly is refused by path. */
export function hashData(hasher: Hasher, name: string, value: unknown, guard?: StateGuard): void {
  try {
    if (guard) guard.run(() => feed(hasher, value, guard, 0));
    else feed(hasher, value, undefined, 0);
  } catch (error) {
    throw named(name, error);
  }
}

/** A shallow copy that keeps holes and a null prototype. */
function shallowCopy(value: object): Tree {
  if (Array.isArray(value)) return Object.assign([], value, { length: value.length }) as unknown as Tree;
  return Object.getPrototypeOf(value) === null ? Object.assign(Object.create(null), value) : { ...value };
}

/**
 * An exact copy of data that `hashData` has accepted. What cannot change is shared, and so keeps its identity.
 * The containers go in `copies`, in the order in which a `StateGuard` meets them.
 */
export function cloneData<T>(value: T, copies?: object[]): T {
  return isObject(value) ? (cloneObject(value, copies) as T) : value;
}

function cloneList(list: unknown[], copies: object[] | undefined): unknown[] {
  const copy = list.slice();
  copies?.push(copy);
  for (let index = 0; index < copy.length; index++)
    if (typeof copy[index] === 'object') copy[index] = cloneData(copy[index], copies);
  return copy;
}

function cloneObject(value: object, copies: object[] | undefined): object {
  if (ArrayBuffer.isView(value)) {
    if (readOnlyArrays.has(value)) return value;
    const copy = Object.preventExtensions((value as TypedArray).slice());
    copies?.push(copy.buffer);
    return copy;
  }
  const open = Object.isExtensible(value);
  if (open && Array.isArray(value) && !isSparse(value)) return cloneList(value, copies);
  const copy = shallowCopy(value);
  copies?.push(copy);
  for (const key in copy) if (typeof copy[key] === 'object') copy[key] = cloneData(copy[key], copies);
  if (open) return copy;
  return Object.entries(value).every(([key, item]) => copy[key] === item) ? value : Object.freeze(copy);
}

export interface CopyRules {
  /** Takes the fields of class instances, such as a three.js vector, and typed arrays, which cannot be frozen. */
  lenient?: boolean;
  freeze?: boolean;
  /** Only what JSON keeps, with keys sorted, so that a tape means the same however it was saved. */
  json?: boolean;
  /** What a typed array becomes, where it would be refused. */
  typedArray?(array: TypedArray): unknown;
}

function copy(value: unknown, rules: CopyRules, depth: number): unknown {
  if (typeof value === 'number') {
    if (rules.json ? !Number.isFinite(value) : Number.isNaN(value)) throw notData(value);
    return rules.json ? value + 0 : value;
  }
  if (typeof value === 'string' || typeof value === 'boolean' || value === null) return value;
  if (value === undefined && !rules.json) return value;
  if (typeof value !== 'object') throw notData(value);
  if (depth > MAX_DEPTH) throw tooDeep();
  if (rules.typedArray && isTypedArray(value)) return copy(rules.typedArray(value), rules, depth);
  if (rules.lenient && isTypedArray(value)) {
    refuseNaN(value);
    return value.slice();
  }
  const isList = Array.isArray(value);
  const hasFields = rules.lenient && !(Symbol.iterator in value) && !('handle' in value);
  if (!isList && !isPlainObject(value) && !hasFields) throw notData(value);
  // Such a copy stands in for the game's own value, as a chart's context does, so it must lose nothing.
  const exact = !rules.lenient && !rules.json;
  const result =
    isList && (rules.json || !isSparse(value))
      ? copyList(value, rules, depth + 1)
      : copyKeys(value, rules, depth + 1, exact);
  if (exact) requireOrdinary(value, Object.values(result).length);
  return rules.freeze ? Object.freeze(result) : result;
}

function copyList(list: unknown[], rules: CopyRules, depth: number): unknown[] {
  const result: unknown[] = [];
  try {
    while (result.length < list.length) result.push(copy(list[result.length], rules, depth));
  } catch (error) {
    throw under(result.length, error);
  }
  return result;
}

function copyKeys(value: object, rules: CopyRules, depth: number, exact: boolean): Tree {
  const result = rules.json
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : shallowCopy(value);
  if (exact && Array.isArray(value)) refuseOddProperties(value);
  for (const key in result) {
    const item = exact ? ownValue(value, key) : result[key];
    try {
      result[key] = copy(item, rules, depth);
    } catch (error) {
      throw under(key, error);
    }
  }
  return result;
}

/** A checked deep copy of data that crosses into or out of the simulation. */
export function copyData<T>(name: string, value: T, rules: CopyRules): T {
  try {
    return copy(value, rules, 0) as T;
  } catch (error) {
    throw named(name, error);
  }
}
