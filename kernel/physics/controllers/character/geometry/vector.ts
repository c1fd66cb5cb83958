// Immutable vectors in doubles. Sums, products and square roots give the same bits on every engine.

export interface Vector {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

export interface Rotation extends Vector {
  readonly w: number;
}

export interface Transform {
  readonly position: Vector;
  readonly rotation: Rotation;
}

export const vector = (x: number, y: number, z: number): Vector => ({ x, y, z });

export const ZERO = vector(0, 0, 0);
export const AXES = [vector(1, 0, 0), vector(0, 1, 0), vector(0, 0, 1)] as const;

export const vectorAt = (numbers: ArrayLike<number>, at: number): Vector =>
  vector(numbers[at] as number, numbers[at + 1] as number, numbers[at + 2] as number);

export const plus = (a: Vector, b: Vector, times = 1): Vector =>
  vector(a.x + b.x * times, a.y + b.y * times, a.z + b.z * times);
export const minus = (a: Vector, b: Vector): Vector => vector(a.x - b.x, a.y - b.y, a.z - b.z);
export const scale = (a: Vector, times: number): Vector => vector(a.x * times, a.y * times, a.z * times);
export const dot = (a: Vector, b: Vector): number => a.x * b.x + a.y * b.y + a.z * b.z;
export const cross = (a: Vector, b: Vector): Vector =>
  vector(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
export const length = (a: Vector): number => Math.sqrt(dot(a, a));

/** Undefined for a vector too short to have a direction. */
export function unit(a: Vector): Vector | undefined {
  const size = length(a);
  return size > 1e-9 ? scale(a, 1 / size) : undefined;
}

/** The part of a vector at right angles to a unit normal. */
export const flatten = (a: Vector, normal: Vector): Vector => plus(a, normal, -dot(a, normal));

export function rotate(a: Vector, rotation: Rotation): Vector {
  const { x, y, z, w } = rotation;
  const crossX = 2 * (y * a.z - z * a.y);
  const crossY = 2 * (z * a.x - x * a.z);
  const crossZ = 2 * (x * a.y - y * a.x);
  return vector(
    a.x + w * crossX + y * crossZ - z * crossY,
    a.y + w * crossY + z * crossX - x * crossZ,
    a.z + w * crossZ + x * crossY - y * crossX,
  );
}

/** Rapier's rotations are of unit length only to a float's precision, which shows at the far end of a large shape. */
export function unitRotation(x: number, y: number, z: number, w: number): Rotation {
  const size = Math.sqrt(x * x + y * y + z * z + w * w);
  return { x: x / size, y: y / size, z: z / size, w: w / size };
}

/** Rotates by `b`, then by `a`. */
export const multiply = (a: Rotation, b: Rotation): Rotation =>
  unitRotation(
    a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
    a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
    a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
    a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
  );

export const apply = ({ position, rotation }: Transform, point: Vector): Vector =>
  plus(position, rotate(point, rotation));

export const compose = (outer: Transform, inner: Transform): Transform => ({
  position: apply(outer, inner.position),
  rotation: multiply(outer.rotation, inner.rotation),
});

export function invert({ position, rotation: { x, y, z, w } }: Transform): Transform {
  const rotation = { x: -x, y: -y, z: -z, w };
  return { position: scale(rotate(position, rotation), -1), rotation };
}

export const equalVectors = (a: Vector, b: Vector): boolean => a.x === b.x && a.y === b.y && a.z === b.z;
export const equalRotations = (a: Rotation, b: Rotation): boolean =>
  a.x === b.x && a.y === b.y && a.z === b.z && a.w === b.w;
export const equalTransforms = (a: Transform, b: Transform): boolean =>
  equalVectors(a.position, b.position) && equalRotations(a.rotation, b.rotation);
