// How `setState` changes the state. Its changes are JSON, since they go on the tape.
import { copyData, isPlainObject, isTypedArray, type Tree, TYPED_ARRAYS, type TypedArray } from './data.js';
import { show } from './errors.js';

type TypeName = keyof typeof TYPED_ARRAYS;

/** Such as `{ "$Uint8Array": [1, 2] }`. */
export const typedArrayToJson = (array: TypedArray): Tree => ({ [`$${array.constructor.name}`]: [...array] });

function toTypedArray(path: string, type: TypeName, items: unknown): TypedArray {
  if (!Array.isArray(items) || !items.every((item) => typeof item === 'number'))
    throw new Error(`${path} is a ${type}, so set it to a list of numbers, not ${show(items)}`);
  const array = new TYPED_ARRAYS[type](items);
  const misfit = type.startsWith('Float') ? -1 : items.findIndex((item, index) => item !== array[index]);
  if (misfit >= 0) throw new Error(`${path}[${misfit}] is in a ${type}, which cannot hold ${items[misfit]}`);
  return array;
}

function typeNamedBy(change: object): TypeName | undefined {
  const [key = '', ...others] = Object.keys(change);
  const name = key.slice(1);
  return key[0] === '$' && others.length === 0 && Object.hasOwn(TYPED_ARRAYS, name)
    ? (name as TypeName)
    : undefined;
}

/** Objects merge, in place unless frozen, and everything else replaces. A typed array keeps its type. */
export function mergeData(path: string, present: unknown, change: unknown): unknown {
  if (typeof change !== 'object' || change === null) return change;
  const type = typeNamedBy(change);
  if (type) return toTypedArray(path, type, Object.values(change)[0]);
  if (isTypedArray(present)) return toTypedArray(path, present.constructor.name as TypeName, change);
  if (Array.isArray(change))
    return change.map((item, index) => {
      const replaced: unknown = Array.isArray(present) ? present[index] : undefined;
      return mergeData(`${path}[${index}]`, isPlainObject(replaced) ? undefined : replaced, item);
    });
  let target = isPlainObject(present) ? present : {};
  if (Object.isFrozen(target)) target = copyData(path, target, { lenient: true });
  for (const [key, item] of Object.entries(change)) {
    const value = mergeData(`${path}.${key}`, Object.hasOwn(target, key) ? target[key] : undefined, item);
    // Assigning to a key named __proto__ would set the prototype.
    Object.defineProperty(target, key, { value, writable: true, enumerable: true, configurable: true });
  }
  return target;
}
