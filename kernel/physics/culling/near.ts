import type { Vec3 } from '../../world/assets.js';
import type { Entity } from '../../world/world.js';

/** What to predict: all within `radius` of `centre`, and `entities` wherever they are. */
export interface Surroundings {
  readonly centre?: Vec3;
  readonly radius: number;
  readonly entities: readonly Entity[];
}
