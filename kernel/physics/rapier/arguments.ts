// Rapier accepts NaN in silence and turns a missing field into one.

import { show, unknownName } from '../../data/errors.js';
import { childPath } from '../../data/refusal.js';

type Fields = Partial<Record<'x' | 'y' | 'z' | 'w', unknown>> | null | undefined;

const isFinite32 = (value: unknown) => typeof value === 'number' && Number.isFinite(Math.fround(value));

export function isVector(value: unknown): boolean {
  const fields = value as Fields;
  return isFinite32(fields?.x) && isFinite32(fields?.y) && isFinite32(fields?.z);
}

export function isRotation(value: unknown): boolean {
  const { x, y, z, w } = (value ?? {}) as NonNullable<Fields>;
  return isVector(value) && isFinite32(w) && (x !== 0 || y !== 0 || z !== 0 || w !== 0);
}

export const ROTATION = 'a rotation { x, y, z, w } of finite numbers, not all 0';

export function checkRotation(name: string, value: unknown): void {
  if (!isRotation(value)) throw new Error(`${name} must be ${ROTATION}, got ${show(value)}`);
}

/** The parameters and descriptors' fields that have no meaning below 0. */
export const NEVER_NEGATIVE = new Set([
  'mass',
  'density',
  'principalAngularInertia',
  'contactSkin',
  'thickness',
  'softCcdPrediction',
  'distance',
  'additionalSolverIterations',
  'additionalPgsIterations',
  'iters',
  'iterations',
  'length',
  'stiffness',
  'damping',
  'maxForce',
  'prediction',
  'targetDistance',
  'suspensionRestLength',
  'naturalFrequency',
  'dampingRatio',
  'elasticDampingRatio',
  'deformationDamping',
]);

export function isNegative(value: unknown): boolean {
  const { x = 0, y = 0, z = 0 } = (value ?? {}) as { x?: number; y?: number; z?: number };
  return (typeof value === 'number' ? value : Math.min(x, y, z)) < 0;
}

/** Describes the first number in a descriptor that is not finite or has the wrong sign, such as `.translation.x is NaN`. */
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
    if (key === 'userData') continue;
    const item: unknown = Reflect.get(value, key);
    if (NEVER_NEGATIVE.has(key) && isNegative(item)) return `.${key} must not be negative, got ${show(item)}`;
    const problem = findBadNumber(item, depth + 1);
    if (problem) return childPath(Array.isArray(value) ? Number(key) : key) + problem;
  }
  return undefined;
}

const VECTOR_FIELDS = ['translation', 'linvel', 'angvel', 'centerOfMass'];

/** Checks a body's or a collider's descriptor. Rapier would ignore a field that is not `known`. */
export function checkDescriptor(name: string, descriptor: object, known: ReadonlySet<string>): void {
  for (const key in descriptor)
    if (!known.has(key)) throw new Error(unknownName(`field of a ${name}`, key, known));
  const fields = descriptor as Record<string, unknown>;
  checkRotation(`${name}.rotation`, fields.rotation);
  checkRotation(`${name}.angularInertiaLocalFrame`, fields.angularInertiaLocalFrame);
  const misshapen = VECTOR_FIELDS.find((key) => key in fields && !isVector(fields[key]));
  const problem = misshapen
    ? `.${misshapen} must hold finite numbers, got ${show(fields[misshapen])}`
    : findBadNumber(descriptor);
  if (problem) throw new Error(name + problem);
}
