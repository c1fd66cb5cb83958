// What a character can stand on. A round foot on the edge of a step has a steep contact normal, so the surface decides.
import { Convex } from '../../geometry/convex.js';
import { dot, flatten, minus, plus, scale, unit, type Vector, ZERO } from '../../geometry/vector.js';
import type { Mover, Touch } from './mover.js';
import type { Solid } from './solid.js';

export interface Surface {
  readonly point: Vector;
  readonly normal: Vector;
}

export interface Footing extends Surface {
  readonly solid: Solid;
}

const POINT = new Convex('hull', 0, [ZERO], []);
/** A step of exactly `stepHeight` is climbed. */
const STEP_SLACK = 0.002;
/** How far behind a contact a tread may begin, in radii of the character: a step's edge may be rounded or slanted. */
const TREAD_DEPTHS = [0, 0.25, 0.5, 1];

export const footingAt = ({ solid, contact: { point, normal } }: Touch): Footing => ({
  solid,
  point,
  normal,
});

export const isGentle = ({ settings }: Mover, normal: Vector): boolean =>
  dot(normal, settings.up) >= settings.minRise;

/** Drops a tiny ball through a point, from `above` it to `below` it. */
export function probe(
  mover: Mover,
  point: Vector,
  above: number,
  below: number,
): Touch | 'blocked' | undefined {
  const { up } = mover.settings;
  const gap = Math.min(mover.settings.gap, 0.02) / 4;
  const from = plus(point, up, above + gap);
  return mover.castOther(POINT, {
    from,
    motion: scale(up, -above - below - 2 * gap),
    up,
    gap,
    tolerance: gap / 8,
  });
}

/** How much higher than a point a step may be, for a character that stands on `base`. A ramp's rise is no step. */
function stepRoom(mover: Mover, base: Surface, point: Vector): number {
  const { up, stepHeight } = mover.settings;
  const way = minus(point, base.point);
  const overPlane = dot(way, base.normal) / dot(up, base.normal);
  return stepHeight + STEP_SLACK - Math.min(dot(way, up), overPlane);
}

/** The top of the step that a contact is on the side or the edge of, if that is low enough and gentle. */
export function treadAt(mover: Mover, base: Surface, { contact }: Touch): Footing | undefined {
  const { up, stepHeight, gap } = mover.settings;
  const room = stepRoom(mover, base, contact.point);
  if (room < 0 || dot(contact.normal, up) < -0.01) return undefined;
  const outwards = unit(flatten(contact.normal, up)) ?? ZERO;
  for (const depth of TREAD_DEPTHS) {
    const behind = plus(contact.point, outwards, -depth * mover.figure.radius - Math.min(gap, 0.02) / 16);
    const top = probe(mover, behind, Math.min(room, stepHeight + gap), 0);
    if (top === 'blocked') return undefined;
    if (top && isGentle(mover, top.contact.normal)) return footingAt(top);
  }
  return undefined;
}

/** The footing at a contact with a gentle normal. A large round foot has such a contact even with a ledge too high. */
export function slopeAt(mover: Mover, base: Surface, touch: Touch): Footing | undefined {
  const { up, stepHeight, gap } = mover.settings;
  const { normal, point } = touch.contact;
  if (!isGentle(mover, normal)) return undefined;
  if (dot(normal, up) > 1 - 1e-7 || touch.convex.hasFace(normal)) return footingAt(touch);
  const top = probe(mover, point, gap, 0);
  const surface =
    top && top !== 'blocked' && isGentle(mover, top.contact.normal) ? top.contact.normal : normal;
  const isEdge = dot(surface, normal) < 0.999;
  if (isEdge && stepHeight > 0 && stepRoom(mover, base, point) < 0) return undefined;
  return { solid: touch.solid, point, normal: surface };
}
