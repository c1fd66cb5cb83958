// A figure among obstacles: what it overlaps, what it would hit, and how it slides.

import type { Bounds } from '../../geometry/bounds.js';
import { type Contact, contactBetween, type Impact, impactOn, type Sweep } from '../../geometry/contact.js';
import type { Convex } from '../../geometry/convex.js';
import { cross, dot, length, plus, scale, unit, type Vector, ZERO } from '../../geometry/vector.js';
import type { Figure } from './figure.js';
import type { CharacterSettings } from './settings.js';
import type { Obstacle, Solid } from './solid.js';

export interface Touch extends Obstacle {
  readonly contact: Contact;
}

export interface Hit extends Touch {
  /** The fraction of the motion that is free. */
  readonly time: number;
}

/** One of the figure's pieces and one obstacle, with the last contact found between them. */
interface Pair extends Obstacle {
  readonly own: Convex;
  contact: Contact | undefined;
  foundAt: Vector;
}

/** Well above the rounding of a level's floats, and too little to see. */
const TOLERANCE = 2.5e-4;
const MIN_TOLERANCE = 2e-5;
const FLOAT_ROUNDING = 2.4e-7;
const MAX_SLIDES = 6;

/** The part of a wanted motion that goes into neither a new plane nor those met before. */
export function slideAlong(wish: Vector, normal: Vector, planes: readonly Vector[]): Vector {
  const blocks = (way: Vector) => planes.find((plane) => dot(way, plane) < -1e-9);
  const along = plus(wish, normal, Math.max(0, -dot(wish, normal)));
  const other = blocks(along);
  if (!other) return along;
  const crease = unit(cross(normal, other)) ?? ZERO;
  const way = scale(crease, dot(wish, crease));
  return blocks(way) ? ZERO : way;
}

export class Mover {
  /** How far into its gap the figure may go before it has hit something. */
  readonly tolerance: number;
  /** Solids that casts pass through. */
  ignores: ((solid: Solid) => boolean) | undefined;
  #region: Bounds | undefined;
  #obstacles: readonly Obstacle[] = [];
  #pairs: Pair[] = [];

  constructor(
    readonly figure: Figure,
    readonly settings: CharacterSettings,
    /** Where the body's origin is. */
    public at: Vector,
    readonly search: (bounds: Bounds) => readonly Obstacle[],
    /** How far it means to walk. A slow walk needs a finer tolerance, or it would never meet a step. */
    stride = 0,
  ) {
    const rounding = FLOAT_ROUNDING * Math.max(Math.abs(at.x), Math.abs(at.y), Math.abs(at.z));
    const wanted = stride > 0 ? Math.min(TOLERANCE, stride / 4) : TOLERANCE;
    this.tolerance = Math.min(settings.gap / 2, Math.max(wanted, MIN_TOLERANCE + rounding));
  }

  /** Makes sure that the obstacles within the bounds are known. */
  survey(bounds: Bounds, margin = this.figure.radius): void {
    if (this.#region?.contains(bounds)) return;
    this.#region = bounds.grown(margin);
    this.#obstacles = this.search(this.#region);
    this.#pairs = [];
    for (const { solid, convex } of this.#obstacles)
      for (const own of this.figure.pieces)
        this.#pairs.push({ solid, convex, own, contact: undefined, foundAt: ZERO });
  }

  /** The obstacles have moved. */
  forget(): void {
    this.#region = undefined;
  }

  #contact(pair: Pair): Contact {
    if (!pair.contact || pair.foundAt !== this.at) {
      pair.contact = contactBetween(pair.own, this.at, pair.convex, this.settings.up);
      pair.foundAt = this.at;
    }
    return pair.contact;
  }

  /** Whether the plane of the pair's last contact shows that the motion keeps this distance. */
  #staysClear({ contact, foundAt }: Pair, motion: Vector, distance: number): boolean {
    if (!contact) return false;
    const { normal } = contact;
    const now = contact.distance + dot(normal, this.at) - dot(normal, foundAt);
    return now + Math.min(0, dot(normal, motion)) >= distance;
  }

  /** The nearest obstacle that counts and is nearer than `distance`. */
  nearest(distance: number, counts?: (solid: Solid, contact: Contact) => boolean): Touch | undefined {
    const bounds = this.figure.bounds.swept(this.at, ZERO, Math.max(0, distance));
    this.survey(bounds);
    let nearest: Touch | undefined;
    for (const pair of this.#pairs) {
      const least = nearest?.contact.distance ?? distance;
      if (!pair.convex.bounds.intersects(bounds) || this.#staysClear(pair, ZERO, least)) continue;
      const contact = this.#contact(pair);
      if (contact.distance < least && (!counts || counts(pair.solid, contact)))
        nearest = { solid: pair.solid, convex: pair.convex, contact };
    }
    return nearest;
  }

  /** The first thing that the figure would hit. It does not move. */
  cast(motion: Vector): Hit | undefined {
    const { gap, up } = this.settings;
    const { tolerance } = this;
    const bounds = this.figure.bounds.swept(this.at, motion, gap);
    this.survey(bounds);
    const sweep: Sweep = { from: this.at, motion, up, gap, tolerance };
    let first: Impact | undefined;
    let struck: Pair | undefined;
    for (const pair of this.#pairs) {
      if (!pair.convex.bounds.intersects(bounds) || this.#staysClear(pair, motion, gap - tolerance)) continue;
      if (this.ignores?.(pair.solid)) continue;
      const impact = impactOn(pair.own, pair.convex, this.#contact(pair), sweep, first?.order ?? 1);
      if (!impact) continue;
      first = impact;
      struck = pair;
    }
    return (
      first &&
      struck && { solid: struck.solid, convex: struck.convex, contact: first.contact, time: first.time }
    );
  }

  /** Casts another shape among the same obstacles. One that starts within its gap of something is `blocked`. */
  castOther(shape: Convex, sweep: Sweep): Touch | 'blocked' | undefined {
    const bounds = shape.bounds.swept(sweep.from, sweep.motion, sweep.gap);
    if (this.#region) this.survey(this.#region.contains(bounds) ? bounds : bounds.union(this.#region), 0);
    let first: Touch | undefined;
    let before = 1;
    for (const { solid, convex } of this.#obstacles) {
      if (!convex.bounds.intersects(bounds)) continue;
      const start = contactBetween(shape, sweep.from, convex, sweep.up);
      if (start.distance < sweep.gap) return 'blocked';
      const impact = impactOn(shape, convex, start, sweep, before);
      if (!impact) continue;
      before = impact.order;
      first = { solid, convex, contact: impact.contact };
    }
    return first;
  }

  advance(motion: Vector, fraction = 1): void {
    if (fraction !== 0) this.at = plus(this.at, motion, fraction);
  }

  /** Moves, and slides along what it hits. `redirect` sees each hit and the way on from it, and returns the way to take. */
  slide(motion: Vector, redirect?: (hit: Hit, way: Vector, planes: readonly Vector[]) => Vector): void {
    const planes: Vector[] = [];
    let wish = motion;
    let way = motion;
    while (planes.length < MAX_SLIDES && length(way) > 1e-7) {
      const hit = this.cast(way);
      this.advance(way, hit?.time ?? 1);
      if (!hit) return;
      wish = scale(wish, 1 - hit.time);
      way = slideAlong(wish, hit.contact.normal, planes);
      planes.push(hit.contact.normal);
      if (redirect) way = redirect(hit, way, planes);
    }
  }
}
