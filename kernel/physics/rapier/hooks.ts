// The kernel's side of tools/rapier-hooks.ts. Addresses are in 4-byte words, but for those that cross into Rapier.
import {
  BROAD_PHASE,
  COLLIDER,
  HEIGHTFIELD,
  HOOK_CONTEXT,
  JOINT,
  JOINT_SET,
  MANIFOLD,
  RAY,
  RAY_HIT,
  SHAPE_VTABLE,
  SOLVER_CONTACT,
  VEC,
} from '#generated/rapier-layout.js';
import type { Rapier } from '../../world/world.js';
import { Bounds } from '../geometry/bounds.js';
import { scale, vectorAt } from '../geometry/vector.js';
import type { Heap } from '../heap/heap.js';
import { addressOf, indexOfHandle } from './internals.js';

const SCRATCH_BYTES = 64;
/** A few rounding errors of a 32-bit float. */
const NUDGE = 5e-7;

/** With a recycle distance of 0, Rapier would leave the pair's old one in place. */
const NO_RECYCLING = 1e-20;

export interface HookExports {
  __wbindgen_add_to_stack_pointer(bytes: number): number;
  computeAabb(out: number, shape: number, pose: number, slot: number): void;
  /** Returns 0 if the leaf already holds the box. */
  updateLeaf(tree: number, aabb: number, index: number, margin: number): number;
  growHandles(vec: number): void;
  castHeightfieldRay(out: number, field: number, ray: number, maxTime: number, solid: number): void;
}

/** Says whether to drop a contact, given its point on one collider and the normal out of that collider. */
export type ContactTest = (point: Rapier.Vector, normal: Rapier.Vector, distance: number) => boolean;

export class RapierHooks {
  /** Gives the test for the contacts of the collider with this index, if it has one. */
  contactTestFor: (index: number) => ContactTest | undefined = () => undefined;

  constructor(
    readonly exports: HookExports,
    readonly heap: Heap,
  ) {}

  #float(at: number): number {
    return this.heap.floats[at] as number;
  }

  #vector(at: number): Rapier.Vector {
    return vectorAt(this.heap.floats, at);
  }

  /** Lends `work` some words of Rapier's stack. */
  #withScratch<T>(work: (scratch: number) => T): T {
    const move = this.exports.__wbindgen_add_to_stack_pointer;
    const result = work(move(-SCRATCH_BYTES) >>> 2);
    move(SCRATCH_BYTES);
    return result;
  }

  /** A shape follows the two reference counts of its `Arc`. */
  #shape(collider: number): number {
    const align = this.heap.word(this.heap.follow(collider + COLLIDER.vtable) + SHAPE_VTABLE.align);
    return this.heap.follow(collider + COLLIDER.shape) + Math.max(8, align) / 4;
  }

  #writeAabb(out: number, collider: number): void {
    const slot = this.heap.word(this.heap.follow(collider + COLLIDER.vtable) + SHAPE_VTABLE.computeAabb);
    this.exports.computeAabb(out * 4, this.#shape(collider) * 4, (collider + COLLIDER.rotation) * 4, slot);
  }

  boundsOf(collider: number): Bounds {
    return this.#withScratch((aabb) => {
      this.#writeAabb(aabb, collider);
      const min = this.#vector(aabb);
      const max = this.#vector(aabb + 3);
      return new Bounds(min.x, min.y, min.z, max.x, max.y, max.z);
    });
  }

  /**
   * Makes a collider's leaf in the search tree hold its box and `reach` around it, as Rapier does after a step.
   * A leaf that has to change gets `margin` more, and the next step looks for its pairs.
   */
  updateLeaf(world: Rapier.World, collider: number, index: number, reach: number, margin: number): void {
    const broadPhase = addressOf(world.broadPhase.raw);
    const changed = this.#withScratch((aabb) => {
      this.#writeAabb(aabb, collider);
      const { floats } = this.heap;
      for (let at = 0; at < 6; at++) {
        floats[aabb + at] = this.#float(aabb + at) + (at < 3 ? -reach : reach);
        // Such a box would corrupt the tree. The step reports its body.
        if (!Number.isFinite(floats[aabb + at])) return false;
      }
      return (
        (this.exports.updateLeaf((broadPhase + BROAD_PHASE.tree) * 4, aabb * 4, index, margin) & 0xff) !== 0
      );
    });
    if (!changed) return;
    const pending = broadPhase + BROAD_PHASE.pending;
    const length = this.heap.word(pending + VEC.length);
    if (length === this.heap.word(pending + VEC.capacity)) this.exports.growHandles(pending * 4);
    const item = this.heap.follow(pending + VEC.items) + length * 2;
    this.heap.write(item, index);
    this.heap.write(item + 1, this.heap.word(collider + COLLIDER.generation));
    this.heap.write(pending + VEC.length, length + 1);
  }

  /** Rapier reuses a manifold's points while its two normals still oppose each other. */
  invalidate(manifold: Rapier.TempContactManifold): void {
    const normal = this.heap.follow(addressOf(manifold.raw) + 1) + MANIFOLD.localNormal2;
    for (let axis = 0; axis < 3; axis++) this.heap.write(normal + axis, 0);
  }

  /** The free axes of a joint that is not yet in a set, as a `JointAxesMask`. */
  freeAxes(rawJoint: unknown): number {
    return ~this.heap.byte(addressOf(rawJoint) + JOINT.start, JOINT.lockedAxesByte) & 0b111111;
  }

  /** Rapier has just made the joint, so its page is marked already. */
  limitAxis(rawJoint: unknown, axis: number, min: number, max: number): void {
    const joint = addressOf(rawJoint) + JOINT.start;
    this.heap.bytes[joint * 4 + JOINT.limitedAxesByte] =
      this.heap.byte(joint, JOINT.limitedAxesByte) | (1 << axis);
    this.heap.floats.set([min, max], joint + JOINT.limits + axis * JOINT.limitStride);
  }

  /** `ImpulseJoint::set_enabled`, which Rapier's JavaScript leaves out. */
  setJointEnabled({ impulseJoints: { raw } }: Rapier.World, handle: number, enabled: boolean): void {
    const set = addressOf(raw);
    const slot = this.heap.follow(set + JOINT_SET.slots) + indexOfHandle(handle) * JOINT_SET.slotStride;
    const joint =
      this.heap.follow(set + JOINT_SET.entries) +
      this.heap.word(slot + JOINT_SET.slotEntry) * JOINT_SET.stride;
    const at = joint * 4 + JOINT_SET.enabledByte;
    const value = enabled ? JOINT_SET.on : JOINT_SET.off;
    if (this.heap.bytes[at] === value) return;
    // Any setter tells the set that the joint has changed, and marks its page.
    raw.jointSetContactsEnabled(handle, raw.jointContactsEnabled(handle));
    this.heap.bytes[at] = value;
  }

  /**
   * Called in a step, for each manifold of a collider with the hook. Rapier has just written, and marked, its contacts.
   * Returns how far the pair may move before it is looked at again: a dropped contact may be needed after any move.
   */
  modifyContacts(address: number, recycleDistance: number): number {
    const { heap } = this;
    const context = address >>> 2;
    if (heap.word(context + HOOK_CONTEXT.manifold) === 0) return recycleDistance;
    const contacts = heap.follow(context + HOOK_CONTEXT.contacts);
    const count = heap.word(contacts + VEC.length);
    if (count === 0) return recycleDistance;
    const normal = this.#vector(heap.follow(context + HOOK_CONTEXT.normal));
    this.#dropContacts(contacts, heap.word(context + HOOK_CONTEXT.collider1), SOLVER_CONTACT.point1, normal);
    this.#dropContacts(
      contacts,
      heap.word(context + HOOK_CONTEXT.collider2),
      SOLVER_CONTACT.point2,
      scale(normal, -1),
    );
    return heap.word(contacts + VEC.length) < count
      ? Math.min(recycleDistance, NO_RECYCLING)
      : recycleDistance;
  }

  #dropContacts(contacts: number, collider: number, point: number, normal: Rapier.Vector): void {
    const { heap } = this;
    const drops = this.contactTestFor(collider);
    if (!drops) return;
    const { stride, distance } = SOLVER_CONTACT;
    const first = heap.follow(contacts + VEC.items);
    const end = first + heap.word(contacts + VEC.length) * stride;
    let kept = first;
    for (let at = first; at < end; at += stride) {
      if (drops(this.#vector(at + point), normal, this.#float(at + distance))) continue;
      if (kept < at) heap.words.copyWithin(kept, at, at + stride);
      kept += stride;
    }
    heap.words[contacts + VEC.length] = (kept - first) / stride;
  }

  /**
   * Rapier's walk over a heightfield loses its way when the ray is within rounding of a grid line.
   * So a twin is cast a hair aside, and counts if it hits what the ray itself has slipped through.
   */
  onHeightfieldRay(out: number, field: number, ray: number, maxTime: number, solid: number): void {
    const { castHeightfieldRay } = this.exports;
    castHeightfieldRay(out, field, ray, maxTime, solid);
    this.#withScratch((twin) => {
      const { floats } = this.heap;
      floats.copyWithin(twin, ray >>> 2, (ray >>> 2) + RAY.size);
      const { x, z } = this.#vector(twin);
      const size = this.#vector((field >>> 2) + HEIGHTFIELD.scale);
      const nudge = NUDGE * Math.max(size.x, size.z, Math.abs(x), Math.abs(z));
      // Towards the middle, to stay on the field, and at an angle that no grid line or diagonal has.
      floats[twin] = x + (x > 0 ? -nudge : nudge);
      floats[twin + 2] = z + (z > 0 ? -nudge : nudge) * Math.SQRT2;

      const hit = out >>> 2;
      const along = this.#vector(twin + RAY.direction);
      const speed = Math.abs(along.x) + Math.abs(along.y) + Math.abs(along.z);
      const before =
        this.heap.word(hit) === RAY_HIT.none
          ? maxTime
          : this.#float(hit + RAY_HIT.time) - (100 * nudge) / speed;
      if (!(before >= 0)) return;
      const twinHit = twin + RAY.size;
      castHeightfieldRay(twinHit * 4, field, twin * 4, before, solid);
      if (this.heap.word(twinHit) !== RAY_HIT.none)
        this.heap.words.copyWithin(hit, twinHit, twinHit + RAY_HIT.size);
    });
  }
}
