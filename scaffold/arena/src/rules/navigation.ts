// The navmesh is built once, in `load`. Queries only read it, so no snapshot needs to hold it.
import { DEFAULT_QUERY_FILTER, findPath, type NavMesh } from 'navcat';
import { generateSoloNavMesh } from 'navcat/blocks';
import { cornersOf, FACES, PIECES } from './level.js';
import type { Point } from './parts.js';

const CELL = { size: 0.3, height: 0.15 };
const WALKER = { radius: 0.6, height: 1.8, climb: 0.45 };

export function buildNavMesh(): NavMesh {
  const positions = PIECES.flatMap((piece) => cornersOf(piece).flat());
  const indices = PIECES.flatMap((_, piece) => FACES.map((corner) => piece * 8 + corner));
  return generateSoloNavMesh(
    { positions, indices },
    {
      cellSize: CELL.size,
      cellHeight: CELL.height,
      walkableRadiusWorld: WALKER.radius,
      walkableRadiusVoxels: Math.round(WALKER.radius / CELL.size),
      walkableClimbWorld: WALKER.climb,
      walkableClimbVoxels: Math.round(WALKER.climb / CELL.height),
      walkableHeightWorld: WALKER.height,
      walkableHeightVoxels: Math.round(WALKER.height / CELL.height),
      walkableSlopeAngleDegrees: 45,
      borderSize: 0,
      minRegionArea: 8,
      mergeRegionArea: 20,
      maxSimplificationError: 1.3,
      maxEdgeLength: 40,
      maxVerticesPerPoly: 6,
      detailSampleDistance: 1.8,
      detailSampleMaxError: 0.2,
    },
  ).navMesh;
}

/** The next few corners on the way between two places on the ground. */
export function cornersOnTheWay(navMesh: NavMesh, from: Point, to: Point): Point[] {
  const { path } = findPath(navMesh, from, to, [1.5, 2, 1.5], DEFAULT_QUERY_FILTER);
  return path.slice(1, 4).map(({ position }) => [...position]);
}
