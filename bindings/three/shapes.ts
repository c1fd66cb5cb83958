// Collider shapes as three.js geometry.
import {
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  CapsuleGeometry,
  ConeGeometry,
  CylinderGeometry,
  PlaneGeometry,
  Quaternion,
  SphereGeometry,
  Vector3,
} from 'three';
import { ConvexGeometry } from 'three/addons/geometries/ConvexGeometry.js';
import { digest } from '../../kernel/data/hasher.js';
import type { Vec3 } from '../../kernel/world/assets.js';
import type { ShapeAppearance, ShapeData } from '../../kernel/world/shapes.js';
import type { Rapier } from '../../kernel/world/world.js';
import { voxelGeometry } from './voxels.js';

/** Shapes with one key share a geometry, which `scale` fits to each. */
export interface ShapeModel {
  readonly key: string;
  readonly scale: Vec3;
  build(): BufferGeometry;
}

const toVector3 = ({ x, y, z }: Rapier.Vector) => new Vector3(x, y, z);

function toPoints(numbers: ArrayLike<number>): Vector3[] {
  return Array.from({ length: numbers.length / 3 }, (_, index) =>
    new Vector3().fromArray(numbers, index * 3),
  );
}

function withNormals(geometry: BufferGeometry): BufferGeometry {
  geometry.computeVertexNormals();
  return geometry;
}

/** Shapes that no scale makes from a unit shape, by type. */
const BUILDERS: Record<string, (shape: never) => BufferGeometry> = {
  Capsule: ({ radius, halfHeight }: Rapier.Capsule) => new CapsuleGeometry(radius, halfHeight * 2, 6, 16),
  ConvexPolyhedron: ({ vertices }: Rapier.ConvexPolyhedron) => new ConvexGeometry(toPoints(vertices)),
  HalfSpace: ({ normal }: Rapier.HalfSpace) => new PlaneGeometry(2000, 2000).lookAt(toVector3(normal)),
  Triangle: ({ a, b, c }: Rapier.Triangle) =>
    withNormals(new BufferGeometry().setFromPoints([a, b, c].map(toVector3))),
  TriMesh: ({ vertices, indices }: Rapier.TriMesh) =>
    withNormals(
      new BufferGeometry()
        .setAttribute('position', new BufferAttribute(vertices, 3))
        .setIndex(new BufferAttribute(Uint32Array.from(indices), 1)),
    ),
  HeightField({ nrows, ncols, heights, scale }: Rapier.Heightfield) {
    const geometry = new PlaneGeometry(scale.x, scale.z, ncols, nrows).rotateX(-Math.PI / 2);
    const positions = geometry.getAttribute('position');
    // Rapier stores heights column by column, with rows along z.
    for (let row = 0; row <= nrows; row++)
      for (let column = 0; column <= ncols; column++)
        positions.setY(row * (ncols + 1) + column, (heights[column * (nrows + 1) + row] as number) * scale.y);
    return withNormals(geometry);
  },
  Voxels({ data, voxelSize }: Rapier.Voxels) {
    const cells = toPoints(data);
    // Floats are points inside the cells, and integers are the cells' own coordinates.
    if (data instanceof Float32Array) for (const cell of cells) cell.divide(voxelSize).floor();
    return voxelGeometry(cells, voxelSize);
  },
};

/** Undefined for a shape with no surface, such as a segment. */
export function modelOf(shape: ShapeData): ShapeModel | undefined {
  const { radius = 0, halfHeight = 0, borderRadius: border = 0, halfExtents } = shape;
  const key = shape.type.replace('Round', '');
  const upright: Vec3 = [radius + border, halfHeight + border, radius + border];
  if (key === 'Ball')
    return { key, scale: [radius, radius, radius], build: () => new SphereGeometry(1, 24, 16) };
  if (key === 'Cylinder') return { key, scale: upright, build: () => new CylinderGeometry(1, 1, 2, 24) };
  if (key === 'Cone') return { key, scale: upright, build: () => new ConeGeometry(1, 2, 24) };
  if (halfExtents)
    return {
      key,
      scale: toVector3(halfExtents).addScalar(border).toArray(),
      build: () => new BoxGeometry(2, 2, 2),
    };
  const builder = BUILDERS[key];
  if (!builder) return undefined;
  const fields = Object.values(shape).map((field) =>
    ArrayBuffer.isView(field) ? field : JSON.stringify([field]),
  );
  return { key: digest(fields), scale: [1, 1, 1], build: () => builder(shape as never) };
}

/** A compound's parts, each placed on the entity. */
export function flatten(appearance: ShapeAppearance): ShapeAppearance[] {
  if (appearance.shape.type !== 'Compound') return [appearance];
  const { shapes, positions, rotations } = appearance.shape as unknown as Rapier.Compound;
  const turn = new Quaternion(...appearance.rotation);
  return shapes.flatMap((shape, index) =>
    flatten({
      shape: shape as unknown as ShapeData,
      sensor: appearance.sensor,
      position: toVector3(positions[index] as Rapier.Vector)
        .applyQuaternion(turn)
        .add(new Vector3(...appearance.position))
        .toArray(),
      rotation: new Quaternion()
        .copy(rotations[index] as Rapier.Rotation)
        .premultiply(turn)
        .toArray(),
    }),
  );
}
