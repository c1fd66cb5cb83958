// Character, vehicle and PID controllers. Each belongs to an entity and is rolled back, hashed and freed with it.
import type { Tree } from '../../data/data.js';
import { requireKnownKeys } from '../../data/errors.js';
import type { Entity, Rapier } from '../../world/world.js';
import { collidersOf } from '../corrections/wrap.js';
import { findBadNumber } from '../rapier/arguments.js';
import type { RapierInstance } from '../rapier/instance.js';
import type { Raw } from '../rapier/internals.js';
import type { Controller as CharacterController } from './character/actor.js';
import {
  CHARACTER_OPTIONS,
  type Character,
  type CharacterOptions,
  createCharacter,
} from './character/character.js';
import { Characters } from './character/characters.js';
import type { ControlledWorld } from './controlled-world.js';

export type { CharacterContact } from './character/character.js';
export type { Character, CharacterOptions };

export interface PidOptions {
  kp?: number;
  ki?: number;
  kd?: number;
  axes?: Rapier.PidAxesMask;
}

interface Types {
  character: Character;
  vehicle: Rapier.DynamicRayCastVehicleController;
  pid: Rapier.PidController;
}
type ControllerType = keyof Types;
const TYPES: ControllerType[] = ['character', 'vehicle', 'pid'];

interface Controller {
  readonly entity: Entity;
  readonly type: ControllerType;
  readonly wrapper: Tree;
}

/** A wrapper's fields outside the heap: its settings, and its pointers. */
export interface PortableController {
  readonly entity: Entity;
  readonly type: ControllerType;
  readonly fields: Tree;
}
export type ControllerSnapshot = Controller & PortableController;

const SETTINGS = ['_applyImpulsesToDynamicBodies', '_characterMass', '_state'];
const POINTERS = ['raw', 'rawCharacterCollision'];
const rawsOf = (wrapper: Tree) =>
  POINTERS.flatMap((key) => (wrapper[key] ? [[key, wrapper[key] as Raw] as const] : []));
const keyOf = (entity: Entity, type: ControllerType) => entity * TYPES.length + TYPES.indexOf(type);

export class Controllers {
  /** The vehicles that the game has updated in this tick. */
  readonly updated = new Set<object>();
  readonly characters: Characters;
  readonly #byKey = new Map<number, Controller>();
  readonly #byWrapper = new Map<object, Controller>();

  constructor(
    readonly instance: RapierInstance,
    readonly physics: ControlledWorld,
  ) {
    this.characters = new Characters(physics);
  }

  holds(wrapper: object): boolean {
    return this.#byWrapper.has(wrapper);
  }

  entityOf(wrapper: object): Entity {
    return this.#byWrapper.get(wrapper)?.entity ?? 0;
  }

  get<Type extends ControllerType>(
    entity: Entity,
    type: Type,
    options: CharacterOptions & PidOptions = {},
  ): Types[Type] {
    const found = this.#byKey.get(keyOf(entity, type));
    if (found) return found.wrapper as unknown as Types[Type];
    const body = this.physics.body(entity);
    this.physics.beforeWrite(`the first world.${type}`);
    requireKnownKeys(
      `${type} option`,
      options,
      type === 'pid' ? ['kp', 'ki', 'kd', 'axes'] : CHARACTER_OPTIONS,
    );
    const isEndless = (collider: Rapier.Collider) =>
      collider.shapeType() === this.physics.rapier.ShapeType.HalfSpace;
    if (type === 'character' && collidersOf(body).some(isEndless))
      throw new Error('world.character: a half-space cannot be a character; use a capsule');
    const problem = findBadNumber(options);
    if (problem) throw new Error(`world.${type}: options${problem}`);
    const wrapper = this.instance.keep(() => this.#create(type, body, options));
    this.#add({ entity, type, wrapper: wrapper as unknown as Tree });
    return wrapper as Types[Type];
  }

  #create(type: ControllerType, body: Rapier.RigidBody, options: CharacterOptions & PidOptions): object {
    const { rapier } = this.instance;
    const { integrationParameters, broadPhase, narrowPhase, bodies, colliders } = this.physics.world;
    if (type === 'character') return createCharacter(this.physics, options);
    if (type === 'vehicle')
      return new rapier.DynamicRayCastVehicleController(body, broadPhase, narrowPhase, bodies, colliders);
    const { kp = 60, ki = 0, kd = 1, axes = rapier.PidAxesMask.All } = options;
    return new rapier.PidController(integrationParameters, bodies, kp, ki, kd, axes);
  }

  #add(controller: Controller): void {
    this.#byKey.set(keyOf(controller.entity, controller.type), controller);
    this.#byWrapper.set(controller.wrapper, controller);
    if (controller.type === 'character')
      this.characters.add(controller.entity, controller.wrapper as unknown as CharacterController);
  }

  remove(entity: Entity): void {
    for (const type of this.#byKey.size > 0 ? TYPES : []) {
      const controller = this.#byKey.get(keyOf(entity, type));
      if (!controller) continue;
      for (const [, raw] of rawsOf(controller.wrapper)) raw.free();
      this.#byKey.delete(keyOf(entity, type));
      this.#byWrapper.delete(controller.wrapper);
      this.characters.remove(entity);
    }
  }

  /** Carries characters with their platforms, and updates each vehicle that the game has not. */
  beforeStep(dt: number): void {
    this.characters.beforeStep(dt);
    for (const { type, wrapper } of this.#byKey.values())
      if (type === 'vehicle' && !this.updated.has(wrapper))
        (wrapper as unknown as Types['vehicle']).updateVehicle(
          dt,
          this.instance.rapier.QueryFilterFlags.EXCLUDE_SENSORS,
        );
    if (this.updated.size > 0) this.updated.clear();
  }

  /** What each controller carries from tick to tick, for the dump and the hash. Characters hash themselves. */
  describe(withCharacters: boolean): { entity: Entity; type: ControllerType; state: unknown }[] {
    const listed = [...this.#byKey.values()].filter(({ type }) => withCharacters || type !== 'character');
    return listed.map(({ entity, type, wrapper }) => {
      if (type === 'character') return { entity, type, state: wrapper._state };
      if (type === 'pid') return { entity, type, state: null };
      const vehicle = wrapper as unknown as Types['vehicle'];
      const wheels = Array.from({ length: vehicle.numWheels() }, (_, wheel) => ({
        rotation: vehicle.wheelRotation(wheel),
        suspension: vehicle.wheelSuspensionLength(wheel),
        steering: vehicle.wheelSteering(wheel),
        engine: vehicle.wheelEngineForce(wheel),
        brake: vehicle.wheelBrake(wheel),
      }));
      return { entity, type, state: { speed: vehicle.currentVehicleSpeed(), wheels } };
    });
  }

  save(): ControllerSnapshot[] {
    return Array.from(this.#byKey.values(), (controller) => {
      const fields: Tree = {};
      for (const key of SETTINGS) if (key in controller.wrapper) fields[key] = controller.wrapper[key];
      for (const [key, raw] of rawsOf(controller.wrapper)) fields[key] = raw.__wbg_ptr;
      return { ...controller, fields };
    });
  }

  restore(snapshots: readonly ControllerSnapshot[]): void {
    this.#byKey.clear();
    this.#byWrapper.clear();
    this.updated.clear();
    this.characters.clear();
    for (const { entity, type, wrapper, fields } of snapshots) {
      for (const key of SETTINGS) if (key in fields) wrapper[key] = fields[key];
      for (const [key, raw] of rawsOf(wrapper)) raw.__wbg_ptr = fields[key] as number;
      this.#add({ entity, type, wrapper });
    }
  }

  /** Makes wrappers for a checkpoint's controllers. It allocates, so the heap must be restored afterwards. */
  rebuild(controllers: readonly PortableController[]): ControllerSnapshot[] {
    return controllers.map((controller) => ({
      ...controller,
      wrapper: this.instance.keep(() =>
        this.#create(controller.type, this.physics.body(controller.entity), {}),
      ) as Tree,
    }));
  }
}
