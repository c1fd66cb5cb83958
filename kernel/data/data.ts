// Plain data: what state, contexts, events and params are made of.
import { isObject } from './errors.js';
import type { Hasher } from './hasher.js';
import { MAX_DEPTH } from './limits.js';
import { isIndex, named, notData, Refusal, refuseOddProperties, under } from './refusal.js';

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

const tooDeep = () => new Refusal(`is nested more than ${MAX_DEPTH} deep, or contains itself`);

function refuseNaN(array: TypedArray): void {
  if (!isFloatArray(array)) return;
  for (let index = 0; index < array.length; index++)
    if (Number.isNaN(array[index])) throw under(index, notData(Number.NaN));
}

/** A quick search for what `refuseOddProperties` names. `count` is how many keys or items a walk has found. */
function requireOrdinary(value: object, count: number): void {
  const listed = Array.isArray(value) ? Object.values(value) : Object.getOwnPropertyNames(value);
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

/** The mutable objects met so far. Undefined for the kernel's own data, which needs no search. */
type Seen = Set<unknown> | undefined;

/** A snapshot would part two references to one mutable object. */
function requireUnshared(seen: Set<unknown>, value: object): void {
  if (seen.size === seen.add(value).size)
    throw new Refusal('is an alias of another part of the state; keep a copy or an index');
}

function feed(hasher: Hasher, value: unknown, seen: Seen, depth: number): void {
  if (typeof value === 'number' && !Number.isNaN(value)) hasher.number(value);
  else if (typeof value === 'string') hasher.text(value);
  else if (typeof value === 'boolean') hasher.tag(1, +value);
  else if (value === null || value === undefined) hasher.tag(2, +(value === null));
  else if (typeof value !== 'object') throw notData(value);
  else if (isTypedArray(value)) feedTypedArray(hasher, value, seen);
  else feedContainer(hasher, value, seen, depth);
}

function feedTypedArray(hasher: Hasher, array: TypedArray, seen: Seen): void {
  if (seen && !readOnlyArrays.has(array)) {
    requireUnshared(seen, array.buffer);
    if (array.byteLength !== array.buffer.byteLength)
      throw new Refusal('is a view of a larger buffer, such as a column; keep a copy, made with slice()');
    if (Object.isExtensible(array) && array.length <= MAX_SEARCHED_LENGTH) refuseOddProperties(array);
    // From here on, adding a key throws.
    Object.preventExtensions(array);
  }
  refuseNaN(array);
  hasher.text(array.constructor.name);
  hasher.bytes(array);
}

function feedContainer(hasher: Hasher, value: object, seen: Seen, depth: number): void {
  if (depth > MAX_DEPTH) throw tooDeep();
  const isList = Array.isArray(value) && Object.getPrototypeOf(value) === Array.prototype;
  if (!isList && !isPlainObject(value)) throw notData(value);
  if (seen && Object.isExtensible(value)) requireUnshared(seen, value);
  else if (seen && !Object.isFrozen(value))
    throw new Refusal('is sealed or not extensible; leave it open, or freeze it');
  const count = isList
    ? feedList(hasher, value, seen, depth + 1)
    : feedObject(hasher, value as Tree, seen, depth + 1);
  if (seen) requireOrdinary(value, count);
}

function feedList(hasher: Hasher, list: unknown[], seen: Seen, depth: number): number {
  let index = 0;
  hasher.tag(3, list.length);
  try {
    for (; index < list.length; index++) {
      const item = list[index];
      // A call would box each number of a long list.
      if (typeof item === 'number' && !Number.isNaN(item)) hasher.number(item);
      else if (item === undefined && !(index in list)) break;
      else feed(hasher, item, seen, depth);
    }
    let count = index;
    if (count === list.length) return count;
    // Past the first hole, go by keys: a list indexed by entity is two billion long.
    for (index of Object.keys(list).slice(count).filter(isIndex).map(Number)) {
      hasher.tag(9, index);
      feed(hasher, list[index], seen, depth);
      count++;
    }
    hasher.tag(5, 0);
    return count;
  } catch (error) {
    throw under(index, error);
  }
}

function feedObject(hasher: Hasher, object: Tree, seen: Seen, depth: number): number {
  let count = 0;
  hasher.tag(4, Object.getPrototypeOf(object) === null ? 1 : 0);
  for (const key in object) {
    const item = seen ? ownValue(object, key) : object[key];
    hasher.text(key);
    try {
      feed(hasher, item, seen, depth);
    } catch (error) {
      throw under(key, error);
    }
    count++;
  }
  hasher.tag(5, 0);
  return count;
}

/** Hashes a tree. If it is `mutable`, all that a snapshot could not keep exactly is refused by path. */
export function hashData(hasher: Hasher, name: string, value: unknown, mutable = false): void {
  try {
    feed(hasher, value, mutable ? new Set() : undefined, 0);
  } catch (error) {
    throw named(name, error);
  }
}

/** A shallow copy that keeps holes and a null prototype. */
function shallowCopy(value: object): Tree {
  if (Array.isArray(value)) return Object.assign([], value, { length: value.length }) as unknown as Tree;
  return Object.getPrototypeOf(value) === null ? Object.assign(Object.create(null), value) : { ...value };
}

/** An exact copy of data that `hashData` has accepted. What cannot change is shared, and so keeps its identity. */
export function cloneData<T>(value: T): T {
  return typeof value === 'object' && value !== null ? (cloneObject(value) as T) : value;
}

function cloneList(list: unknown[]): unknown[] {
  const copy = list.slice();
  for (let index = 0; index < copy.length; index++)
    if (typeof copy[index] === 'object') copy[index] = cloneData(copy[index]);
  return copy;
}

function cloneObject(value: object): object {
  if (ArrayBuffer.isView(value))
    return readOnlyArrays.has(value) ? value : Object.preventExtensions((value as TypedArray).slice());
  const open = Object.isExtensible(value);
  if (open && Array.isArray(value) && !isSparse(value)) return cloneList(value);
  const copy = shallowCopy(value);
  for (const key in copy) if (typeof copy[key] === 'object') copy[key] = cloneData(copy[key]);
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
