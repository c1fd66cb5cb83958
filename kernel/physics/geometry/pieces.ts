// Each of Rapier's shapes as convex pieces.
import type * as Rapier from '#generated/rapier/exports.js';

import { Bounds, EVERYWHERE } from './bounds.js';
import { Convex } from './convex.js';
import { Bvh } from './tree.js';
import {
  AXES,
  cross,
  minus,
  scale,
  unit,
  unitRotation,
  type Vector,
  vector,
  vectorAt,
  ZERO,
} from './vector.js';

/** A shape in its own frame. */
export interface Pieces {
  readonly bounds: Bounds;
  /** The shape itself, if it is convex. */
  readonly whole?: Convex;
  /** The numbers of at least those pieces that meet the bounds. */
  search(bounds: Bounds): number[];
  piece(id: number): Convex;
}

export const allOf = (pieces: Pieces): Convex[] => pieces.search(EVERYWHERE).map((id) => pieces.piece(id));

function normalOf([a, b, c]: readonly Vector[]): Vector[] {
  const normal = a && b && c && unit(cross(minus(b, a), minus(c, a)));
  return normal ? [normal] : [];
}

/** A point, a segment or a triangle. */
const simplex = (points: Vector[], radius = 0) => new Convex('hull', radius, points, normalOf(points));

const cornersOf = (vertices: Float32Array, indices: Uint32Array, face: number, corners: number) =>
  Array.from({ length: corners }, (_, corner) =>
    vectorAt(vertices, (indices[face * corners + corner] as number) * 3),
  );

function polyhedron({ vertices, indices }: Rapier.ConvexPolyhedron, radius: number): Convex {
  const points = Array.from({ length: vertices.length / 3 }, (_, index) => vectorAt(vertices, index * 3));
  const normals = indices
    ? Array.from({ length: indices.length / 3 }, (_, face) => normalOf(cornersOf(vertices, indices, face, 3)))
    : [];
  return new Convex('hull', radius, points, normals.flat());
}

function inTree(tree: Bvh, piece: (id: number) => Convex): Pieces {
  return { bounds: tree.bounds, search: (bounds) => tree.search(bounds), piece };
}

function mesh({ vertices, indices }: Rapier.TriMesh | Rapier.Polyline, corners: number): Pieces {
  const boxes = new Float64Array((indices.length / corners) * 6);
  for (let face = 0; face < indices.length / corners; face++)
    for (let axis = 0; axis < 3; axis++) {
      let min = Infinity;
      let max = -Infinity;
      for (let corner = 0; corner < corners; corner++) {
        const value = vertices[(indices[face * corners + corner] as number) * 3 + axis] as number;
        min = Math.min(min, value);
        max = Math.max(max, value);
      }
      boxes[face * 6 + axis] = min;
      boxes[face * 6 + axis + 3] = max;
    }
  return inTree(new Bvh(boxes), (face) => simplex(cornersOf(vertices, indices, face, corners)));
}

/** Rapier stores heights column by column, with rows along z, and cuts each cell from its +x to its +z corner. */
function heightfield({ nrows, ncols, heights, scale: size }: Rapier.Heightfield): Pieces {
  const cornerAt = (row: number, column: number) =>
    vector(
      (column / ncols - 0.5) * size.x,
      (heights[column * (nrows + 1) + row] as number) * size.y,
      (row / nrows - 0.5) * size.z,
    );
  const cellsIn = (from: number, to: number, width: number, count: number): [number, number] => {
    const a = Math.floor((from / width + 0.5) * count);
    const b = Math.floor((to / width + 0.5) * count);
    return [Math.max(0, Math.min(a, b)), Math.min(count - 1, Math.max(a, b))];
  };
  const tallest = heights.reduce((most, height) => Math.max(most, Math.abs(height)), 0);
  return {
    bounds: Bounds.around(
      ZERO,
      vector(Math.abs(size.x) / 2, Math.abs(tallest * size.y), Math.abs(size.z) / 2),
    ),
    search({ minX, maxX, minZ, maxZ }) {
      const [firstRow, lastRow] = cellsIn(minZ, maxZ, size.z, nrows);
      const [firstColumn, lastColumn] = cellsIn(minX, maxX, size.x, ncols);
      const found: number[] = [];
      for (let column = firstColumn; column <= lastColumn; column++)
        for (let row = firstRow; row <= lastRow; row++)
          found.push((column * nrows + row) * 2, (column * nrows + row) * 2 + 1);
      return found;
    },
    piece(id) {
      const row = (id >>> 1) % nrows;
      const column = Math.floor((id >>> 1) / nrows);
      const far = id & 1;
      return simplex([
        cornerAt(row + far, column + far),
        cornerAt(row + 1, column),
        cornerAt(row, column + 1),
      ]);
    },
  };
}

/** Read back from Rapier, the data holds each voxel's place in the grid. */
function voxels({ data, voxelSize: size }: Rapier.Voxels): Pieces {
  const half = scale(size, 0.5);
  const centerOf = (id: number) => {
    const { x, y, z } = vectorAt(data, id * 3);
    return vector((x + 0.5) * size.x, (y + 0.5) * size.y, (z + 0.5) * size.z);
  };
  return inTree(
    Bvh.of(Array.from({ length: data.length / 3 }, (_, id) => Bounds.around(centerOf(id), half))),
    (id) => Convex.centered('box', half, 0, centerOf(id)),
  );
}

function compound(rapier: typeof Rapier, { shapes, positions, rotations }: Rapier.Compound): Pieces {
  const parts = shapes.flatMap((shape, index) => {
    const transform = {
      position: positions[index] as Vector,
      rotation: unitRotation(rotations[index] as Rapier.Rotation),
    };
    return allOf(piecesOf(rapier, shape)).map((piece) => piece.transformed(transform));
  });
  return inTree(Bvh.of(parts.map(({ bounds }) => bounds)), (id) => parts[id] as Convex);
}

type ConvexFields = Pick<Rapier.RoundTriangle, 'a' | 'b' | 'c' | 'borderRadius'> &
  Pick<Rapier.Capsule, 'radius' | 'halfHeight'> & { halfExtents: Vector; normal: Vector };

function convexOf({ ShapeType }: typeof Rapier, shape: Rapier.Shape): Convex {
  const {
    radius,
    halfHeight,
    halfExtents,
    normal,
    a,
    b,
    c,
    borderRadius = 0,
  } = shape as ConvexFields & Rapier.Shape;
  switch (shape.type) {
    case ShapeType.Ball:
      return simplex([ZERO], radius);
    // The top comes first, so that a wall is met there, where it is plainly no step.
    case ShapeType.Capsule:
      return simplex([vector(0, halfHeight, 0), vector(0, -halfHeight, 0)], radius);
    case ShapeType.Segment:
      return simplex([a, b]);
    case ShapeType.Triangle:
    case ShapeType.RoundTriangle:
      return simplex([a, b, c], borderRadius);
    case ShapeType.Cuboid:
    case ShapeType.RoundCuboid:
      return Convex.centered('box', halfExtents, borderRadius);
    case ShapeType.Cylinder:
    case ShapeType.RoundCylinder:
      return Convex.centered('cylinder', vector(radius, halfHeight, radius), borderRadius);
    case ShapeType.Cone:
    case ShapeType.RoundCone:
      return Convex.centered('cone', vector(radius, halfHeight, radius), borderRadius);
    case ShapeType.HalfSpace:
      return new Convex('half-space', 0, [ZERO], [unit(normal) ?? AXES[1]]);
    default:
      return polyhedron(shape as Rapier.ConvexPolyhedron, borderRadius);
  }
}

/** The shape must be one that Rapier has built and given back, or a plain copy of one, with a hull's faces and a polyline's indices. */
export function piecesOf(rapier: typeof Rapier, shape: Rapier.Shape): Pieces {
  const { ShapeType } = rapier;
  if (shape.type === ShapeType.TriMesh) return mesh(shape as Rapier.TriMesh, 3);
  if (shape.type === ShapeType.Polyline) return mesh(shape as Rapier.Polyline, 2);
  if (shape.type === ShapeType.HeightField) return heightfield(shape as Rapier.Heightfield);
  if (shape.type === ShapeType.Voxels) return voxels(shape as Rapier.Voxels);
  if (shape.type === ShapeType.Compound) return compound(rapier, shape as Rapier.Compound);
  const whole = convexOf(rapier, shape);
  return { bounds: whole.bounds, whole, search: () => [0], piece: () => whole };
}
