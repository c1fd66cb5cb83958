import type { Vec3 } from '../../world/assets.js';
import type { Entities } from '../../world/entities.js';
import type { Store } from '../../world/store.js';
import type { Entity, Rapier } from '../../world/world.js';
import type { Heap } from '../heap/heap.js';
import type { HeapReader } from '../rapier/heap-reader.js';
import type { RapierInstance } from '../rapier/instance.js';
import type { MotionReader } from '../rapier/motion.js';
import type { Owner } from '../rapier/owner.js';
import type { Collisions } from './collisions.js';
import type { Registry } from './registry.js';

export interface PhysicsHost {
  readonly game: {
    readonly tickRate: number;
    readonly rules: { readonly gravity?: Vec3 | Rapier.Vector; filterContact?(...args: never[]): boolean };
  };
  readonly store: Store;
  readonly entities: Entities;
  readonly settingUp: boolean;
  requireWritable(call: string): void;
  despawn(entity: Entity): void;
  filterContact(a: Entity, b: Entity): boolean;
}

/** What corrections and controllers see of `Physics`. */
export interface PhysicsWorld extends Owner {
  readonly instance: RapierInstance;
  readonly host: PhysicsHost;
  readonly heap: Heap;
  readonly reader: HeapReader;
  readonly registry: Registry;
  readonly collisions: Collisions;
  readonly motion: MotionReader;
  entityOf(part: object): Entity;
  body(entity: Entity): Rapier.RigidBody;
}
