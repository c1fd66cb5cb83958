import type { Bounds } from '../../geometry/bounds.js';
import type { Convex } from '../../geometry/convex.js';
import { allOf, type Pieces } from '../../geometry/pieces.js';
import {
  AXES,
  flatten,
  length,
  plus,
  scale,
  type Transform,
  unit,
  type Vector,
} from '../../geometry/vector.js';

/** Even a thin character takes strides of this length. */
const MIN_RADIUS = 0.02;

/** A character's shape around its body's origin, turned as the body is. */
export class Figure {
  readonly pieces: readonly Convex[];
  readonly bounds: Bounds;
  /** The point below its centre, level with its lowest point. */
  readonly feet: Vector;
  /** Half of its least width. */
  readonly radius: number;

  constructor(
    readonly shape: Pieces,
    readonly pose: Transform,
    readonly up: Vector,
  ) {
    this.pieces = allOf(shape).map((piece) => piece.transformed(pose));
    if (this.pieces.length === 0 || this.pieces.some(({ kind }) => kind === 'half-space'))
      throw new Error('a character needs a shape of finite size, such as a capsule');
    this.bounds = this.pieces.map(({ bounds }) => bounds).reduce((all, each) => all.union(each));
    const extent = (direction: Vector) =>
      this.pieces.reduce((most, piece) => Math.max(most, piece.extent(direction)), -Infinity);
    this.feet = plus(flatten(this.bounds.center, up), up, -extent(scale(up, -1)));
    let width = Infinity;
    for (const axis of AXES) {
      const level = flatten(axis, up);
      const side = length(level) > 0.5 && unit(level);
      if (side) width = Math.min(width, extent(side) + extent(scale(side, -1)));
    }
    this.radius = Math.max(MIN_RADIUS, width / 2);
  }
}
