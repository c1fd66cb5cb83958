// Getting out of overlaps: by sliding where that works, and else by a jump to the nearest free place.

import type { Contact } from '../../geometry/contact.js';
import {
  AXES,
  cross,
  dot,
  flatten,
  length,
  plus,
  scale,
  unit,
  type Vector,
  ZERO,
} from '../../geometry/vector.js';
import { isGentle } from './footing.js';
import type { Mover, Touch } from './mover.js';
import type { Solid } from './solid.js';

/** Which contacts push the character. */
export type Pushes = (solid: Solid, contact: Contact) => boolean;

/** A character that cannot get less deep than this is crushed. */
export const CRUSH_DEPTH = 0.002;
const MAX_PUSHES = 10;
/** A wedge squeezes a character out only if it gains this much room for each metre that it slides. */
const MIN_WEDGE = 0.2;
/** The search for a free place goes outwards in rings, each this much wider, to about 200 radii. */
const RING_GROWTH = 1.3;
const RINGS = 28;

/** Returns how much room it made. */
function pushAway(mover: Mover, { normal, distance }: Contact): number {
  const { up, gap } = mover.settings;
  const start = dot(mover.at, normal);
  const gained = () => dot(mover.at, normal) - start;
  const needed = gap - distance;
  // Ground pushes straight up, so that a character does not creep down a slope.
  const way = isGentle(mover, normal) ? scale(up, needed / dot(normal, up)) : scale(normal, needed);
  mover.slide(way, (_hit, along) => {
    const gain = dot(along, normal);
    return gain > MIN_WEDGE * length(along) ? scale(along, Math.max(0, needed - gained()) / gain) : ZERO;
  });
  return gained();
}

/** Restores the gap without passing through anything. Returns the deepest overlap that is left.
 * A character that is `pinned` stays in what has buried it, unless the way out is short. */
export function recover(mover: Mover, pushes: Pushes, pinned: boolean): Touch | undefined {
  const near = mover.settings.gap - mover.tolerance / 2;
  for (let push = 0; push < MAX_PUSHES; push++) {
    const touch = mover.nearest(near, pushes);
    if (!touch) return undefined;
    if (pinned && touch.solid.kind === 'kinematic' && touch.contact.distance < -2 * mover.figure.radius)
      break;
    if (pushAway(mover, touch.contact) < mover.tolerance / 4) break;
  }
  return mover.nearest(-CRUSH_DEPTH, pushes);
}

/** Up, eight ways across, and eight between. Never down, where the far side of the floor is. */
function directionsAround(up: Vector): Vector[] {
  const side = unit(flatten(AXES[Math.abs(up.x) < 0.5 ? 0 : 2], up)) as Vector;
  const ahead = cross(up, side);
  const across = [side, ahead, plus(side, ahead), plus(side, ahead, -1)]
    .flatMap((way) => [way, scale(way, -1)])
    .map((way) => unit(way) as Vector);
  return [up, ...across, ...across.map((way) => unit(plus(way, up)) as Vector)];
}

/** Jumps to the nearest free place. Returns false, and stays, if it finds none. */
export function escapeOverlap(mover: Mover, pushes: Pushes): boolean {
  const start = mover.at;
  const directions = directionsAround(mover.settings.up);
  for (let ring = 0, distance = mover.figure.radius / 8; ring < RINGS; ring++, distance *= RING_GROWTH)
    for (const direction of directions) {
      mover.at = plus(start, direction, distance);
      if (mover.nearest(0, pushes)) continue;
      recover(mover, pushes, false);
      return true;
    }
  mover.at = start;
  return false;
}
