// Procedural art: many coloured shapes become one geometry, and so one draw call.
import { type BufferGeometry, Color, type ColorRepresentation, Float32BufferAttribute } from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { seededRandom } from './art.js';

export type ModelPart = readonly [shape: BufferGeometry, color: ColorRepresentation];

/** Flat-shaded, for a material with `vertexColors: true`. */
export function model(parts: readonly ModelPart[]): BufferGeometry {
  const merged = mergeGeometries(
    parts.map(([shape, color]) => {
      const faces = (shape.index ? shape.toNonIndexed() : shape)
        .deleteAttribute('uv')
        .deleteAttribute('normal');
      const rgb = new Color(color).toArray();
      const colors = Float32Array.from(faces.attributes.position.array, (_, index) => rgb[index % 3]);
      return faces.setAttribute('color', new Float32BufferAttribute(colors, 3));
    }),
  );
  merged.computeVertexNormals();
  return merged;
}

/** Numbers between two bounds, the same on every load. */
export function seededRange(seed: number): (from?: number, to?: number) => number {
  const random = seededRandom(seed);
  return (from = 0, to = 1) => from + random() * (to - from);
}
