import type { Tree } from '../../data/data.js';
import { show } from '../../data/errors.js';
import type { ShapeAppearance, ShapeData } from '../../world/shapes.js';
import type { Rapier } from '../../world/world.js';
import { toPose } from '../geometry/vector.js';
import type { RapierNamespace } from './internals.js';

export const FOREIGN = "must come from world.rapier, this simulation's own Rapier, and not from an import";

function checkMesh(name: string, { vertices, indices }: Rapier.TriMesh, corners: number): void {
  if (!vertices?.length || vertices.length % 3 !== 0)
    throw new Error(`${name} needs 3 numbers per vertex, got ${vertices?.length} numbers`);
  if (!indices?.length && name !== 'trimesh') return;
  if (!indices?.length || indices.length % corners !== 0)
    throw new Error(`${name} needs ${corners} indices per face, got ${indices?.length} indices`);
  const count = vertices.length / 3;
  const at = indices.findIndex((index) => !(index >= 0 && index < count));
  if (at >= 0) throw new Error(`${name} has ${count} vertices, but indices[${at}] is ${indices[at]}`);
  if (name.includes('convex') && vertices.every((value, index) => value === vertices[index % 3]))
    throw new Error(`${name} needs a volume, but its vertices are all one point`);
}

function checkPart(rapier: RapierNamespace, part: Rapier.Shape): void {
  checkShape(rapier, part);
  const type = rapier.ShapeType[part.type];
  if (['Compound', 'TriMesh', 'Polyline', 'HeightField', 'Voxels', 'HalfSpace'].includes(type))
    throw new Error(`a compound cannot hold a ${type}; give it a collider of its own on the same body`);
}

/** Refuses the shapes on which Rapier would panic. */
export function checkShape(rapier: RapierNamespace, shape: unknown): void {
  if (!(shape instanceof rapier.Shape)) throw new Error(`a shape ${FOREIGN}`);
  if (shape instanceof rapier.Heightfield) {
    const { nrows, ncols, heights } = shape;
    if (![nrows, ncols].every((cells) => Number.isInteger(cells) && cells > 0))
      throw new Error(`heightfield needs at least 1 x 1 cells, got ${show(nrows)} x ${show(ncols)}`);
    const needed = (nrows + 1) * (ncols + 1);
    if (heights?.length !== needed)
      throw new Error(
        `heightfield of ${nrows} x ${ncols} cells needs ${needed} heights, got ${heights?.length}`,
      );
  } else if (shape instanceof rapier.Compound) for (const part of shape.shapes) checkPart(rapier, part);
  else if ('vertices' in shape)
    checkMesh(
      rapier.ShapeType[shape.type].toLowerCase(),
      shape as Rapier.TriMesh,
      shape instanceof rapier.Polyline ? 2 : 3,
    );
  const { halfExtents, radius, halfHeight, borderRadius } = shape as Pick<
    ShapeData,
    'halfExtents' | 'radius' | 'halfHeight' | 'borderRadius'
  >;
  const sizes: unknown[] = halfExtents ? [halfExtents.x, halfExtents.y, halfExtents.z] : [];
  if ('radius' in shape) sizes.push(radius);
  if ('halfHeight' in shape) sizes.push(halfHeight);
  if ('borderRadius' in shape) sizes.push(borderRadius);
  if (!sizes.every((size) => typeof size === 'number' && size >= 0))
    throw new Error(
      `the sizes of a ${rapier.ShapeType[shape.type].toLowerCase()} must be numbers of at least 0, got ${sizes.map(show).join(', ')}`,
    );
}

/** Surfaces have no inside, so as dynamic bodies they fall through heightfields and each other. */
export function isHollow(rapier: RapierNamespace, type: Rapier.ShapeType): boolean {
  return type === rapier.ShapeType.TriMesh || type === rapier.ShapeType.HeightField;
}

/** Whether a shape is worth pages of its own, outside every snapshot. */
export function isLarge(shape: Rapier.Shape): boolean {
  const { indices, heights } = shape as Partial<Rapier.TriMesh & { heights: Float32Array }>;
  return ((heights ?? indices)?.length ?? 0) >= 300;
}

function copyField(rapier: RapierNamespace, value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (ArrayBuffer.isView(value)) return (value as Float32Array).slice();
  if (Array.isArray(value)) return value.map((item) => copyField(rapier, item));
  const copy: Tree = { ...value };
  for (const key in copy) copy[key] = copyField(rapier, copy[key]);
  if (value instanceof rapier.Shape) copy.type = rapier.ShapeType[value.type];
  return copy;
}

export function appearanceOf(
  rapier: RapierNamespace,
  shape: Rapier.Shape,
  at: Rapier.Vector,
  turn: Rapier.Rotation,
  sensor: boolean,
): ShapeAppearance {
  const { position, rotation } = toPose(at, turn);
  return { shape: copyField(rapier, shape) as ShapeData, position, rotation, sensor };
}
