import { Logger, type Node, NodeIO, Primitive } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import { MeshoptDecoder } from 'meshoptimizer';
import type { Gltf, GltfNode } from '../../kernel/world/assets.js';

type Matrix = readonly [
  number,
  number,
  number,
  number,
  number,
  number,
  number,
  number,
  number,
  number,
  number,
  number,
  number,
  number,
  number,
  number,
];

function triangles(node: Node, m: Matrix): Pick<GltfNode, 'vertices' | 'indices'> {
  const vertices: number[] = [];
  const indices: number[] = [];
  // A mirrored node turns its faces inside out.
  const mirrored =
    m[0] * (m[5] * m[10] - m[6] * m[9]) -
      m[4] * (m[1] * m[10] - m[2] * m[9]) +
      m[8] * (m[1] * m[6] - m[2] * m[5]) <
    0;
  for (const primitive of node.getMesh()?.listPrimitives() ?? []) {
    const positions = primitive.getAttribute('POSITION');
    const mode = primitive.getMode();
    if (mode === Primitive.Mode.TRIANGLE_STRIP || mode === Primitive.Mode.TRIANGLE_FAN)
      throw new Error(`node "${node.getName()}" uses triangle strips or fans; export plain triangles`);
    if (!positions || mode !== Primitive.Mode.TRIANGLES) continue;
    const first = vertices.length / 3;
    const point: [number, number, number] = [0, 0, 0];
    for (let index = 0; index < positions.getCount(); index++) {
      const [x, y, z] = positions.getElement(index, point);
      vertices.push(
        m[0] * x + m[4] * y + m[8] * z + m[12],
        m[1] * x + m[5] * y + m[9] * z + m[13],
        m[2] * x + m[6] * y + m[10] * z + m[14],
      );
    }
    const own = primitive.getIndices()?.getArray();
    for (let at = 0; at + 2 < (own?.length ?? positions.getCount()); at += 3)
      for (const corner of mirrored ? [0, 2, 1] : [0, 1, 2])
        indices.push(first + (own?.[at + corner] ?? at + corner));
  }
  return { vertices: Float32Array.from(vertices), indices: Uint32Array.from(indices) };
}

/** Rounding to 32 bits drops the last digits, in which versions of Node may differ. */
const rounded = <T extends readonly number[]>(values: T) =>
  values.map((value) => Math.fround(value) + 0) as unknown as T;

export async function gltfIO(): Promise<NodeIO> {
  await MeshoptDecoder.ready;
  return new NodeIO()
    .registerExtensions(ALL_EXTENSIONS)
    .registerDependencies({ 'meshopt.decoder': MeshoptDecoder })
    .setLogger(new Logger(Logger.Verbosity.ERROR));
}

export async function readGltf(file: string): Promise<Gltf> {
  const root = (await (await gltfIO()).read(file)).getRoot();
  const nodes: GltfNode[] = [];
  (root.getDefaultScene() ?? root.listScenes()[0])?.traverse((node) => {
    nodes.push({
      name: node.getName(),
      position: rounded(node.getWorldTranslation()),
      rotation: rounded(node.getWorldRotation()),
      scale: rounded(node.getWorldScale()),
      ...triangles(node, node.getWorldMatrix()),
      extras: node.getExtras(),
    });
  });
  return { nodes };
}
