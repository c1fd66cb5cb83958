import { show } from '../data/errors.js';
import { KIND_SHARE } from '../data/layout.js';
import { SLOT_MASK } from '../data/limits.js';
import { Table } from '../data/table.js';
import type { Quat, Vec3 } from './assets.js';
import type { ShapeAppearance } from './shapes.js';
import { MOTION, type Store } from './store.js';
import type { Entity, Pose } from './world.js';

/** What the page is told about an entity. */
export interface EntityAppearance {
  readonly entity: Entity;
  readonly kind: string;
  readonly bodyType: 'dynamic' | 'fixed' | 'kinematic' | null;
  readonly shapes: readonly ShapeAppearance[];
  readonly view: Readonly<Record<string, unknown>> | undefined;
}

const NO_SHAPES: readonly ShapeAppearance[] = [];

function checkNumbers(name: string, value: unknown, length: number): void {
  const list = value as ArrayLike<number>;
  let valid = list?.length === length;
  for (let index = 0; valid && index < length; index++) valid = Number.isFinite(list[index]);
  if (!valid)
    throw new Error(
      `${name} must be [${length === 3 ? 'x, y, z' : 'x, y, z, w'}], all finite, got ${show(value)}`,
    );
}

export function checkPose(pose: Partial<Pose>): void {
  if (pose?.position === undefined && pose?.rotation === undefined)
    throw new Error(
      `a pose must be { position: [x, y, z], rotation: [x, y, z, w] } or one of the two, got ${show(pose)}`,
    );
  if (pose.position !== undefined) checkNumbers('position', pose.position, 3);
  if (pose.rotation !== undefined) checkNumbers('rotation', pose.rotation, 4);
}

/** Entities' identities, kinds and poses. */
export class Entities {
  readonly appearances = new Table<EntityAppearance>();
  readonly #store: Store;
  readonly #limit: number;

  constructor(store: Store, limit: number) {
    this.#store = store;
    this.#limit = limit;
  }

  create(kind: string, view?: EntityAppearance['view']): Entity {
    const store = this.#store;
    const entity = store.core.allocateEntity(this.#limit);
    if (entity === 0) {
      const [commonest, count] = this.census()[0] ?? [];
      throw new Error(
        `there are already ${this.#limit} entities, ${count} of them of kind ${show(commonest)}; despawn some, or raise maxEntities`,
      );
    }
    const slot = entity & SLOT_MASK;
    this.appearances.set(slot, { entity, kind, bodyType: null, shapes: NO_SHAPES, view });
    store.hasher.begin().text(kind);
    store.setShare(slot, KIND_SHARE);
    store.kindTags[slot] = store.hasher.low | 1;
    store.motion[slot * MOTION.stride + MOTION.rotation + 3] = 1;
    store.markMoved(slot);
    return entity;
  }

  destroy(entity: Entity): void {
    this.appearances.set(entity & SLOT_MASK, undefined);
    this.#store.kindTags[entity & SLOT_MASK] = 0;
    this.#store.core.freeEntity(entity & SLOT_MASK);
  }

  /** Puts a kind's entities in the store's results, and returns how many they are. */
  listKind(kind: string): number {
    const { core, hasher, results } = this.#store;
    hasher.begin().text(kind);
    const tagged = core.collectTagged(hasher.flush().low | 1);
    let count = 0;
    // Two kinds can share a tag.
    for (let at = 0; at < tagged; at++) {
      const appearance = this.appearances.get(results[at] as number);
      if (appearance?.kind === kind) results[count++] = appearance.entity;
    }
    return count;
  }

  /** The slot of a living entity. */
  slot(entity: Entity): number {
    if (this.#store.alive(entity)) return entity & SLOT_MASK;
    throw new Error(
      Number.isInteger(entity) && entity > 0
        ? `entity ${entity} is not alive; ask world.alive(entity) first`
        : `expected an entity, got ${show(entity)}`,
    );
  }

  appearance(entity: Entity): EntityAppearance {
    return this.appearances.get(this.slot(entity)) as EntityAppearance;
  }

  /** Such as `crate 17`. */
  name(entity: Entity): string {
    return `${this.#store.alive(entity) ? this.appearance(entity).kind : 'entity'} ${entity}`;
  }

  notFinite(entity: Entity): Error {
    return new Error(
      `${this.name(entity)} has a position or velocity that is not finite; look for a huge force or a tiny mass`,
    );
  }

  /** Kinds and their counts, the commonest first. */
  census(): [kind: string, count: number][] {
    const counts = new Map<string, number>();
    this.appearances.forEach(({ kind }) => counts.set(kind, (counts.get(kind) ?? 0) + 1));
    return [...counts].sort((a, b) => b[1] - a[1]);
  }

  pose(slot: number): Pose {
    const { motion } = this.#store;
    const at = slot * MOTION.stride + MOTION.position;
    const turn = slot * MOTION.stride + MOTION.rotation;
    return {
      position: [motion[at], motion[at + 1], motion[at + 2]] as Vec3,
      rotation: [motion[turn], motion[turn + 1], motion[turn + 2], motion[turn + 3]] as Quat,
    };
  }

  place(slot: number, { position, rotation }: Partial<Pose>): void {
    const { motion } = this.#store;
    const at = slot * MOTION.stride;
    if (position) for (let axis = 0; axis < 3; axis++) motion[at + axis] = position[axis] as number;
    if (rotation)
      for (let axis = 0; axis < 4; axis++) motion[at + MOTION.rotation + axis] = rotation[axis] as number;
    this.#store.markMoved(slot);
  }

  markTeleported(slot: number): void {
    const at = slot * MOTION.stride + MOTION.teleports;
    this.#store.motion[at] = ((this.#store.motion[at] as number) + 1) % 0x10000;
    this.#store.markMoved(slot);
  }
}
