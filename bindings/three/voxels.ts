import { BoxGeometry, BufferGeometry, Float32BufferAttribute, type Vector3 } from 'three';
import type { Rapier } from '../../kernel/world/world.js';

/** Each of a cell's six faces, with the four corners and two triangles that a box gives it. */
function facesOfCell() {
  const box = new BoxGeometry().translate(0.5, 0.5, 0.5);
  const part = (name: string, face: number) => {
    const { array, itemSize } = box.getAttribute(name);
    return [...array.subarray(face * 4 * itemSize, (face + 1) * 4 * itemSize)];
  };
  return Array.from({ length: 6 }, (_, face) => ({
    corners: part('position', face),
    normals: part('normal', face),
    uvs: part('uv', face),
  }));
}

/** Only the faces that no neighbour hides, because this is built again whenever a cell is dug or filled. */
export function voxelGeometry(cells: readonly Vector3[], size: Rapier.Vector): BufferGeometry {
  // Wide enough that no cell, and no neighbour of one, shares its key with another.
  const span = 3 + 2 * cells.reduce((most, { x, y }) => Math.max(most, Math.abs(x), Math.abs(y)), 0);
  const keyOf = (x = 0, y = 0, z = 0) => x + span * (y + span * z);
  const filled = new Set(cells.map(({ x, y, z }) => keyOf(x, y, z)));
  const position: number[] = [];
  const normal: number[] = [];
  const uv: number[] = [];
  const index: number[] = [];
  for (const { corners, normals, uvs } of facesOfCell()) {
    const toNeighbour = keyOf(...normals);
    for (const cell of cells) {
      if (filled.has(keyOf(cell.x, cell.y, cell.z) + toNeighbour)) continue;
      const first = position.length / 3;
      index.push(first, first + 2, first + 1, first + 2, first + 3, first + 1);
      position.push(...corners.map((offset, at) => offset + cell.getComponent(at % 3)));
      normal.push(...normals);
      uv.push(...uvs);
    }
  }
  return new BufferGeometry()
    .setIndex(index)
    .setAttribute('position', new Float32BufferAttribute(position, 3))
    .setAttribute('normal', new Float32BufferAttribute(normal, 3))
    .setAttribute('uv', new Float32BufferAttribute(uv, 2))
    .scale(size.x, size.y, size.z);
}
