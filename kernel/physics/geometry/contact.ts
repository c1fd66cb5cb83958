// The distance between two convex shapes, and when a moving one comes within a gap of the other.
import { type Convex, supportPoint } from './convex.js';
import { closestByGjk } from './gjk.js';
import { closestToBox } from './segment-box.js';
import { AXES, dot, flatten, length, minus, plus, scale, unit, type Vector, vectorAt } from './vector.js';

export interface Contact {
  /** Negative in an overlap. */
  readonly distance: number;
  /** Out of the obstacle. */
  readonly normal: Vector;
  /** On the obstacle. */
  readonly point: Vector;
  /** The cores overlap, so `distance` is the depth along `normal`, which may not be the shortest way out. */
  readonly buried: boolean;
}

/** A way out that leads down must be this much shorter to be taken, or a character would drop through its floor. */
const DOWNWARD_COST = 4;

function contactAlong(own: Convex, at: Vector, normal: Vector, surface: number, buried: boolean): Contact {
  const distance = dot(at, normal) - own.extent(scale(normal, -1)) - surface;
  const point = plus(plus(vectorAt(supportPoint, 0), at), normal, -own.radius - distance);
  return { distance, normal, point, buried };
}

/** The best way out among the shapes' face normals and the way from centre to centre. */
function wayOut(own: Convex, at: Vector, other: Convex, up: Vector): Contact {
  const apart = unit(flatten(minus(plus(own.bounds.center, at), other.bounds.center), up));
  let best: Contact | undefined;
  let least = Infinity;
  for (const axis of [up, ...other.normals, ...own.normals, ...(apart ? [apart] : AXES)])
    for (const normal of [axis, scale(axis, -1)]) {
      const contact = contactAlong(own, at, normal, other.extent(normal), true);
      const cost = -contact.distance * (dot(normal, up) < -0.1 && contact.distance < 0 ? DOWNWARD_COST : 1);
      if (cost >= least) continue;
      least = cost;
      best = contact;
    }
  return best as Contact;
}

/** `own` is shifted by `at`. */
export function contactBetween(own: Convex, at: Vector, other: Convex, up: Vector): Contact {
  if (other.kind === 'half-space') {
    const normal = other.normals[0] as Vector;
    return contactAlong(own, at, normal, dot(other.points[0] as Vector, normal), false);
  }
  const closest =
    other.kind === 'box' && own.kind === 'hull' && own.points.length <= 2
      ? closestToBox(own, at, other)
      : closestByGjk(own, at, other);
  if (!closest) return wayOut(own, at, other, up);
  const size = length(closest.offset);
  const normal = scale(closest.offset, 1 / size);
  return {
    distance: size - own.radius - other.radius,
    normal,
    point: other.radius === 0 ? closest.point : plus(closest.point, normal, other.radius),
    buried: false,
  };
}

export interface Sweep {
  readonly from: Vector;
  readonly motion: Vector;
  readonly up: Vector;
  /** It stops at this distance. */
  readonly gap: number;
  /** It ignores what would come less than this into the gap, such as the next tile of a flat floor. */
  readonly tolerance: number;
}

export interface Impact {
  readonly contact: Contact;
  /** The fraction of the motion at which to stop. */
  readonly time: number;
  /** The fraction at which the tolerance is used up, which says which of two impacts comes first. */
  readonly order: number;
}

/** A shape that starts too close may come closer by this much, so that rounding does not stop it from sliding. */
const SLACK = 1e-5;
const MAX_ADVANCES = 24;

/**
 * Conservative advancement. Distance is convex in time, so each contact's plane bounds it from below, and Newton's
 * method never passes the impact. `start` is the contact at `sweep.from`.
 */
export function impactOn(
  own: Convex,
  other: Convex,
  start: Contact,
  sweep: Sweep,
  before: number,
): Impact | undefined {
  const { from, motion, up, gap, tolerance } = sweep;
  const least = Math.min(gap - tolerance, start.distance - SLACK);
  let contact = start;
  let time = 0;
  for (let advance = 0; ; advance++) {
    const closing = -dot(contact.normal, motion);
    const room = contact.distance - least;
    if (closing <= 0 || room >= closing * (before - time)) return undefined;
    if (room < SLACK / 10 || start.buried || advance === MAX_ADVANCES)
      return { contact, time: Math.max(0, time - (gap - contact.distance) / closing), order: time };
    time += room / closing;
    contact = contactBetween(own, plus(from, motion, time), other, up);
  }
}
