// Rapier accepts NaN in silence and turns a missing field into one.

import { show, unknownName } from '../../data/errors.js';
import { childPath } from '../../data/refusal.js';
import type { Rapier } from '../../world/world.js';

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
  'friction',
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

/** Most fields of a descriptor are such that no rule needs looking up. */
const isHarmless = (value: unknown) =>
  typeof value === 'number' ? value >= 0 && value < Infinity : typeof value !== 'object';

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
    const problem = findBadField(Array.isArray(value) ? Number(key) : key, value[key as keyof object], depth);
    if (problem) return problem;
  }
  return undefined;
}

function findBadField(key: string | number, value: unknown, depth: number): string | undefined {
  if (isHarmless(value) || key === 'userData') return undefined;
  if (isNegative(value) && NEVER_NEGATIVE.has(String(key)))
    return `.${key} must not be negative, got ${show(value)}`;
  const problem = findBadNumber(value, depth + 1);
  return problem && childPath(key) + problem;
}

const isVectorField = (key: string) =>
  key === 'translation' || key === 'linvel' || key === 'angvel' || key === 'centerOfMass';

/** Checks a body's or a collider's descriptor. Rapier would ignore a field that is not `known`. */
export function checkDescriptor(
  name: string,
  descriptor: Rapier.RigidBodyDesc | Rapier.ColliderDesc,
  known: readonly string[],
): void {
  checkRotation(`${name}.rotation`, descriptor.rotation);
  checkRotation(`${name}.angularInertiaLocalFrame`, descriptor.angularInertiaLocalFrame);
  const fields: object = descriptor;
  let index = 0;
  for (const key in fields) {
    // The fields come in the order of the constructor, so a search is rare.
    if (key !== known[index++] && !known.includes(key))
      throw new Error(unknownName(`field of a ${name}`, key, known));
    const value = fields[key as keyof object];
    if (isVectorField(key) && !isVector(value))
      throw new Error(`${name}.${key} must hold finite numbers, got ${show(value)}`);
    const problem = findBadField(key, value, 0);
    if (problem) throw new Error(name + problem);
  }
}
