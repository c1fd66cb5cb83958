// Reads colliders and bodies straight from Rapier's heap. Its getters are slower, and do not work during a step.
import {
  BODY,
  BODY_FIELDS,
  BODY_SET,
  COLLIDER,
  COLLIDER_FIELDS,
  COLLIDER_SET,
} from '#generated/rapier-layout.js';
import type { Rapier } from '../../world/world.js';
import { rotationAt, type Transform, unitRotation, type Vector, vectorAt } from '../geometry/vector.js';
import type { Heap } from '../heap/heap.js';
import { addressOf } from './internals.js';

const FILTER_CONTACT_PAIRS = 1;

export const NO_BODY = -1;
/** Rapier's `RigidBodyType`, for code that has no instance at hand. */
export const BODY_TYPE = { dynamic: 0, fixed: 1, byPosition: 2, byVelocity: 3, softFrame: 4 };

/** Colliders and bodies are named by the index in their handles. */
export class HeapReader {
  readonly #bodySet: number;
  readonly #colliderSet: number;

  constructor(
    readonly heap: Heap,
    world: Rapier.World,
  ) {
    this.#bodySet = addressOf(world.bodies.raw);
    this.#colliderSet = addressOf(world.colliders.raw);
  }

  /** A position follows its rotation. */
  #transform(at: number): Transform {
    const { floats } = this.heap;
    return { position: vectorAt(floats, at + 4), rotation: unitRotation(rotationAt(floats, at)) };
  }

  /** A body's address. */
  body(index: number): number {
    return this.heap.follow(this.#bodySet + BODY_SET.entries) + index * BODY_SET.stride + BODY_SET.body;
  }

  /** A collider's address. */
  collider(index: number): number {
    return this.heap.follow(this.#colliderSet + COLLIDER_SET.entries) + index * COLLIDER_SET.stride;
  }

  parent(collider: number): number {
    const at = this.collider(collider);
    return this.heap.word(at + COLLIDER_FIELDS.hasParent) === 1
      ? this.heap.word(at + COLLIDER_FIELDS.parent)
      : NO_BODY;
  }

  isSensor(collider: number): boolean {
    return this.heap.byte(this.collider(collider), COLLIDER_FIELDS.sensorByte) !== 0;
  }

  /** Whether it and its body are both enabled. Rapier's `isEnabled` hears of the body's switch only in a step. */
  isEnabled(collider: number): boolean {
    if (this.heap.byte(this.collider(collider), COLLIDER.enabledByte) === COLLIDER.switchedOff) return false;
    const body = this.parent(collider);
    return body === NO_BODY || this.isBodyEnabled(body);
  }

  isBodyEnabled(body: number): boolean {
    return this.heap.byte(this.body(body), BODY.enabledByte) !== 0;
  }

  filtersContacts(collider: number): boolean {
    return (this.heap.word(this.collider(collider) + COLLIDER_FIELDS.hooks) & FILTER_CONTACT_PAIRS) !== 0;
  }

  /** Whether each is in a collision group that the other accepts. */
  groupsMeet(a: number, b: number): boolean {
    const first = this.collider(a) + COLLIDER_FIELDS.groups;
    const second = this.collider(b) + COLLIDER_FIELDS.groups;
    return (
      (this.heap.word(first) & this.heap.word(second + 1)) !== 0 &&
      (this.heap.word(second) & this.heap.word(first + 1)) !== 0
    );
  }

  colliderPose(collider: number): Transform {
    return this.#transform(this.collider(collider) + COLLIDER.rotation);
  }

  poseOnBody(collider: number): Transform {
    return this.#transform(this.collider(collider) + COLLIDER_FIELDS.poseOnBody);
  }

  bodyType(body: number): number {
    return body === NO_BODY ? BODY_TYPE.fixed : this.heap.byte(this.body(body), BODY_FIELDS.typeByte);
  }

  bodyPose(body: number): Transform {
    return this.#transform(this.body(body) + BODY.rotation);
  }

  /** Where the game has sent a kinematic body. */
  nextBodyPose(body: number): Transform {
    return this.#transform(this.body(body) + BODY_FIELDS.nextPose);
  }

  /** `center` is the centre of mass, in the world. */
  bodyVector(body: number, which: 'center' | 'linvel' | 'angvel'): Vector {
    return vectorAt(
      this.heap.floats,
      this.body(body) + (which === 'center' ? BODY_FIELDS.center : BODY[which]),
    );
  }
}
