// Not three.js's maths: a game's colliders must not depend on which release of it is installed.
import type { mat4, Node, vec3, vec4 } from '@gltf-transform/core';

export const identity = (): mat4 => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

export function transformPoint(m: mat4, [x, y, z]: vec3, w = 1): vec3 {
  return [
    m[0] * x + m[4] * y + m[8] * z + m[12] * w,
    m[1] * x + m[5] * y + m[9] * z + m[13] * w,
    m[2] * x + m[6] * y + m[10] * z + m[14] * w,
  ];
}

/** Of two affine matrices. */
export function multiply(a: mat4, b: mat4): mat4 {
  return [
    ...transformPoint(a, [b[0], b[1], b[2]], 0),
    0,
    ...transformPoint(a, [b[4], b[5], b[6]], 0),
    0,
    ...transformPoint(a, [b[8], b[9], b[10]], 0),
    0,
    ...transformPoint(a, [b[12], b[13], b[14]]),
    1,
  ];
}

export function isMirrored(m: mat4): boolean {
  const determinant =
    m[0] * (m[5] * m[10] - m[6] * m[9]) -
    m[4] * (m[1] * m[10] - m[2] * m[9]) +
    m[8] * (m[1] * m[6] - m[2] * m[5]);
  return determinant < 0;
}

function multiplyRotations([ax, ay, az, aw]: vec4, [bx, by, bz, bw]: vec4): vec4 {
  return [
    ax * bw + aw * bx + ay * bz - az * by,
    ay * bw + aw * by + az * bx - ax * bz,
    az * bw + aw * bz + ax * by - ay * bx,
    aw * bw - ax * bx - ay * by - az * bz,
  ];
}

/** A quaternion this close to length 1 is as near as 32 bits allow. */
const UNIT_TOLERANCE = 2e-7;

/** Always of length 1. */
export function worldRotation(node: Node): vec4 {
  const lineage: Node[] = [];
  for (let each: Node | null = node; each; each = each.getParentNode()) lineage.unshift(each);
  // A zero scale leaves no rotation to read from the world matrix.
  const rotation = lineage.some((each) => each.getScale().includes(0))
    ? lineage.map((each) => each.getRotation()).reduce(multiplyRotations)
    : node.getWorldRotation();
  // An uneven scale above a rotation shears the matrix, whose quaternion is then too long or too short.
  const [x, y, z, w] = rotation;
  const length = Math.sqrt(x * x + y * y + z * z + w * w);
  if (Math.abs(length - 1) < UNIT_TOLERANCE) return rotation;
  return length > 0 ? [x / length, y / length, z / length, w / length] : [0, 0, 0, 1];
}
