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
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { digest } from '../../kernel/data/hasher.js';
import type { Vec3 } from '../../kernel/world/assets.js';
import type { ShapeAppearance, ShapeData } from '../../kernel/world/shapes.js';
import type { Rapier } from '../../kernel/world/world.js';

/** Shapes with one key share a geometry, which `scale` fits to each. */
export interface ShapeModel {
  readonly key: string;
  readonly scale: Vec3;
  build(): BufferGeometry;
}

const toVector3 = ({ x, y, z }: Rapier.Vector) => new Vector3(x, y, z);

function triangles(vertices: Float32Array, indices: ArrayLike<number>): BufferGeometry {
  const geometry = new BufferGeometry()
    .setAttribute('position', new BufferAttribute(vertices, 3))
    .setIndex(new BufferAttribute(Uint32Array.from(indices), 1));
  geometry.computeVertexNormals();
  return geometry;
}

function heightfield(shape: ShapeData): BufferGeometry {
  const { nrows, ncols, heights, scale } = shape as unknown as Rapier.Heightfield;
  const geometry = new PlaneGeometry(scale.x, scale.z, ncols, nrows).rotateX(-Math.PI / 2);
  const positions = geometry.getAttribute('position');
  // Rapier stores heights column by column, with rows along z.
  for (let row = 0; row <= nrows; row++)
    for (let column = 0; column <= ncols; column++)
      positions.setY(row * (ncols + 1) + column, (heights[column * (nrows + 1) + row] as number) * scale.y);
  geometry.computeVertexNormals();
  return geometry;
}

function voxels(shape: ShapeData): BufferGeometry {
  const { data, voxelSize } = shape as unknown as Rapier.Voxels;
  const size = toVector3(voxelSize);
  const cells = Array.from({ length: data.length / 3 }, (_, index) => {
    const cell = new Vector3().fromArray(data, index * 3);
    if (data instanceof Float32Array) cell.divide(size).floor();
    return new BoxGeometry().translate(cell.x + 0.5, cell.y + 0.5, cell.z + 0.5);
  });
  return mergeGeometries(cells).scale(size.x, size.y, size.z);
}

/** Undefined for a shape with no surface, such as a segment. */
export function modelOf(shape: ShapeData): ShapeModel | undefined {
  const {
    type,
    radius = 0,
    halfHeight = 0,
    borderRadius: border = 0,
    halfExtents,
    vertices = new Float32Array(),
    indices,
  } = shape;
  const own = (parts: (string | ArrayBufferView)[], build: () => BufferGeometry): ShapeModel => ({
    key: type + digest(parts),
    scale: [1, 1, 1],
    build,
  });
  const upright: Vec3 = [radius + border, halfHeight + border, radius + border];
  switch (type.replace('Round', '')) {
    case 'Ball':
      return { key: type, scale: [radius, radius, radius], build: () => new SphereGeometry(1, 24, 16) };
    case 'Cuboid':
      return {
        key: 'Cuboid',
        scale: toVector3(halfExtents as Rapier.Vector)
          .addScalar(border)
          .toArray(),
        build: () => new BoxGeometry(2, 2, 2),
      };
    case 'Cylinder':
      return { key: 'Cylinder', scale: upright, build: () => new CylinderGeometry(1, 1, 2, 24) };
    case 'Cone':
      return { key: 'Cone', scale: upright, build: () => new ConeGeometry(1, 2, 24) };
    case 'Capsule':
      return own([`${radius} ${halfHeight}`], () => new CapsuleGeometry(radius, halfHeight * 2, 6, 16));
    case 'TriMesh':
      return own([vertices, indices as Uint32Array], () => triangles(vertices, indices as Uint32Array));
    case 'ConvexPolyhedron':
      return own(
        [vertices],
        () =>
          new ConvexGeometry(
            Array.from({ length: vertices.length / 3 }, (_, index) =>
              new Vector3().fromArray(vertices, index * 3),
            ),
          ),
      );
    case 'HeightField':
      return own([shape.heights as Float32Array, JSON.stringify([shape.nrows, shape.scale])], () =>
        heightfield(shape),
      );
    case 'Voxels':
      return own([shape.data as Int32Array, JSON.stringify(shape.voxelSize)], () => voxels(shape));
    case 'Triangle': {
      const corners = Float32Array.from(
        [shape.a, shape.b, shape.c].flatMap((corner) => toVector3(corner as Rapier.Vector).toArray()),
      );
      return own([corners], () => triangles(corners, [0, 1, 2]));
    }
    case 'HalfSpace':
      return own([JSON.stringify(shape.normal)], () =>
        new PlaneGeometry(2000, 2000).lookAt(toVector3(shape.normal as Rapier.Vector)),
      );
    default:
      return undefined;
  }
}

/** A compound's parts, each placed on the entity. */
export function flatten(appearance: ShapeAppearance): ShapeAppearance[] {
  if (appearance.shape.type !== 'Compound') return [appearance];
  const { shapes, positions, rotations } = appearance.shape as unknown as {
    shapes: ShapeData[];
    positions: Rapier.Vector[];
    rotations: Rapier.Rotation[];
  };
  const turn = new Quaternion(...appearance.rotation);
  return shapes.flatMap((shape, index) => {
    const { x, y, z, w } = rotations[index] as Rapier.Rotation;
    const position = toVector3(positions[index] as Rapier.Vector)
      .applyQuaternion(turn)
      .add(new Vector3(...appearance.position));
    return flatten({
      shape,
      sensor: appearance.sensor,
      position: position.toArray(),
      rotation: new Quaternion(x, y, z, w).premultiply(turn).toArray(),
    });
  });
}
