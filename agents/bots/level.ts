import type { Point } from '../../bindings/test-hooks/status.js';
import type { Sim } from '../../kernel/sim.js';
import type { Entity } from '../../kernel/world/world.js';
import { statusIn } from './playing.js';

/** The box around the entities of setup. */
export interface Level {
  readonly min: Point;
  readonly max: Point;
  /** Places nearer than this are one place to the search. */
  readonly cellSize: number;
}

const CELLS_ACROSS = 48;

export function entitiesIn(sim: Sim): Entity[] {
  return sim.timeline.engine.entities();
}

export function positionIn(sim: Sim, entity: Entity): Point {
  const [x, y, z] = sim.timeline.engine.pose(entity).position;
  return { x, y, z };
}

export function boxAround(points: readonly Point[]): Pick<Level, 'min' | 'max'> {
  const corner = (pick: (a: number, b: number) => number) =>
    points.reduce((a, b) => ({ x: pick(a.x, b.x), y: pick(a.y, b.y), z: pick(a.z, b.z) }));
  return { min: corner(Math.min), max: corner(Math.max) };
}

export function measureLevel(sim: Sim): Level {
  const { min, max } = boxAround([
    statusIn(sim).player ?? { x: 0, y: 0, z: 0 },
    ...entitiesIn(sim).map((entity) => positionIn(sim, entity)),
  ]);
  return { min, max, cellSize: Math.max(1.5, Math.sqrt((max.x - min.x) * (max.z - min.z)) / CELLS_ACROSS) };
}

/** Whether nothing fixed and solid lies between a point and one this much higher, or lower. */
export function isClear(sim: Sim, from: Point, rise: number): boolean {
  if (!sim.timeline.engine.game.physics) return true;
  return sim.read(({ physics, rapier: { Ray, QueryFilterFlags: Only } }) => {
    const ray = new Ray(from, { x: 0, y: Math.sign(rise), z: 0 });
    return physics.castRay(ray, Math.abs(rise), true, Only.EXCLUDE_SENSORS | Only.ONLY_FIXED) === null;
  });
}
