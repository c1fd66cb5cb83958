// Character, vehicle and PID controllers. Each belongs to an entity and is rolled back, hashed and freed with it.
import type { Tree } from '../../data/data.js';
import { requireKnownKeys } from '../../data/errors.js';
import type { Entity, Rapier } from '../../world/world.js';
import { findBadNumber } from '../rapier/arguments.js';
import { CONTROLLER_POINTERS, CONTROLLER_SETTINGS, type Raw } from '../rapier/internals.js';
import { collidersOf } from '../rapier/wrap.js';
import type { CharacterController } from './character/actor.js';
import {
  CHARACTER_OPTIONS,
  type Character,
  type CharacterOptions,
  createCharacter,
} from './character/character.js';
import { Characters } from './character/characters.js';
import type { ControlledWorld } from './controlled-world.js';
import { describeVehicle } from './vehicle.js';

export type { CharacterContact } from './character/character.js';
export type { Character, CharacterOptions };

export interface PidOptions {
  kp?: number;
  ki?: number;
  kd?: number;
  axes?: Rapier.PidAxesMask;
}

export interface ControllerTypes {
  character: Character & CharacterController;
  vehicle: Rapier.DynamicRayCastVehicleController;
  pid: Rapier.PidController;
}
type ControllerType = keyof ControllerTypes;
const TYPES: ControllerType[] = ['character', 'vehicle', 'pid'];

type Controller = {
  [Type in ControllerType]: {
    readonly entity: Entity;
    readonly type: Type;
    readonly wrapper: ControllerTypes[Type];
  };
}[ControllerType];

/** A wrapper's fields outside the heap: its settings, and its pointers. */
export interface PortableController {
  readonly entity: Entity;
  readonly type: ControllerType;
  readonly fields: Tree;
}
export type ControllerSnapshot = Controller & PortableController;

const rawsOf = (wrapper: object) =>
  CONTROLLER_POINTERS.filter((key) => key in wrapper).map((key): [string, Raw] => [
    key,
    Reflect.get(wrapper, key),
  ]);
const keyOf = (entity: Entity, type: ControllerType) => entity * TYPES.length + TYPES.indexOf(type);

export class Controllers {
  /** The vehicles that the game has updated in this tick. */
  readonly updated = new Set<object>();
  readonly characters: Characters;
  readonly #byKey = new Map<number, Controller>();
  readonly #byWrapper = new Map<object, Controller>();

  constructor(readonly physics: ControlledWorld) {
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
  ): ControllerTypes[Type] {
    const found = this.#byKey.get(keyOf(entity, type));
    if (found) return found.wrapper as ControllerTypes[Type];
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
    const controller = this.physics.instance.keep(() => this.#create(entity, type, options));
    this.#add(controller);
    return controller.wrapper as ControllerTypes[Type];
  }

  #create(entity: Entity, type: ControllerType, options: CharacterOptions & PidOptions = {}): Controller {
    const { physics } = this;
    const { DynamicRayCastVehicleController: Vehicle, PidController, PidAxesMask } = physics.rapier;
    const { integrationParameters, broadPhase, narrowPhase, bodies, colliders } = physics.world;
    if (type === 'character') return { entity, type, wrapper: createCharacter(physics, options) };
    if (type === 'vehicle') {
      const vehicle = new Vehicle(physics.body(entity), broadPhase, narrowPhase, bodies, colliders);
      return { entity, type, wrapper: Object.assign(vehicle, { _state: [] }) };
    }
    const { kp = 60, ki = 0, kd = 1, axes = PidAxesMask.All } = options;
    return { entity, type, wrapper: new PidController(integrationParameters, bodies, kp, ki, kd, axes) };
  }

  #add(controller: Controller): void {
    this.#byKey.set(keyOf(controller.entity, controller.type), controller);
    this.#byWrapper.set(controller.wrapper, controller);
    if (controller.type === 'character') this.characters.add(controller.entity, controller.wrapper);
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
        wrapper.updateVehicle(dt, this.physics.rapier.QueryFilterFlags.EXCLUDE_SENSORS);
    if (this.updated.size > 0) this.updated.clear();
  }

  /** What each controller carries from tick to tick, for the dump and the hash. Characters hash themselves. */
  describe(withCharacters: boolean): { entity: Entity; type: ControllerType; state: unknown }[] {
    const listed = [...this.#byKey.values()].filter(({ type }) => withCharacters || type !== 'character');
    return listed.map(({ entity, type, wrapper }) => {
      if (type === 'character') return { entity, type, state: wrapper._state };
      if (type === 'pid') return { entity, type, state: null };
      return { entity, type, state: describeVehicle(wrapper) };
    });
  }

  save(): ControllerSnapshot[] {
    return Array.from(this.#byKey.values(), (controller) => {
      const fields: Tree = {};
      for (const key of CONTROLLER_SETTINGS)
        if (key in controller.wrapper) fields[key] = Reflect.get(controller.wrapper, key);
      for (const [key, raw] of rawsOf(controller.wrapper)) fields[key] = raw.__wbg_ptr;
      return { ...controller, fields };
    });
  }

  restore(snapshots: readonly ControllerSnapshot[]): void {
    this.#byKey.clear();
    this.#byWrapper.clear();
    this.updated.clear();
    this.characters.clear();
    for (const snapshot of snapshots) {
      const { wrapper, fields } = snapshot;
      for (const key of CONTROLLER_SETTINGS) if (key in fields) Reflect.set(wrapper, key, fields[key]);
      for (const [key, raw] of rawsOf(wrapper)) raw.__wbg_ptr = fields[key] as number;
      this.#add(snapshot);
    }
  }

  /** Makes wrappers for a checkpoint's controllers. It allocates, so the heap must be restored afterwards. */
  rebuild(controllers: readonly PortableController[]): ControllerSnapshot[] {
    return controllers.map(({ entity, type, fields }) => ({
      ...this.physics.instance.keep(() => this.#create(entity, type)),
      fields,
    }));
  }
}
