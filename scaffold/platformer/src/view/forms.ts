import { Color, type Mesh, MeshLambertMaterial, SphereGeometry } from 'three';
import { part } from '../../../common/src/kit/index.js';
import { model } from '../../../common/src/kit/models.js';

export const blob = (x: number, y = x, z = x) => new SphereGeometry(1, 10, 7).scale(x, y, z);

// A little over white, so that what moves stands out from the level.
const BRIGHT = new MeshLambertMaterial({ vertexColors: true, color: new Color(1.3, 1.3, 1.3) });

/** Parts that never move against each other, as one mesh and so one draw call. */
export function fuse(...parts: Mesh[]): Mesh {
  const placed = parts.map(
    ({ geometry, position, material }) =>
      [geometry.translate(...position.toArray()), (material as MeshLambertMaterial).color] as const,
  );
  return part(model(placed), BRIGHT);
}
