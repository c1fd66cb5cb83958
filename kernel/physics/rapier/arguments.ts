// Rapier accepts NaN in silence and turns a missing field into one.

import { show } from '../../data/errors.js';
import { childPath } from '../../data/refusal.js';

type Fields = Partial<Record<'x' | 'y' | 'z' | 'w', unknown>> | null | undefined;

const isFinite32 = (value: unknown) => typeof value === 'number' && Number.isFinite(Math.fround(value));

export function isVector(value: unknown): boolean {
  const fields = value as Fields;
  return isFinite32(fields?.x) && isFinite32(fields?.y) && isFinite32(fields?.z);
}

export function isRotation(value: unknown): boolean {
  return isVector(value) && isFinite32((value as Fields)?.w);
}

/** Describes the first number in a descriptor that is not finite, such as `.translation.x is NaN`. */
export function findBadNumber(value: unknown, depth = 0): string | undefined {
  if (typeof value === 'number') return Number.isFinite(value) ? undefined : ` is ${value}`;
  if (typeof value !== 'object' || value === null || depth > 4) return undefined;
  if (ArrayBuffer.isView(value)) {
    const index = (value as Float32Array).findIndex((item) => !Number.isFinite(item));
    return index < 0 ? undefined : `[${index}] is ${(value as Float32Array)[index]}`;
  }
  if ('handle' in value) return undefined;
  if ('x' in value)
    return ('w' in value ? isRotation(value) : isVector(value))
      ? undefined
      : ` must hold finite numbers, got ${show(value)}`;
  for (const key in value) {
    const problem =
      key === 'userData' ? undefined : findBadNumber((value as Record<string, unknown>)[key], depth + 1);
    if (problem) return childPath(Array.isArray(value) ? Number(key) : key) + problem;
  }
  return undefined;
}

const VECTOR_FIELDS = ['translation', 'rotation', 'linvel', 'angvel', 'centerOfMass'];

/** Checks a body's or a collider's descriptor. */
export function checkDescriptor(name: string, descriptor: object): void {
  const fields = descriptor as Record<string, unknown>;
  const misshapen = VECTOR_FIELDS.find(
    (key) => key in fields && !(key === 'rotation' ? isRotation : isVector)(fields[key]),
  );
  const problem = misshapen
    ? `.${misshapen} must hold finite numbers, got ${show(fields[misshapen])}`
    : findBadNumber(descriptor);
  if (problem) throw new Error(name + problem);
}
