import type { Document } from '@gltf-transform/core';
import { EXTMeshoptCompression } from '@gltf-transform/extensions';
import { dedup, prune, quantize, reorder, simplifyPrimitive, unpartition, weld } from '@gltf-transform/functions';
import { MeshoptEncoder, MeshoptSimplifier } from 'meshoptimizer';

/** Empty nodes mark places in a level, and a game may read any attribute or extra. */
const dropUnused = () => prune({ keepLeaves: true, keepExtras: true, keepAttributes: true, keepSolidTextures: true });

export async function tidy(document: Document): Promise<void> {
  await document.transform(dedup({ keepUniqueNames: true }), dropUnused(), weld(), unpartition());
}

/** Each level aims at a quarter of the triangles of the one before. Open edges stay, so that tiles still meet. */
export async function coarsen(document: Document, level: number): Promise<void> {
  await MeshoptSimplifier.ready;
  // In a flat-shaded mesh every edge is a seam. Only a texture makes a seam worth keeping.
  const acrossSeams: typeof MeshoptSimplifier = {
    ...MeshoptSimplifier,
    simplify: (indices, positions, stride, count, error, flags = []) =>
      MeshoptSimplifier.simplify(indices, positions, stride, count, error, [...flags, 'Permissive']),
  };
  const textured = document.getRoot().listTextures().length > 0;
  for (const primitive of new Set(
    document
      .getRoot()
      .listMeshes()
      .flatMap((mesh) => mesh.listPrimitives()),
  )) {
    const simplifier = textured && primitive.getAttribute('TEXCOORD_0') ? MeshoptSimplifier : acrossSeams;
    simplifyPrimitive(primitive, { simplifier, ratio: 4 ** -level, error: 0.01 * 2 ** level, lockBorder: true });
  }
  await document.transform(dropUnused());
}

/** Positions stay exact. Quantising them would move and scale their nodes, which games read. */
export async function compressMeshes(document: Document): Promise<void> {
  if (document.getRoot().listAccessors().length === 0) return;
  await document.transform(
    reorder({ encoder: MeshoptEncoder, target: 'size' }),
    quantize({ pattern: /^(TEXCOORD|JOINTS|WEIGHTS|COLOR)_\d+$/, quantizeTexcoord: 14, quantizeColor: 12, cleanup: false }),
    dropUnused(),
  );
  document
    .createExtension(EXTMeshoptCompression)
    .setRequired(true)
    .setEncoderOptions({ method: EXTMeshoptCompression.EncoderMethod.FILTER });
}
