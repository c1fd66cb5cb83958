import type { Hasher } from '../../../data/hasher.js';
import type { Entity } from '../../../world/world.js';
import type { PairFilter } from '../../corrections/pair-filter.js';
import { length, minus } from '../../geometry/vector.js';
import { Actor, type CharacterController } from './actor.js';
import type { CharacterWorld } from './character-world.js';
import { Displacement } from './displace.js';
import { type Approach, findApproaches, stopProps } from './props.js';
import { Scene } from './scene.js';
import { hashState } from './state.js';

const RESHAPES = /^set(Shape|Radius|Round|Half|Voxel)/;

/** One simulation's characters. */
export class Characters {
  readonly scene: Scene;
  #actors = new Map<Entity, Actor>();
  /** The actors from before a restore. Reusing them saves building their figures again. */
  #former = new Map<Entity, Actor>();

  #approaches: Approach[] = [];

  constructor(readonly physics: CharacterWorld) {
    this.scene = new Scene(physics, (entity) => this.#actors.has(entity));
  }

  add(entity: Entity, controller: CharacterController): void {
    const former = this.#former.get(entity);
    former?.forgetSettings();
    this.#actors.set(
      entity,
      former?.controller === controller ? former : new Actor(entity, controller, this.scene),
    );
  }

  remove(entity: Entity): void {
    this.#actors.delete(entity);
  }

  /** A restore adds them again. */
  clear(): void {
    this.endTick();
    this.#approaches = [];
    this.#former = this.#actors;
    this.#actors = new Map();
  }

  actorOf(controller: object): Actor {
    return this.#actors.get(this.physics.controllers.entityOf(controller)) as Actor;
  }

  /** The game has changed a body, a collider or a controller. */
  noteWrite(wrapper: object, method: string): void {
    const { physics, scene } = this;
    if (wrapper instanceof physics.rapier.Collider) {
      if (RESHAPES.test(method)) scene.noteChange(wrapper.handle);
    } else if (wrapper instanceof physics.rapier.KinematicCharacterController) {
      if (method !== 'move') this.actorOf(wrapper).forgetSettings();
    } else if (method === 'setNextKinematicTranslation') {
      const actor = this.#actors.get(physics.entityOf(wrapper));
      if (!actor) return;
      const now = scene.reader.bodyPose(actor.body);
      const next = scene.reader.nextBodyPose(actor.body);
      scene.noteTravel(actor.entity, length(minus(next.position, now.position)));
    }
  }

  beforeStep(dt: number): void {
    if (this.#actors.size > 0) {
      new Displacement(this.scene, this.#actors, dt).run();
      this.#approaches = findApproaches(this.physics, this.#actors.values());
    }
    this.endTick();
  }

  afterStep(filter: PairFilter): void {
    if (this.#approaches.length > 0) stopProps(this.physics, this.#approaches.splice(0), filter);
  }

  endTick(): void {
    for (const actor of this.#actors.values()) actor.movedAs = undefined;
    this.scene.endTick();
  }

  hash(hasher: Hasher): void {
    for (const { entity, state } of this.#actors.values()) hashState(hasher, entity, state);
  }
}
