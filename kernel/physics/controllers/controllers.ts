// Character, vehicle and PID controllers. Each belongs to an entity and is rolled back, hashed and freed with it.
import type { Tree } from '../../data/data.js';
import { requireKnownKeys } from '../../data/errors.js';
import type { Entity, Rapier } from '../../world/world.js';
import type { Physics } from '../physics.js';
import { findBadNumber } from '../rapier/arguments.js';
import type { RapierInstance } from '../rapier/instance.js';
import type { Raw } from '../rapier/internals.js';
import { carry } from './character.js';

export interface CharacterOptions {
  /** The gap kept around the collider. Default 0.02. */
  offset?: number;
  /** The highest ledge that it steps onto. Default 0: none. */
  stepHeight?: number;
  /** How far it follows the ground downwards. Default 0: not at all. */
  snapToGround?: number;
  /** The steepest slope that it climbs, and the gentlest that it slides on, in radians. Default 45 degrees. */
  maxSlope?: number;
  /** With a mass, it pushes dynamic bodies. */
  mass?: number;
}

export interface PidOptions {
  kp?: number;
  ki?: number;
  kd?: number;
  axes?: Rapier.PidAxesMask;
}

export interface Character extends Rapier.KinematicCharacterController {
  /** Slides the entity's first solid collider along what it meets, and moves its kinematic body there. Returns the way made.
   * A kinematic body that it stands on carries it in addition. */
  move(translation: Rapier.Vector): Rapier.Vector;
  /** Whether the last move ended on the ground. */
  readonly grounded: boolean;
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

const SETTINGS = ['_applyImpulsesToDynamicBodies', '_characterMass'];
const POINTERS = ['raw', 'rawCharacterCollision'];
const rawsOf = (wrapper: Tree) =>
  POINTERS.flatMap((key) => (wrapper[key] ? [[key, wrapper[key] as Raw] as const] : []));
const keyOf = (entity: Entity, type: ControllerType) => entity * TYPES.length + TYPES.indexOf(type);

export class Controllers {
  /** The vehicles that the game has updated in this tick. */
  readonly updated = new Set<object>();
  /** The kinematic body that each character has stepped onto in this tick. */
  readonly rides = new Map<Rapier.RigidBody, Rapier.RigidBody>();
  readonly #byKey = new Map<number, Controller>();
  readonly #byWrapper = new Map<object, Controller>();

  constructor(
    readonly instance: RapierInstance,
    readonly physics: Physics,
  ) {}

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
      type === 'pid'
        ? ['kp', 'ki', 'kd', 'axes']
        : ['offset', 'stepHeight', 'snapToGround', 'maxSlope', 'mass'],
    );
    const problem = findBadNumber(options);
    if (problem) throw new Error(`world.${type}: options${problem}`);
    const wrapper = this.instance.keep(() => this.#create(type, body, options));
    this.#add({ entity, type, wrapper: wrapper as unknown as Tree });
    return wrapper as Types[Type];
  }

  #create(type: ControllerType, body: Rapier.RigidBody, options: CharacterOptions & PidOptions): object {
    const { rapier } = this.instance;
    const { integrationParameters, broadPhase, narrowPhase, bodies, colliders } = this.physics.world;
    if (type === 'vehicle')
      return new rapier.DynamicRayCastVehicleController(body, broadPhase, narrowPhase, bodies, colliders);
    const {
      kp = 60,
      ki = 0,
      kd = 1,
      axes = rapier.PidAxesMask.All,
      offset = 0.02,
      stepHeight,
      snapToGround,
      maxSlope,
      mass,
    } = options;
    if (type === 'pid') return new rapier.PidController(integrationParameters, bodies, kp, ki, kd, axes);
    const character = new rapier.KinematicCharacterController(
      offset,
      integrationParameters,
      broadPhase,
      narrowPhase,
      bodies,
      colliders,
    );
    if (stepHeight) character.enableAutostep(stepHeight, stepHeight / 2, false);
    if (snapToGround) character.enableSnapToGround(snapToGround);
    else character.disableSnapToGround();
    if (maxSlope !== undefined) {
      character.setMaxSlopeClimbAngle(maxSlope);
      character.setMinSlopeSlideAngle(maxSlope);
    }
    character.setApplyImpulsesToDynamicBodies(mass !== undefined);
    character.setCharacterMass(mass ?? null);
    return character;
  }

  #add(controller: Controller): void {
    this.#byKey.set(keyOf(controller.entity, controller.type), controller);
    this.#byWrapper.set(controller.wrapper, controller);
  }

  remove(entity: Entity): void {
    for (const type of this.#byKey.size > 0 ? TYPES : []) {
      const controller = this.#byKey.get(keyOf(entity, type));
      if (!controller) continue;
      for (const [, raw] of rawsOf(controller.wrapper)) raw.free();
      this.#byKey.delete(keyOf(entity, type));
      this.#byWrapper.delete(controller.wrapper);
    }
  }

  /** Carries characters with their platforms, and updates each vehicle that the game has not. */
  beforeStep(dt: number): void {
    for (const [rider, platform] of this.rides) {
      if (this.physics.holds(rider) && this.physics.holds(platform))
        carry(this.instance.rapier, rider, platform, dt);
      this.rides.delete(rider);
    }
    for (const { type, wrapper } of this.#byKey.values())
      if (type === 'vehicle' && !this.updated.has(wrapper))
        (wrapper as unknown as Types['vehicle']).updateVehicle(
          dt,
          this.instance.rapier.QueryFilterFlags.EXCLUDE_SENSORS,
        );
    if (this.updated.size > 0) this.updated.clear();
  }

  /** What each controller carries from tick to tick, for the hash and the dump. */
  describe(): { entity: Entity; type: ControllerType; state: unknown }[] {
    return Array.from(this.#byKey.values(), ({ entity, type, wrapper }) => {
      if (type === 'pid') return { entity, type, state: null };
      const { character, vehicle } = { [type]: wrapper } as unknown as Partial<Types>;
      if (character)
        return {
          entity,
          type,
          state: { grounded: character.computedGrounded(), movement: character.computedMovement() },
        };
      const wheels = Array.from({ length: vehicle?.numWheels() ?? 0 }, (_, wheel) => ({
        rotation: vehicle?.wheelRotation(wheel),
        suspension: vehicle?.wheelSuspensionLength(wheel),
        steering: vehicle?.wheelSteering(wheel),
        engine: vehicle?.wheelEngineForce(wheel),
        brake: vehicle?.wheelBrake(wheel),
      }));
      return { entity, type, state: { speed: vehicle?.currentVehicleSpeed(), wheels } };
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
    this.rides.clear();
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
