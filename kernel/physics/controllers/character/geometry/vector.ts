// Vectors and poses in doubles. Sums, products and square roots give the same bits on every engine.
import type { Rapier } from '../../../../world/world.js';
import {
  compose as composeRotations,
  dot,
  inverse,
  lengthOf as length,
  plus,
  rotate,
} from '../../../rapier/vectors.js';

export { cross, minus } from '../../../rapier/vectors.js';
export { dot, length, plus, rotate };

export type Vector = Readonly<Rapier.Vector>;
export type Rotation = Readonly<Rapier.Rotation>;

export interface Transform {
  readonly position: Vector;
  readonly rotation: Rotation;
}

export const vector = (x: number, y: number, z: number): Vector => ({ x, y, z });

export const ZERO = vector(0, 0, 0);
export const AXES = [vector(1, 0, 0), vector(0, 1, 0), vector(0, 0, 1)] as const;

export const vectorAt = (numbers: ArrayLike<number>, at: number): Vector =>
  vector(numbers[at] as number, numbers[at + 1] as number, numbers[at + 2] as number);

export const scale = (a: Vector, times: number): Vector => vector(a.x * times, a.y * times, a.z * times);

/** Undefined for a vector too short to have a direction. */
export function unit(a: Vector): Vector | undefined {
  const size = length(a);
  return size > 1e-9 ? scale(a, 1 / size) : undefined;
}

/** The part of a vector at right angles to a unit normal. */
export const flatten = (a: Vector, normal: Vector): Vector => plus(a, normal, -dot(a, normal));

/** Rapier's rotations are of unit length only to a float's precision, which shows at the far end of a large shape. */
export function unitRotation(x: number, y: number, z: number, w: number): Rotation {
  const size = Math.sqrt(x * x + y * y + z * z + w * w);
  return { x: x / size, y: y / size, z: z / size, w: w / size };
}

/** Rotates by `b`, then by `a`. */
export function multiply(a: Rotation, b: Rotation): Rotation {
  const { x, y, z, w } = composeRotations(a, b);
  return unitRotation(x, y, z, w);
}

export const apply = ({ position, rotation }: Transform, point: Vector): Vector =>
  plus(position, rotate(point, rotation));

export const compose = (outer: Transform, inner: Transform): Transform => ({
  position: apply(outer, inner.position),
  rotation: multiply(outer.rotation, inner.rotation),
});

export function invert(transform: Transform): Transform {
  const rotation = inverse(transform.rotation);
  return { position: scale(rotate(transform.position, rotation), -1), rotation };
}

export const equalVectors = (a: Vector, b: Vector): boolean => a.x === b.x && a.y === b.y && a.z === b.z;
export const equalRotations = (a: Rotation, b: Rotation): boolean =>
  a.x === b.x && a.y === b.y && a.z === b.z && a.w === b.w;
export const equalTransforms = (a: Transform, b: Transform): boolean =>
  equalVectors(a.position, b.position) && equalRotations(a.rotation, b.rotation);
