// The closest points of two convex cores, by the Gilbert-Johnson-Keerthi algorithm.
import { type Convex, supportPoint } from './convex.js';
import { type Vector, vector } from './vector.js';

/** A point on the obstacle's core, and the way from there to the other core. */
export interface Closest {
  readonly point: Vector;
  readonly offset: Vector;
}

/** Cores closer than this overlap. */
export const TOUCHING = 1e-7;
/** How well the distance to a curved core is known, in metres. */
const PRECISION = 1e-8;
const MAX_ITERATIONS = 48;

/** A corner of the simplex: a difference of two support points, and the obstacle's one. */
class Corner {
  x = 0.5;
  y = 0.5;
  z = 0.5;
  pointX = 0.5;
  pointY = 0.5;
  pointZ = 0.5;
  weight = 0.5;
}

const corners = [new Corner(), new Corner(), new Corner(), new Corner()] as const;
/** The simplex's point nearest the origin. Its weight is its squared distance. */
const nearest = new Corner();

/** Takes a weighted sum of corners as the nearest point, if it is nearer. Corners with no weight leave the simplex. */
function consider(a: Corner, b: Corner, c: Corner, weightB: number, weightC: number): void {
  const x = a.x + (b.x - a.x) * weightB + (c.x - a.x) * weightC;
  const y = a.y + (b.y - a.y) * weightB + (c.y - a.y) * weightC;
  const z = a.z + (b.z - a.z) * weightB + (c.z - a.z) * weightC;
  const squared = x * x + y * y + z * z;
  if (!(squared < nearest.weight)) return;
  nearest.x = x;
  nearest.y = y;
  nearest.z = z;
  nearest.weight = squared;
  nearest.pointX = a.pointX + (b.pointX - a.pointX) * weightB + (c.pointX - a.pointX) * weightC;
  nearest.pointY = a.pointY + (b.pointY - a.pointY) * weightB + (c.pointY - a.pointY) * weightC;
  nearest.pointZ = a.pointZ + (b.pointZ - a.pointZ) * weightB + (c.pointZ - a.pointZ) * weightC;
  for (const corner of corners) corner.weight = 0;
  c.weight = weightC;
  b.weight = weightB;
  a.weight = 1;
}

function considerEdge(a: Corner, b: Corner): void {
  const x = b.x - a.x;
  const y = b.y - a.y;
  const z = b.z - a.z;
  const along = -(a.x * x + a.y * y + a.z * z) / (x * x + y * y + z * z);
  if (along > 0 && along < 1) consider(a, b, a, along, 0);
}

function considerFace(a: Corner, b: Corner, c: Corner): void {
  const x = (b.y - a.y) * (c.z - a.z) - (b.z - a.z) * (c.y - a.y);
  const y = (b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z);
  const z = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
  const area = x * x + y * y + z * z;
  const weightB = volume(x, y, z, c, a) / area;
  const weightC = volume(x, y, z, a, b) / area;
  if (weightB > 0 && weightC > 0 && weightB + weightC < 1) consider(a, b, c, weightB, weightC);
}

const volume = (x: number, y: number, z: number, b: Corner, c: Corner) =>
  x * (b.y * c.z - b.z * c.y) + y * (b.z * c.x - b.x * c.z) + z * (b.x * c.y - b.y * c.x);

function enclosesOrigin(): boolean {
  const [a, b, c, d] = corners;
  const first = volume(b.x, b.y, b.z, c, d);
  const second = -volume(a.x, a.y, a.z, c, d);
  const third = volume(a.x, a.y, a.z, b, d);
  const fourth = -volume(a.x, a.y, a.z, b, c);
  return Math.min(first, second, third, fourth) > 0 || Math.max(first, second, third, fourth) < 0;
}

const simplex: Corner[] = [];

/** Undefined when the cores overlap. `own` is shifted by `at`. */
export function closestByGjk(own: Convex, at: Vector, other: Convex): Closest | undefined {
  const from = own.points[0] as Vector;
  const to = other.points[0] as Vector;
  nearest.x = from.x + at.x - to.x;
  nearest.y = from.y + at.y - to.y;
  nearest.z = from.z + at.z - to.z;
  nearest.weight = Infinity;
  for (const corner of corners) corner.weight = 0;
  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    let size = 0;
    let added = corners[0];
    for (const corner of corners) {
      if (corner.weight > 0) simplex[size++] = corner;
      else added = corner;
    }
    const { x, y, z, weight: before } = nearest;
    other.support(x, y, z);
    added.pointX = supportPoint[0] as number;
    added.pointY = supportPoint[1] as number;
    added.pointZ = supportPoint[2] as number;
    own.support(-x, -y, -z);
    added.x = (supportPoint[0] as number) + at.x - added.pointX;
    added.y = (supportPoint[1] as number) + at.y - added.pointY;
    added.z = (supportPoint[2] as number) + at.z - added.pointZ;
    const separation = added.x * x + added.y * y + added.z * z;
    if (size > 0 && before - separation <= PRECISION * Math.sqrt(before)) break;
    if (size === 3 && separation <= 0 && enclosesOrigin()) return undefined;

    // A nearer point must involve the new corner.
    consider(added, added, added, 0, 0);
    for (let first = 0; first < size; first++) {
      considerEdge(added, simplex[first] as Corner);
      for (let second = 0; second < first; second++)
        considerFace(added, simplex[first] as Corner, simplex[second] as Corner);
    }
    if (nearest.weight < TOUCHING * TOUCHING) return undefined;
    if (nearest.weight === before) {
      // Rounding allows no better. With no plane between the cores, the origin lies on an inner face.
      if (separation <= 0 && before < 1e-8) return undefined;
      break;
    }
  }
  return {
    point: vector(nearest.pointX, nearest.pointY, nearest.pointZ),
    offset: vector(nearest.x, nearest.y, nearest.z),
  };
}
