// Vectors and poses in doubles. Sums, products and square roots give the same bits on every engine.
import type { Pose, Rapier } from '../../world/world.js';

export type Vector = Readonly<Rapier.Vector>;
export type Rotation = Readonly<Rapier.Rotation>;

export interface Transform {
  readonly position: Vector;
  readonly rotation: Rotation;
}

export const vector = (x: number, y: number, z: number): Vector => ({ x, y, z });

export const ZERO = vector(0, 0, 0);
export const AXES = [vector(1, 0, 0), vector(0, 1, 0), vector(0, 0, 1)] as const;

export const AXIS_NAMES = ['x', 'y', 'z'] as const;
export const IDENTITY: Rotation = { x: 0, y: 0, z: 0, w: 1 };

export const toVector = ([x, y, z]: Pose['position']): Vector => ({ x, y, z });
export const toRotation = ([x, y, z, w]: Pose['rotation']): Rotation => ({ x, y, z, w });

export const toPose = (at: Vector, { x, y, z, w }: Rotation): Pose => ({
  position: [at.x, at.y, at.z],
  rotation: [x, y, z, w],
});

export const vectorAt = (numbers: ArrayLike<number>, at: number): Vector =>
  vector(numbers[at] as number, numbers[at + 1] as number, numbers[at + 2] as number);

/** `a + b * times`. */
export const plus = (a: Vector, b: Vector, times = 1): Vector => ({
  x: a.x + b.x * times,
  y: a.y + b.y * times,
  z: a.z + b.z * times,
});

export const minus = (a: Vector, b: Vector): Vector => plus(a, b, -1);

export const dot = (a: Vector, b: Vector): number => a.x * b.x + a.y * b.y + a.z * b.z;

export const length = (a: Vector): number => Math.sqrt(dot(a, a));

export const cross = (a: Vector, b: Vector): Vector => ({
  x: a.y * b.z - a.z * b.y,
  y: a.z * b.x - a.x * b.z,
  z: a.x * b.y - a.y * b.x,
});

export function rotate(a: Vector, rotation: Rotation): Vector {
  const across = cross(rotation, a);
  return plus(plus(a, across, 2 * rotation.w), cross(rotation, across), 2);
}

export const inverse = ({ x, y, z, w }: Rotation): Rotation => ({ x: -x, y: -y, z: -z, w });

/** The rotation `inner`, then `outer`. */
export function multiply(outer: Rotation, inner: Rotation): Rotation {
  const { x, y, z } = plus(plus(cross(outer, inner), inner, outer.w), outer, inner.w);
  return { x, y, z, w: outer.w * inner.w - dot(outer, inner) };
}

export const scale = (a: Vector, times: number): Vector => vector(a.x * times, a.y * times, a.z * times);

/** Undefined for a vector too short to have a direction. */
export function unit(a: Vector): Vector | undefined {
  const size = length(a);
  return size > 1e-9 ? scale(a, 1 / size) : undefined;
}

/** The part of a vector at right angles to a unit normal. */
export const flatten = (a: Vector, normal: Vector): Vector => plus(a, normal, -dot(a, normal));

/** Rapier's rotations are of unit length only to a float's precision, which shows at the far end of a large shape. */
export function unitRotation({ x, y, z, w }: Rotation): Rotation {
  const size = Math.sqrt(x * x + y * y + z * z + w * w);
  return { x: x / size, y: y / size, z: z / size, w: w / size };
}

export function rotationAt(numbers: ArrayLike<number>, at: number): Rotation {
  const { x, y, z } = vectorAt(numbers, at);
  return { x, y, z, w: numbers[at + 3] as number };
}

export const apply = ({ position, rotation }: Transform, point: Vector): Vector =>
  plus(position, rotate(point, rotation));

export const compose = (outer: Transform, inner: Transform): Transform => ({
  position: apply(outer, inner.position),
  rotation: unitRotation(multiply(outer.rotation, inner.rotation)),
});

export function invert(transform: Transform): Transform {
  const rotation = inverse(transform.rotation);
  return { position: scale(rotate(transform.position, rotation), -1), rotation };
}

const equalVectors = (a: Vector, b: Vector): boolean => a.x === b.x && a.y === b.y && a.z === b.z;
export const equalRotations = (a: Rotation, b: Rotation): boolean =>
  a.x === b.x && a.y === b.y && a.z === b.z && a.w === b.w;
export const equalTransforms = (a: Transform, b: Transform): boolean =>
  equalVectors(a.position, b.position) && equalRotations(a.rotation, b.rotation);
