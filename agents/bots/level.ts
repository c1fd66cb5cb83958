import type { Point } from '../../bindings/test-hooks/status.js';
import type { Sim } from '../../kernel/sim.js';
import type { Entity } from '../../kernel/world/world.js';
import { gameOf, statusIn } from './playing.js';

/** The box around the entities of setup. */
export interface LevelBounds {
  readonly min: Point;
  readonly max: Point;
  /** Places nearer than this are one place to the search. */
  readonly cellSize: number;
  /** A player who cannot get this far from a spot is stuck there: 2.5, or less in a small level. */
  readonly escapeDistance: number;
}

const CELLS_ACROSS = 48;

export function entitiesIn(sim: Sim): Entity[] {
  return sim.timeline.engine.entities();
}

export function positionIn(sim: Sim, entity: Entity): Point {
  const [x, y, z] = sim.timeline.engine.pose(entity).position;
  return { x, y, z };
}

export function boxAround(points: readonly Point[]): Pick<LevelBounds, 'min' | 'max'> {
  const corner = (pick: (a: number, b: number) => number) =>
    points.reduce((a, b) => ({ x: pick(a.x, b.x), y: pick(a.y, b.y), z: pick(a.z, b.z) }));
  return { min: corner(Math.min), max: corner(Math.max) };
}

export function measureLevel(sim: Sim): LevelBounds {
  const { min, max } = boxAround([
    statusIn(sim).player ?? { x: 0, y: 0, z: 0 },
    ...entitiesIn(sim).map((entity) => positionIn(sim, entity)),
  ]);
  const width = max.x - min.x;
  const depth = max.z - min.z;
  const across = Math.hypot(width, depth);
  return {
    min,
    max,
    cellSize: Math.max(1.5, Math.sqrt(width * depth) / CELLS_ACROSS),
    // A level that is one mesh has no size to go by.
    escapeDistance: across < 1 ? 2.5 : Math.min(2.5, Math.ceil(across * 2) / 10),
  };
}

/** Whether nothing fixed and solid lies between a point and one this much higher, or lower. */
export function isClear(sim: Sim, from: Point, rise: number): boolean {
  if (!gameOf(sim).physics) return true;
  return sim.read(({ physics, rapier: { Ray, QueryFilterFlags: Only } }) => {
    const ray = new Ray(from, { x: 0, y: Math.sign(rise), z: 0 });
    return physics.castRay(ray, Math.abs(rise), true, Only.EXCLUDE_SENSORS | Only.ONLY_FIXED) === null;
  });
}
