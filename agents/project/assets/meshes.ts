import type { Accessor, Document, Primitive } from '@gltf-transform/core';
import { EXTMeshoptCompression } from '@gltf-transform/extensions';
import {
  dedup,
  prune,
  quantize,
  reorder,
  simplifyPrimitive,
  unpartition,
  weld,
} from '@gltf-transform/functions';
import { MeshoptEncoder, MeshoptSimplifier, type SimplifierFlags } from 'meshoptimizer';
import { surfacesOf } from '../../../bindings/node/gltf/triangles.js';

/** Against the error in position. */
const ATTRIBUTE_WEIGHT = 0.5;

/** Empty nodes mark places in a level, and a game may read any attribute or extra. */
const dropUnused = () =>
  prune({ keepLeaves: true, keepExtras: true, keepAttributes: true, keepSolidTextures: true });

export async function tidy(document: Document): Promise<void> {
  await document.transform(dedup({ keepUniqueNames: true }), dropUnused(), weld(), unpartition());
}

/** gltf-transform weighs positions alone. This weighs colours and texture coordinates too. */
function simplifierFor(primitive: Primitive, textured: boolean): typeof MeshoptSimplifier {
  const names = ['COLOR_0', ...(textured ? ['TEXCOORD_0'] : [])].filter((name) =>
    primitive.getAttribute(name),
  );
  const flags: SimplifierFlags[] = ['LockBorder'];
  // In a flat-shaded mesh every edge is a seam. Only a texture makes a seam worth keeping.
  if (!names.includes('TEXCOORD_0')) flags.push('Permissive');
  // A straight limb needs its rings of vertices to bend.
  if (primitive.getAttribute('JOINTS_0') || primitive.listTargets().length > 0) flags.push('Regularize');
  return {
    ...MeshoptSimplifier,
    simplify(indices, positions, stride, count, error) {
      const accessors = names.map((name) => primitive.getAttribute(name) as Accessor);
      const weights = accessors.flatMap((accessor) =>
        Array<number>(accessor.getElementSize()).fill(ATTRIBUTE_WEIGHT),
      );
      const values = new Float32Array((positions.length / stride) * weights.length);
      for (let vertex = 0; vertex * weights.length < values.length; vertex++)
        values.set(
          accessors.flatMap((accessor) => accessor.getElement<number[]>(vertex, [])),
          vertex * weights.length,
        );
      return MeshoptSimplifier.simplifyWithAttributes(
        indices,
        positions,
        stride,
        values,
        weights.length,
        weights,
        null,
        count,
        error,
        flags,
      );
    },
  };
}

/** Each level aims at a quarter of the triangles of the one before. Open edges stay, so that tiles still meet. */
export async function coarsen(document: Document, level: number): Promise<void> {
  await MeshoptSimplifier.ready;
  const root = document.getRoot();
  for (const primitive of new Set(root.listNodes().flatMap(surfacesOf))) {
    const simplifier = simplifierFor(primitive, root.listTextures().length > 0);
    simplifyPrimitive(primitive, { simplifier, ratio: 4 ** -level, error: 0.01 * 2 ** level });
  }
  await document.transform(dropUnused());
}

/** Positions stay exact. Quantising them would move and scale their nodes, which games read. */
export async function compressMeshes(document: Document): Promise<void> {
  if (document.getRoot().listAccessors().length === 0) return;
  await document.transform(
    reorder({ encoder: MeshoptEncoder, target: 'size' }),
    quantize({
      pattern: /^(TEXCOORD|JOINTS|WEIGHTS|COLOR)_\d+$/,
      quantizeTexcoord: 14,
      quantizeColor: 12,
      quantizeWeight: 16,
      cleanup: false,
    }),
    dropUnused(),
  );
  document
    .createExtension(EXTMeshoptCompression)
    .setRequired(true)
    .setEncoderOptions({ method: EXTMeshoptCompression.EncoderMethod.FILTER });
}
