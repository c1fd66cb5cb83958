import type { Entity } from '../../../world/world.js';
import type { Bounds } from '../../geometry/bounds.js';
import type { Convex } from '../../geometry/convex.js';
import type { Pieces } from '../../geometry/pieces.js';
import { equalTransforms, invert, type Transform } from '../../geometry/vector.js';
import { NO_BODY } from '../../rapier/heap-reader.js';

export type SolidKind = 'fixed' | 'dynamic' | 'kinematic' | 'character';

/** One convex piece of a collider, in the world. */
export interface Obstacle {
  readonly solid: Solid;
  readonly convex: Convex;
}

/** A mesh keeps at most this many of its pieces placed. */
const MAX_PLACED = 16384;

/** A collider's geometry, and those of its pieces that have been placed at its present pose. */
export class Solid {
  kind: SolidKind = 'fixed';
  body = NO_BODY;
  #pose: Transform | undefined;
  #inverse: Transform | undefined;
  #whole: Obstacle | undefined;
  #placed: Map<number, Obstacle> | undefined;

  constructor(
    readonly handle: number,
    readonly index: number,
    readonly entity: Entity,
    /** The entity's list of shapes when this was made. A rollback or a change of shape brings another list. */
    readonly version: unknown,
    readonly pieces: Pieces,
  ) {}

  /** Adds the pieces that meet the bounds when the collider is at `pose`. */
  collect(pose: Transform, bounds: Bounds, into: Obstacle[]): void {
    if (!this.#pose || !equalTransforms(this.#pose, pose)) {
      this.#pose = pose;
      this.#inverse = this.#whole = this.#placed = undefined;
    }
    const { whole } = this.pieces;
    if (whole) {
      this.#whole ??= { solid: this, convex: whole.transformed(pose) };
      if (this.#whole.convex.bounds.intersects(bounds)) into.push(this.#whole);
      return;
    }
    this.#inverse ??= invert(pose);
    if (!this.#placed || this.#placed.size > MAX_PLACED) this.#placed = new Map();
    for (const id of this.pieces.search(bounds.transformed(this.#inverse))) {
      let obstacle = this.#placed.get(id);
      if (!obstacle) {
        obstacle = { solid: this, convex: this.pieces.piece(id).transformed(pose) };
        this.#placed.set(id, obstacle);
      }
      if (obstacle.convex.bounds.intersects(bounds)) into.push(obstacle);
    }
  }
}
