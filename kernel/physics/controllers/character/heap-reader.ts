// What characters read of colliders and bodies, straight from Rapier's heap, because a move reads dozens of fields.
import { BODY, BODY_FIELDS, COLLIDER, COLLIDER_FIELDS, COLLIDER_SET } from '#generated/rapier-layout.js';
import { pointerOf } from '../../rapier/internals.js';
import type { CharacterWorld } from './character-world.js';
import { type Transform, unitRotation, type Vector, vectorAt } from './geometry/vector.js';

const FILTER_CONTACT_PAIRS = 1;

export const NO_BODY = -1;
export const BODY_TYPE = { dynamic: 0, fixed: 1, byPosition: 2, byVelocity: 3 };

/** Colliders and bodies are named by the index in their handles. */
export class HeapReader {
  readonly #physics: CharacterWorld;
  readonly #colliderSet: number;
  #floats = new Float32Array(0);

  constructor(physics: CharacterWorld) {
    this.#physics = physics;
    this.#colliderSet = pointerOf(physics.world.colliders.raw) >>> 2;
  }

  #word(at: number): number {
    return this.#physics.heap.words[at] as number;
  }

  #byte(word: number, offset: number): number {
    return this.#physics.heap.bytes[word * 4 + offset] as number;
  }

  #view(): Float32Array {
    if (this.#floats.length === 0)
      this.#floats = new Float32Array(this.#physics.heap.bytes.buffer as ArrayBuffer);
    return this.#floats;
  }

  /** A position follows its rotation. */
  #transform(at: number): Transform {
    const floats = this.#view();
    return {
      position: vectorAt(floats, at + 4),
      rotation: unitRotation(
        floats[at] as number,
        floats[at + 1] as number,
        floats[at + 2] as number,
        floats[at + 3] as number,
      ),
    };
  }

  #collider(index: number): number {
    return (this.#word(this.#colliderSet + COLLIDER_SET.entries) >>> 2) + index * COLLIDER_SET.stride;
  }

  parent(collider: number): number {
    const at = this.#collider(collider);
    return this.#word(at + COLLIDER_FIELDS.hasParent) === 1
      ? this.#word(at + COLLIDER_FIELDS.parent)
      : NO_BODY;
  }

  isSensor(collider: number): boolean {
    return this.#byte(this.#collider(collider), COLLIDER_FIELDS.sensorByte) !== 0;
  }

  /** Its own switch, whatever its body's. */
  isEnabled(collider: number): boolean {
    return this.#byte(this.#collider(collider), COLLIDER.enabledByte) !== COLLIDER.switchedOff;
  }

  filtersContacts(collider: number): boolean {
    return (this.#word(this.#collider(collider) + COLLIDER_FIELDS.hooks) & FILTER_CONTACT_PAIRS) !== 0;
  }

  /** Whether each is in a collision group that the other accepts. */
  groupsMeet(a: number, b: number): boolean {
    const first = this.#collider(a) + COLLIDER_FIELDS.groups;
    const second = this.#collider(b) + COLLIDER_FIELDS.groups;
    return (
      (this.#word(first) & this.#word(second + 1)) !== 0 && (this.#word(second) & this.#word(first + 1)) !== 0
    );
  }

  colliderPose(collider: number): Transform {
    return this.#transform(this.#collider(collider) + COLLIDER.rotation);
  }

  poseOnBody(collider: number): Transform {
    return this.#transform(this.#collider(collider) + COLLIDER_FIELDS.poseOnBody);
  }

  bodyType(body: number): number {
    return body === NO_BODY
      ? BODY_TYPE.fixed
      : this.#byte(this.#physics.motion.address(body), BODY_FIELDS.typeByte);
  }

  bodyPose(body: number, which: 'pose' | 'nextPose'): Transform {
    return this.#transform(
      this.#physics.motion.address(body) + (which === 'pose' ? BODY.rotation : BODY_FIELDS.nextPose),
    );
  }

  /** `center` is the centre of mass, in the world. */
  bodyVector(body: number, which: 'center' | 'linvel' | 'angvel'): Vector {
    return vectorAt(
      this.#view(),
      this.#physics.motion.address(body) + (which === 'center' ? BODY_FIELDS.center : BODY[which]),
    );
  }
}
