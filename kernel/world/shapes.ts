import type { Quat, Vec3 } from './assets.js';
import type { Rapier } from './world.js';

/** A Rapier shape's own fields, such as `radius` or `halfExtents`, with the name of its `ShapeType`. */
export interface ShapeData {
  readonly type: string;
  readonly radius?: number;
  readonly halfHeight?: number;
  readonly borderRadius?: number;
  readonly halfExtents?: Rapier.Vector;
  readonly vertices?: Float32Array;
  readonly indices?: Uint32Array | null;
  readonly [field: string]: unknown;
}

/** A collider as the page draws it, placed on its entity. */
export interface ShapeAppearance {
  readonly shape: ShapeData;
  readonly position: Vec3;
  readonly rotation: Quat;
  readonly sensor: boolean;
}
