import type { Rapier } from '../../world/world.js';

type Vector = Rapier.Vector;
type Rotation = Rapier.Rotation;

export const ZERO: Vector = Object.freeze({ x: 0, y: 0, z: 0 });
export const AXES = ['x', 'y', 'z'] as const;

/** `a + b * times`. */
export const plus = (a: Vector, b: Vector, times = 1): Vector => ({
  x: a.x + b.x * times,
  y: a.y + b.y * times,
  z: a.z + b.z * times,
});

export const minus = (a: Vector, b: Vector): Vector => plus(a, b, -1);

export const dot = (a: Vector, b: Vector): number => a.x * b.x + a.y * b.y + a.z * b.z;

export const lengthOf = (vector: Vector): number => Math.sqrt(dot(vector, vector));

export const cross = (a: Vector, b: Vector): Vector => ({
  x: a.y * b.z - a.z * b.y,
  y: a.z * b.x - a.x * b.z,
  z: a.x * b.y - a.y * b.x,
});

export function rotate(vector: Vector, rotation: Rotation): Vector {
  const across = cross(rotation, vector);
  return plus(plus(vector, across, 2 * rotation.w), cross(rotation, across), 2);
}

export const inverse = ({ x, y, z, w }: Rotation): Rotation => ({ x: -x, y: -y, z: -z, w });

/** The rotation `inner`, then `outer`. */
export function compose(outer: Rotation, inner: Rotation): Rotation {
  const { x, y, z } = plus(plus(cross(outer, inner), inner, outer.w), outer, inner.w);
  return { x, y, z, w: outer.w * inner.w - dot(outer, inner) };
}
