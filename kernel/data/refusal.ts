// Why a value is not plain data, and where in its tree it is.
import { show, UsageError } from './errors.js';

const MAX_PATH_LENGTH = 120;

export const IS_PROXY = 'is a Proxy, which a snapshot cannot copy; keep plain data';

/** Collects its path as it unwinds, so that a walk pays for paths only when it fails. */
export class DataRefusal {
  path = '';
  constructor(readonly problem: string) {}
}

export function childPath(key: string | number): string {
  return typeof key === 'number' ? `[${key}]` : `.${key}`;
}

export function under(key: string | number, error: unknown): unknown {
  if (error instanceof DataRefusal) error.path = childPath(key) + error.path;
  return error;
}

/** Turns a refusal into the error that a user sees. */
export function named(root: string, error: unknown): unknown {
  if (!(error instanceof DataRefusal)) return error;
  const { path, problem } = error;
  return new UsageError(
    `${root}${path.length > MAX_PATH_LENGTH ? `${path.slice(0, MAX_PATH_LENGTH)}...` : path} ${problem}`,
  );
}

export function notData(value: unknown): DataRefusal {
  if (typeof value === 'number')
    return new DataRefusal(`is ${show(value)}; look for a division by zero or a missing value`);
  if (typeof value !== 'object' || value === null)
    return new DataRefusal(
      `is a ${typeof value}; keep only numbers, strings, booleans, null, arrays and plain objects`,
    );
  return new DataRefusal(
    'handle' in value
      ? 'is a Rapier object; keep the entity, and call world.body(entity) when you need it'
      : `is a ${value.constructor?.name || 'class'} instance; keep plain objects and arrays, such as { ...value }`,
  );
}

export function isIndex(key: string): boolean {
  return String(Number(key) >>> 0) === key && key !== '4294967295';
}

/** Throws for the first property that a copy would lose or change. It is slow, so walks call it only on suspicion. */
export function refuseOddProperties(value: object): void {
  const isList = Array.isArray(value) || ArrayBuffer.isView(value);
  const frozen = Object.isFrozen(value);
  for (const key of Reflect.ownKeys(value)) {
    if (key === 'length' && Array.isArray(value)) continue;
    const property = Object.getOwnPropertyDescriptor(value, key) as PropertyDescriptor;
    const refuse = (problem: string) => under(String(key), new DataRefusal(problem));
    if (typeof key === 'symbol') throw refuse('has a symbol for its key; use a string');
    if (isList && !isIndex(key))
      throw refuse(
        'is a key on an array, and not an index; look for an index of -1 or a fraction, or use an object',
      );
    if (!('value' in property))
      throw refuse('is a getter or a setter; keep its value, or use a function outside the state');
    if (!property.enumerable) throw refuse('is not enumerable; assign it as an ordinary property');
    if (!frozen && !(property.writable && property.configurable))
      throw refuse('is read-only or sealed; assign it as an ordinary property, or freeze the whole object');
  }
}
