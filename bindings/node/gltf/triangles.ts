// A node's triangles where three.js draws them: morphed, then skinned or instanced, in world space.

import {
  type Accessor,
  MathUtils,
  type mat4,
  type Node,
  Primitive,
  type Skin,
  type vec3,
  type vec4,
} from '@gltf-transform/core';
import type { InstancedMesh } from '@gltf-transform/extensions';
import { bytesOf, concatBytes } from '../../../kernel/data/bytes.js';
import type { GltfNode } from '../../../kernel/world/assets.js';
import { identity, isMirrored, multiply, transformPoint } from './transforms.js';

const { TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN } = Primitive.Mode;

function hasFaces(primitive: Primitive): boolean {
  return [TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN].includes(primitive.getMode());
}

/** Points and lines have nothing to collide with. */
export function surfacesOf(node: Node): Primitive[] {
  const primitives = node.getMesh()?.listPrimitives() ?? [];
  return primitives.filter((primitive) => hasFaces(primitive) && primitive.getAttribute('POSITION'));
}

/** three.js draws a mesh that has points or lines once, whatever instances it lists. */
function instancingOf(node: Node): InstancedMesh | undefined {
  const instancing = node.getExtension<InstancedMesh>('EXT_mesh_gpu_instancing');
  const drawn = instancing?.listAttributes().length && node.getMesh()?.listPrimitives().every(hasFaces);
  return drawn ? instancing : undefined;
}

/** How many times a node's mesh is drawn. */
export function instanceCount(node: Node): number {
  return instancingOf(node)?.listAttributes()[0]?.getCount() ?? 1;
}

function instanceMatrix(instancing: InstancedMesh, index: number): mat4 {
  const read = <Value extends number[]>(name: string, absent: Value) =>
    instancing.getAttribute(name)?.getElement(index, absent) ?? absent;
  return MathUtils.compose(
    read<vec3>('TRANSLATION', [0, 0, 0]),
    read<vec4>('ROTATION', [0, 0, 0, 1]),
    read<vec3>('SCALE', [1, 1, 1]),
    identity(),
  );
}

/** With the default morph weights applied. A node's weights replace its mesh's. */
function morphedPoints(node: Node, primitive: Primitive): vec3[] {
  const positions = primitive.getAttribute('POSITION') as Accessor;
  const points = Array.from({ length: positions.getCount() }, (_, index) =>
    positions.getElement<vec3>(index, [0, 0, 0]),
  );
  for (const [index, target] of primitive.listTargets().entries()) {
    const weight = node.getWeights()[index] ?? node.getMesh()?.getWeights()[index];
    const offsets = target.getAttribute('POSITION');
    if (!weight || !offsets) continue;
    for (const [vertex, point] of points.entries())
      addScaled(point, offsets.getElement<vec3>(vertex, [0, 0, 0]), weight);
  }
  return points;
}

function addScaled(sum: vec3, [x, y, z]: vec3, weight: number): void {
  sum[0] += x * weight;
  sum[1] += y * weight;
  sum[2] += z * weight;
}

/** Three indices of `points` for each triangle, anticlockwise. */
function cornersOf(primitive: Primitive, points: readonly vec3[]): Uint32Array {
  const listed = primitive.getIndices()?.getArray();
  const order = listed ? new Uint32Array(listed) : new Uint32Array(points.length).map((_, index) => index);
  const stray = order.find((index) => index >= points.length);
  if (stray !== undefined) throw new Error(`it uses vertex ${stray} of ${points.length}`);
  const mode = primitive.getMode();
  if (mode === TRIANGLES) return order.subarray(0, order.length - (order.length % 3));

  const corners: number[] = [];
  for (let at = 2; at < order.length; at++) {
    const triangle = (mode === TRIANGLE_FAN ? [0, at - 1, at] : [at - 2, at - 1, at]).map(
      (place) => order[place] as number,
    );
    if (mode === TRIANGLE_STRIP && at % 2 === 1) triangle.reverse();
    // Strips are joined by triangles with a repeated corner, which would be invisible wires across the gaps.
    if (new Set(triangle.map((index) => String(points[index]))).size === 3) corners.push(...triangle);
  }
  return new Uint32Array(corners);
}

/** One drawn copy of a primitive. */
interface PlacedCopy {
  readonly points: readonly vec3[];
  /** A mirror turns faces inside out. */
  readonly mirrored: boolean;
}

/** The joints alone place a skinned mesh. Its node's own transform does not count. */
function skinned(points: readonly vec3[], skin: Skin, joints: Accessor, weights: Accessor): PlacedCopy {
  const inverseBinds = skin.getInverseBindMatrices();
  const matrices = skin
    .listJoints()
    .map((joint, index) =>
      multiply(joint.getWorldMatrix(), inverseBinds?.getElement(index, identity()) ?? identity()),
    );
  let mirroredWeight = 0;
  const moved = points.map((point, vertex) => {
    const stored = weights.getElement<number[]>(vertex, []);
    const total = stored.reduce((sum, weight) => sum + Math.abs(weight), 0);
    // As in three.js, weights are made to sum to 1, and a vertex with none follows its first joint.
    const shares = total > 0 ? stored.map((weight) => weight / total) : [1];
    const sum: vec3 = [0, 0, 0];
    for (const [slot, joint] of joints.getElement<number[]>(vertex, []).entries()) {
      const share = shares[slot];
      if (!share) continue;
      const matrix = matrices[joint];
      if (!matrix) throw new Error(`it uses joint ${joint} of ${matrices.length}`);
      addScaled(sum, transformPoint(matrix, point), share);
      if (isMirrored(matrix)) mirroredWeight += share;
    }
    return sum;
  });
  return { points: moved, mirrored: mirroredWeight > points.length / 2 };
}

function* copiesOf(node: Node, primitive: Primitive, points: readonly vec3[]): Iterable<PlacedCopy> {
  const instancing = instancingOf(node);
  const skin = node.getSkin();
  const joints = primitive.getAttribute('JOINTS_0');
  const weights = primitive.getAttribute('WEIGHTS_0');
  if (!instancing && skin && joints && weights) return yield skinned(points, skin, joints, weights);

  const world = node.getWorldMatrix();
  for (let index = 0, count = instanceCount(node); index < count; index++) {
    const matrix = instancing ? multiply(world, instanceMatrix(instancing, index)) : world;
    yield { points: points.map((point) => transformPoint(matrix, point)), mirrored: isMirrored(matrix) };
  }
}

function flatten(points: readonly vec3[]): Float32Array {
  const floats = new Float32Array(points.length * 3);
  points.forEach(([x, y, z], vertex) => {
    floats[vertex * 3] = x;
    floats[vertex * 3 + 1] = y;
    floats[vertex * 3 + 2] = z;
  });
  return floats;
}

/** The corners of a copy whose vertices begin at `first`. */
function placeCorners(corners: Uint32Array, first: number, mirrored: boolean): Uint32Array {
  const placed = new Uint32Array(corners.length);
  for (let at = 0; at < corners.length; at += 3) {
    placed[at] = first + (corners[at] as number);
    placed[at + (mirrored ? 2 : 1)] = first + (corners[at + 1] as number);
    placed[at + (mirrored ? 1 : 2)] = first + (corners[at + 2] as number);
  }
  return placed;
}

export function worldTriangles(node: Node): Pick<GltfNode, 'vertices' | 'indices'> {
  const vertices: Uint8Array[] = [];
  const indices: Uint8Array[] = [];
  let first = 0;
  for (const primitive of surfacesOf(node)) {
    const local = morphedPoints(node, primitive);
    const corners = cornersOf(primitive, local);
    for (const { points, mirrored } of copiesOf(node, primitive, local)) {
      vertices.push(bytesOf(flatten(points)));
      indices.push(bytesOf(placeCorners(corners, first, mirrored)));
      first += points.length;
    }
  }
  return {
    vertices: new Float32Array(concatBytes(vertices).buffer),
    indices: new Uint32Array(concatBytes(indices).buffer),
  };
}
