// One move: in strides no longer than the character's radius, each of them up, then across, then down.

import { dot, flatten, length, plus, scale, unit, type Vector, ZERO } from '../../geometry/vector.js';
import { type Footing, isGentle, probe, type Surface, slopeAt, treadAt } from './footing.js';
import { type Hit, type Mover, slideAlong } from './mover.js';
import type { Solid } from './solid.js';

const MAX_STRIDES = 64;
const MAX_TURNS = 8;
/** How far above a tread a character is lifted. */
const CLEARANCE = 0.001;

export class Walk {
  readonly hits: Hit[] = [];
  /** What the last stride ended on. */
  footing: Footing | undefined;
  readonly #mover: Mover;
  readonly #up: Vector;
  readonly #stepsOnto: (solid: Solid) => boolean;
  #stoodOn: Surface | undefined;
  /** What the heights of steps are measured from: the ground, or in the air the feet. */
  #base: Surface;

  constructor(mover: Mover, stoodOn: Surface | undefined, stepsOnto: (solid: Solid) => boolean) {
    this.#mover = mover;
    this.#up = mover.settings.up;
    this.#stoodOn = stoodOn;
    this.#stepsOnto = stepsOnto;
    this.#base = stoodOn ?? this.#feet();
  }

  #feet(): Surface {
    const { at, figure, settings } = this.#mover;
    return { point: plus(plus(at, figure.feet), this.#up, -settings.gap), normal: this.#up };
  }

  go(across: Vector, rise: number): void {
    const strides = Math.min(MAX_STRIDES, Math.ceil(length(across) / this.#mover.figure.radius) || 1);
    for (let stride = 0; stride < strides; stride++) this.#stride(scale(across, 1 / strides), rise / strides);
  }

  #stride(across: Vector, rise: number): void {
    const mover = this.#mover;
    if (rise > 0) this.#jump(rise);
    const ground = rise > 0 ? undefined : this.#stoodOn;
    const start = mover.at;
    const hitCount = this.hits.length;
    for (let mayStep = ground !== undefined; ; mayStep = false) {
      this.#base = ground ?? this.#feet();
      const stepped = this.#cross(across, mayStep);
      const lifted = Math.max(0, dot(mover.at, this.#up) - dot(start, this.#up));
      if (rise > 0) this.footing = lifted > mover.tolerance ? this.#touchSlope() : undefined;
      else this.footing = this.#descend(lifted - rise, this.#snapDistance(ground, across));
      if (!stepped || this.footing) break;
      // The step led to no footing, so it is a wall.
      mover.at = start;
      this.hits.length = hitCount;
    }
    this.#stoodOn = this.footing;
  }

  #jump(rise: number): void {
    this.#mover.slide(scale(this.#up, rise), (hit, way) => {
      this.hits.push(hit);
      return this.#mover.settings.slides ? way : ZERO;
    });
  }

  /** Goes across at full speed, up ramps and steps and along walls. Returns whether it took a step. */
  #cross(across: Vector, mayStep: boolean): boolean {
    const mover = this.#mover;
    const up = this.#up;
    const walls: Vector[] = [];
    let wish = across;
    let way = across;
    /** The rise for each metre across, while on a ramp. */
    let gradient = ZERO;
    let stepped = false;
    for (let turn = 0; turn < MAX_TURNS && length(way) > 1e-7; turn++) {
      const motion = gradient === ZERO ? way : plus(way, up, dot(gradient, way));
      const hit = mover.cast(motion);
      mover.advance(motion, hit?.time ?? 1);
      if (!hit) break;
      wish = scale(wish, 1 - hit.time);
      way = scale(way, 1 - hit.time);
      const { normal } = hit.contact;
      const ramp = slopeAt(mover, this.#base, hit);
      if (ramp) {
        this.#base = ramp;
        gradient = scale(flatten(normal, up), -1 / dot(normal, up));
      } else if (mayStep && this.#stepUp(hit)) {
        stepped = true;
        gradient = ZERO;
      } else {
        this.hits.push(hit);
        // Seen from above, a wall is the line where it meets the ramp.
        const wall = unit(plus(flatten(normal, up), gradient, dot(normal, up)));
        if (!wall || !mover.settings.slides) break;
        way = slideAlong(wish, wall, walls);
        walls.push(wall);
      }
    }
    return stepped;
  }

  #stepUp(hit: Hit): boolean {
    const mover = this.#mover;
    const tread = this.#stepsOnto(hit.solid) && treadAt(mover, this.#base, hit);
    if (!tread) return false;
    const lift = dot(tread.point, this.#up) - dot(this.#feet().point, this.#up) + CLEARANCE;
    if (lift < CLEARANCE / 2) return false;
    const free = lift * (mover.cast(scale(this.#up, lift))?.time ?? 1);
    if (free < CLEARANCE / 2) return false;
    mover.advance(this.#up, free);
    this.#base = tread;
    return true;
  }

  /** A jump that rises more slowly than the ramp ahead stays on it. */
  #touchSlope(): Footing | undefined {
    const hit = this.#mover.cast(scale(this.#up, -3 * this.#mover.tolerance));
    return hit && slopeAt(this.#mover, this.#base, hit);
  }

  #snapDistance(ground: Surface | undefined, across: Vector): number {
    const { snap, gap } = this.#mover.settings;
    if (!ground) return 0;
    const downhill = dot(ground.normal, across) / dot(ground.normal, this.#up);
    return Math.max(gap / 2, snap > 0 ? snap + Math.max(0, downhill) : 0);
  }

  #footingAt(hit: Hit): Footing | undefined {
    return slopeAt(this.#mover, this.#base, hit) ?? treadAt(this.#mover, this.#base, hit);
  }

  /** Falls, and goes on by up to `snap` if that finds ground. */
  #descend(fall: number, snap: number): Footing | undefined {
    const mover = this.#mover;
    const reach = fall + snap + 2 * mover.tolerance;
    const hit = mover.cast(scale(this.#up, -reach));
    const drop = hit ? hit.time * reach : Infinity;
    const footing = hit && this.#footingAt(hit);
    if (
      footing &&
      (drop <= fall + mover.settings.gap || isGentle(mover, hit.contact.normal) || this.#isStair(footing))
    ) {
      mover.advance(this.#up, -drop);
      return footing;
    }
    mover.advance(this.#up, -Math.min(drop, fall));
    return drop < fall ? this.#slip(fall - drop) : undefined;
  }

  /** Whether ground lies close below an edge. A character rolls over a stair's edge, but runs straight off a cliff's. */
  #isStair(tread: Footing): boolean {
    const { snap, stepHeight, gap } = this.#mover.settings;
    const { point } = this.#feet();
    const level = plus(point, this.#up, dot(tread.point, this.#up) - dot(point, this.#up));
    return probe(this.#mover, level, 0, Math.max(snap, stepHeight) + gap) !== undefined;
  }

  /** Slides down what is too steep. Where steep faces hold it between them it stands, or it could never jump out. */
  #slip(fall: number): Footing | undefined {
    const mover = this.#mover;
    let footing: Footing | undefined;
    mover.slide(scale(this.#up, -fall), (hit, way, planes) => {
      footing = this.#footingAt(hit);
      const isHeld =
        planes.length > 1 && length(flatten(way, this.#up)) >= mover.settings.minRise * length(way);
      if (!footing && isHeld) footing = { ...this.#feet(), solid: hit.solid };
      if (!footing) this.hits.push(hit);
      return footing || !mover.settings.slides ? ZERO : way;
    });
    return footing;
  }
}
