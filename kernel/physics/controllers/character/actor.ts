// One character: its controller, its body, and what is cached of them.
import { SLOT_MASK } from '../../../data/limits.js';
import type { Entity, Rapier } from '../../../world/world.js';
import {
  compose,
  equalTransforms,
  length,
  minus,
  type Rotation,
  type Vector,
  ZERO,
} from '../../geometry/vector.js';
import { BODY_TYPE } from '../../rapier/heap-reader.js';
import { indexOfHandle } from '../../rapier/internals.js';
import { Figure } from './figure.js';
import type { Scene } from './scene.js';
import { type CharacterSettings, readSettings } from './settings.js';
import type { Solid } from './solid.js';
import type { CharacterState } from './state.js';

/** Snapshots save `_state` with the wrapper's other fields. */
export type CharacterController = Rapier.KinematicCharacterController & { _state: CharacterState };

export class Actor {
  /** The index of its body. */
  readonly body: number;
  /** The rotation with which it has moved in this tick, if it has. */
  movedAs: Rotation | undefined;
  readonly #handle: number;
  readonly #scene: Scene;
  #settings: CharacterSettings | undefined;
  #figure: Figure | undefined;

  constructor(
    readonly entity: Entity,
    readonly controller: CharacterController,
    scene: Scene,
  ) {
    this.#scene = scene;
    this.#handle = scene.physics.registry.bodies.get(entity & SLOT_MASK) as number;
    this.body = indexOfHandle(this.#handle);
  }

  get state(): CharacterState {
    return this.controller._state;
  }

  set state(state: CharacterState) {
    this.controller._state = state;
  }

  get settings(): CharacterSettings {
    this.#settings ??= readSettings(this.controller);
    return this.#settings;
  }

  forgetSettings(): void {
    this.#settings = undefined;
  }

  /** Undefined if it pushes nothing. */
  get mass(): number | undefined {
    if (!this.controller.applyImpulsesToDynamicBodies()) return undefined;
    return this.controller.characterMass() ?? this.#scene.physics.body(this.entity).mass();
  }

  /** Its first collider that is no sensor. Undefined if it has none, or its body is not moved by position. */
  solid(): Solid | undefined {
    const scene = this.#scene;
    if (scene.reader.bodyType(this.body) !== BODY_TYPE.byPosition) return undefined;
    const { raw } = scene.physics.world.bodies;
    for (let index = 0, count = raw.rbNumColliders(this.#handle); index < count; index++) {
      const handle = raw.rbCollider(this.#handle, index);
      if (!scene.reader.isSensor(indexOfHandle(handle))) return scene.solid(handle);
    }
    return undefined;
  }

  figure(solid: Solid, rotation: Rotation): Figure {
    const shape = solid.pieces;
    const pose = compose({ position: ZERO, rotation }, this.#scene.reader.poseOnBody(solid.index));
    const { up } = this.settings;
    const known = this.#figure;
    if (known?.shape === shape && known.up === up && equalTransforms(known.pose, pose)) return known;
    this.#figure = new Figure(shape, pose, up);
    return this.#figure;
  }

  /** Sets where its body goes in the coming step. */
  sendTo(position: Vector): void {
    const scene = this.#scene;
    scene.physics.world.bodies.raw.rbSetNextKinematicTranslation(
      this.#handle,
      position.x,
      position.y,
      position.z,
    );
    scene.noteTravel(this.entity, length(minus(position, scene.reader.bodyPose(this.body).position)));
  }
}
