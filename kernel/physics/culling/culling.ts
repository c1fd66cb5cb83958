// Leaves far bodies out of a client's predicted steps. Disabling them would cost a whole step, end their contacts and hide
// them from queries. So they are only struck off Rapier's list of awake bodies, and pass for fixed while it steps.
// Only a restore undoes that.
import { BODY, BODY_FIELDS, BODY_SET, CULLING, ISLANDS } from '#generated/rapier-layout.js';
import { SLOT_MASK } from '../../data/limits.js';
import type { TableSnapshot } from '../../data/table.js';
import type { Collision, Entity } from '../../world/world.js';
import type { PhysicsWorld } from '../bodies/physics-world.js';
import { BODY_TYPE } from '../rapier/heap-reader.js';
import { addressOf, indexOfHandle } from '../rapier/internals.js';
import { findFar, linksOf, type Surroundings } from './near.js';

/** Rapier's mark for a body in no list. It puts such a body among the awake ones when the game changes it. */
const UNLISTED = 0xffff_ffff;
/** A list that does not exist, so Rapier finds nothing to wake, join or leave. */
const FROZEN = UNLISTED - 1;

export class Culling {
  /** From `freeze` to the next restore, the world is not exact. */
  active = false;
  /** The indices of the frozen bodies. */
  #frozen: number[] = [];
  /** Who owned the bodies when that list was last checked. */
  #owners: TableSnapshot<Entity> = [];
  /** Whether a body has been frozen or thawed since the last step. */
  #borderMoved = false;

  constructor(readonly physics: PhysicsWorld) {}

  /** Freezes the far dynamic bodies, and returns all far entities. The rules go on moving the kinematic ones. */
  freeze(surroundings: Surroundings): Entity[] {
    const { heap, reader, registry } = this.physics;
    const far = findFar(this.physics, surroundings);
    this.#frozen = far.filter((index) => reader.bodyType(index) === BODY_TYPE.dynamic);
    this.#owners = registry.bodyOwners.save();
    this.active = true;
    this.#borderMoved = true;
    for (const index of this.#frozen) {
      const body = reader.body(index);
      heap.write(body + CULLING.list, FROZEN);
      heap.write(body + CULLING.placeInList, UNLISTED);
    }
    if (this.#frozen.length > 0) this.#compactAwakeList();
    return far.map((index) => registry.bodyOwners.get(index) as Entity);
  }

  /** The heap is being restored. */
  forget(): void {
    this.active = false;
    this.#frozen.length = 0;
  }

  #isFrozen(index: number): boolean {
    const { heap, reader } = this.physics;
    return heap.word(reader.body(index) + CULLING.list) === FROZEN;
  }

  /** Takes the frozen bodies out of the awake list, and renumbers the rest. */
  #compactAwakeList(): void {
    const { heap, reader, motion, world } = this.physics;
    const awake = motion.awake();
    const first = awake.byteOffset >>> 2;
    let count = 0;
    for (let at = 0; at < awake.length; at += 2) {
      const index = awake[at] as number;
      if (this.#isFrozen(index)) continue;
      heap.write(first + count * 2, index);
      heap.write(first + count * 2 + 1, awake[at + 1] as number);
      heap.write(reader.body(index) + CULLING.placeInList, count++);
    }
    const islands = addressOf(world.islands.raw);
    heap.write(motion.awakeIsland() + ISLANDS.count, count);
    if (count === 0) heap.write(islands + ISLANDS.hasAwake, 0);
    heap.write(islands + CULLING.awakeEpoch, heap.word(islands + CULLING.awakeEpoch) + 1);
  }

  /** Runs a step of the bodies that are not frozen. */
  around(step: () => void): void {
    if (this.#frozen.length === 0) {
      step();
      return;
    }
    const { heap, world, collisions } = this.physics;
    const recycling = addressOf(world.integrationParameters.raw) + CULLING.recycleDistance;
    const recycleDistance = heap.word(recycling);
    this.#dropRemoved();
    this.#thawLinks();
    this.#keepAwake();
    // Rapier would reuse contacts that it made for two dynamic bodies.
    if (this.#borderMoved) heap.write(recycling, 0);
    this.#borderMoved = false;
    this.#changeType(BODY_TYPE.dynamic, BODY_TYPE.fixed);
    try {
      step();
    } finally {
      this.#changeType(BODY_TYPE.fixed, BODY_TYPE.dynamic);
      heap.write(recycling, recycleDistance);
    }
    const { last } = collisions;
    if (last.list.some(this.#isFalseStop))
      collisions.last = { ...last, list: Object.freeze(last.list.filter((one) => !this.#isFalseStop(one))) };
  }

  /** An island sleeps as a whole, which it cannot do with members that are off the list. */
  #keepAwake(): void {
    const { heap, reader, motion } = this.physics;
    const awake = motion.awake();
    for (let at = 0; at < awake.length; at += 2) {
      const body = reader.body(awake[at] as number);
      heap.write(body + CULLING.secondsAtRest, 0);
      heap.bytes[(body + BODY.sleeping) * 4] = 0;
    }
  }

  #dropRemoved(): void {
    const { bodyOwners } = this.physics.registry;
    if (bodyOwners.save() === this.#owners) return;
    this.#owners = bodyOwners.save();
    this.#frozen = this.#frozen.filter(
      (index) => bodyOwners.get(index) !== undefined && this.#isFrozen(index),
    );
  }

  /** Rapier panics on a multibody's link that is not in its list, and the game may just have made one. */
  #thawLinks(): void {
    const { heap, reader, world } = this.physics;
    for (const handle of linksOf(this.physics)) {
      const index = indexOfHandle(handle);
      if (!this.#isFrozen(index)) continue;
      heap.write(reader.body(index) + CULLING.list, UNLISTED);
      world.bodies.raw.rbWakeUp(handle);
      this.#frozen = this.#frozen.filter((other) => other !== index);
      this.#borderMoved = true;
    }
  }

  /**
   * Marks no page, since each change is undone within the step.
   * A body whose type the game has changed is given back to Rapier.
   */
  #changeType(from: number, to: number): void {
    const { heap, reader } = this.physics;
    const { bytes } = heap;
    const firstType = reader.body(0) * 4 + BODY_FIELDS.typeByte;
    const strideBytes = BODY_SET.stride * 4;
    const frozen = this.#frozen;
    let kept = 0;
    for (const index of frozen) {
      const type = firstType + index * strideBytes;
      if (bytes[type] === from) {
        bytes[type] = to;
        frozen[kept++] = index;
      } else heap.write(reader.body(index) + CULLING.list, UNLISTED);
    }
    frozen.length = kept;
  }

  /** Rapier finds no contact between a fixed body and a kinematic one, so it reports that theirs has ended. */
  readonly #isFalseStop = ({ a, b, started }: Collision): boolean => {
    if (started) return false;
    const { reader, registry, host } = this.physics;
    const [first, second] = [a, b].map((entity) =>
      host.store.alive(entity) ? registry.bodies.get(entity & SLOT_MASK) : undefined,
    );
    if (first === undefined || second === undefined) return false;
    const indices = [first, second].map(indexOfHandle);
    const isSimulated = (index: number) =>
      !this.#isFrozen(index) && reader.bodyType(index) === BODY_TYPE.dynamic;
    return indices.some((index) => this.#isFrozen(index)) && !indices.some(isSimulated);
  };
}
