// The closest points of a segment and a box, in closed form: a capsule against most of a level.
import type { Convex } from './convex.js';
import { type Closest, TOUCHING } from './gjk.js';
import { type Vector, vector } from './vector.js';

/** In the box's frame: the segment's start, its direction, and the box's half extents. */
const local = new Float64Array(9);

const beyond = (value: number, half: number) =>
  value > half ? value - half : value < -half ? value + half : 0;

/** How far the segment's point at `time` lies outside the box along one axis. */
const outside = (axis: number, time: number) =>
  beyond((local[axis] as number) + (local[3 + axis] as number) * time, local[6 + axis] as number);

/** Half the derivative of the squared distance. It rises with time, and is linear between the box's planes. */
const slopeAt = (time: number) =>
  outside(0, time) * (local[3] as number) +
  outside(1, time) * (local[4] as number) +
  outside(2, time) * (local[5] as number);

function closestTime(): number {
  let lowSlope = slopeAt(0);
  if (lowSlope >= 0) return 0;
  let highSlope = slopeAt(1);
  if (highSlope < 0) return 1;
  let low = 0;
  let high = 1;
  for (let plane = 0; plane < 6; plane++) {
    const axis = plane >> 1;
    const side = (local[6 + axis] as number) * (plane & 1 ? 1 : -1);
    const time = (side - (local[axis] as number)) / (local[3 + axis] as number);
    if (!(time > low && time < high)) continue;
    const slope = slopeAt(time);
    if (slope < 0) {
      low = time;
      lowSlope = slope;
    } else {
      high = time;
      highSlope = slope;
    }
  }
  return low + ((high - low) * lowSlope) / (lowSlope - highSlope);
}

/** Undefined when they overlap. `own` has one point or two, and is shifted by `at`. */
export function closestToBox(own: Convex, at: Vector, box: Convex): Closest | undefined {
  const start = own.points[0] as Vector;
  const end = own.points[own.points.length - 1] as Vector;
  const center = box.points[0] as Vector;
  const { normals, half } = box;
  for (let axis = 0; axis < 3; axis++) {
    const { x, y, z } = normals[axis] as Vector;
    local[axis] =
      (start.x + at.x - center.x) * x + (start.y + at.y - center.y) * y + (start.z + at.z - center.z) * z;
    local[3 + axis] = (end.x - start.x) * x + (end.y - start.y) * y + (end.z - start.z) * z;
  }
  local[6] = half.x;
  local[7] = half.y;
  local[8] = half.z;
  const time = closestTime();
  const a = outside(0, time);
  const b = outside(1, time);
  const c = outside(2, time);
  if (a * a + b * b + c * c < TOUCHING * TOUCHING) return undefined;
  const u = normals[0] as Vector;
  const v = normals[1] as Vector;
  const w = normals[2] as Vector;
  const offset = vector(
    u.x * a + v.x * b + w.x * c,
    u.y * a + v.y * b + w.y * c,
    u.z * a + v.z * b + w.z * c,
  );
  const point = vector(
    start.x + at.x + (end.x - start.x) * time - offset.x,
    start.y + at.y + (end.y - start.y) * time - offset.y,
    start.z + at.z + (end.z - start.z) * time - offset.z,
  );
  return { point, offset };
}
