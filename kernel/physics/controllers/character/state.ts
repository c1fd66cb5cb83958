// What a character carries from tick to tick: plain data that is replaced whole, so that snapshots can share it.
import type { Hasher } from '../../../data/hasher.js';
import type { Entity } from '../../../world/world.js';
import { type Vector, ZERO } from '../../geometry/vector.js';

export interface Touched {
  readonly entity: Entity;
  /** The collider's handle. */
  readonly collider: number;
  readonly point: Vector;
  readonly normal: Vector;
}

export interface CharacterState {
  /** The game moves it by Rapier's `computeColliderMovement`, so it is left alone. */
  readonly manual: boolean;
  readonly grounded: boolean;
  readonly crushed: boolean;
  readonly movement: Vector;
  readonly ground: Touched | null;
  /** From the body's origin to its footing, which goes along when it is carried. */
  readonly foothold: Vector;
  readonly hits: readonly Touched[];
}

export const INITIAL_STATE: CharacterState = {
  manual: false,
  grounded: false,
  crushed: false,
  movement: ZERO,
  ground: null,
  foothold: ZERO,
  hits: [],
};

function hashVector(hasher: Hasher, { x, y, z }: Vector): void {
  // Adding 0 turns -0 into 0, as a checkpoint may.
  hasher.number(x + 0);
  hasher.number(y + 0);
  hasher.number(z + 0);
}

function hashTouched(hasher: Hasher, { entity, collider, point, normal }: Touched): void {
  hasher.number(entity);
  hasher.number(collider);
  hashVector(hasher, point);
  hashVector(hasher, normal);
}

export function hashState(hasher: Hasher, entity: Entity, state: CharacterState): void {
  const flags = Number(state.manual) + 2 * Number(state.crushed) + 4 * Number(state.grounded);
  hasher.pair(entity, flags + 8 * state.hits.length);
  hashVector(hasher, state.movement);
  hashVector(hasher, state.foothold);
  if (state.ground) hashTouched(hasher, state.ground);
  for (const hit of state.hits) hashTouched(hasher, hit);
}
