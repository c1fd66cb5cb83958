// The level from above, with where the bot went.
import { PNG } from 'pngjs';
import type { Point } from '../../../bindings/test-hooks/status.js';
import type { Sim } from '../../../kernel/sim.js';
import { boxAround, type LevelBounds } from '../level.js';

interface MapLayers {
  readonly visited: readonly { at: Point; count: number }[];
  /** The way to the win. */
  readonly route: readonly Point[];
  readonly faults: readonly Point[];
}

type Color = readonly [red: number, green: number, blue: number];

const SIZE = 600;
/** Pixels across for each ray cast at the ground. */
const GROUND_STEP = 3;
const VOID: Color = [14, 17, 26];
const VISITED: Color = [70, 170, 255];
const ROUTE: Color = [90, 235, 130];
const FAULT: Color = [255, 70, 70];

/** A PNG in which x runs right and z down. The ground is that of the simulation's present state, and higher is lighter. */
export function drawMap(sim: Sim, level: LevelBounds, { visited, route, faults }: MapLayers): Uint8Array {
  const { min, max } = boxAround([level.min, level.max, ...visited.map(({ at }) => at), ...faults]);
  const margin = level.cellSize * 2;
  const spanX = max.x - min.x + margin * 2;
  const spanZ = max.z - min.z + margin * 2;
  const scale = SIZE / Math.max(spanX, spanZ);
  const width = Math.ceil(spanX * scale);
  const height = Math.ceil(spanZ * scale);
  const png = new PNG({ width, height });
  png.data.fill(255);

  function fill(left: number, top: number, size: number, color: Color, alpha = 1): void {
    for (let y = Math.max(0, top); y < Math.min(height, top + size); y++)
      for (let x = Math.max(0, left); x < Math.min(width, left + size); x++)
        color.forEach((value, channel) => {
          const at = (y * width + x) * 4 + channel;
          png.data[at] = value * alpha + (png.data[at] as number) * (1 - alpha);
        });
  }
  const mark = ({ x, z }: Point, size: number, color: Color, alpha?: number) =>
    fill(
      Math.round((x - min.x + margin) * scale - size / 2),
      Math.round((z - min.z + margin) * scale - size / 2),
      size,
      color,
      alpha,
    );

  fill(0, 0, SIZE + 1, VOID);
  if (sim.timeline.engine.game.physics)
    sim.read(({ physics, rapier: { Ray, QueryFilterFlags: Only } }) => {
      const low = level.min.y - 1;
      const sky = max.y + 20;
      for (let top = 0; top < height; top += GROUND_STEP)
        for (let left = 0; left < width; left += GROUND_STEP) {
          const ray = new Ray(
            { x: left / scale + min.x - margin, y: sky, z: top / scale + min.z - margin },
            { x: 0, y: -1, z: 0 },
          );
          const hit = physics.castRay(
            ray,
            sky - low + 100,
            true,
            Only.EXCLUDE_SENSORS | Only.EXCLUDE_DYNAMIC,
          );
          const grey =
            hit &&
            55 + 130 * Math.max(0, Math.min(1, (sky - hit.timeOfImpact - low) / (level.max.y + 4 - low)));
          if (grey) fill(left, top, GROUND_STEP, [grey, grey, grey]);
        }
    });
  const most = visited.reduce((top, { count }) => Math.max(top, count), 2);
  for (const { at, count } of visited)
    mark(
      at,
      Math.max(2, Math.round((level.cellSize * scale) / 6)),
      VISITED,
      0.35 + (0.65 * Math.log(count)) / Math.log(most),
    );
  for (const at of route) mark(at, 3, ROUTE);
  for (const at of faults) {
    mark(at, 15, [255, 255, 255]);
    mark(at, 11, FAULT);
  }
  return PNG.sync.write(png);
}
