import type { Entity, Pose, Rapier, Spawn } from '../world/world.js';
import { Collisions } from './bodies/collisions.js';
import type { PhysicsHost } from './bodies/physics-world.js';
import { Registry } from './bodies/registry.js';
import { Controllers } from './controllers/controllers.js';
import { Corrections } from './corrections/corrections.js';
import { Culling } from './culling/culling.js';
import { toRotation, toVector } from './geometry/vector.js';
import type { Heap } from './heap/heap.js';
import { checkBody, checkCollider } from './limits.js';
import { checkRotation } from './rapier/arguments.js';
import { guardGravity } from './rapier/fields.js';
import { explainTrap } from './rapier/guards.js';
import { Handles } from './rapier/handles.js';
import { HeapReader } from './rapier/heap-reader.js';
import type { RapierInstance } from './rapier/instance.js';
import { indexOfHandle, type RapierNamespace, SETS, type SetName, type Wrapper } from './rapier/internals.js';
import { MotionReader } from './rapier/motion.js';
import { PhysicsSnapshots } from './snapshots/snapshots.js';
import { trackExistingSoftBodies } from './soft-bodies.js';
import { retireHandleZero, stepInPlace, stepPipeline } from './step.js';

export type { PhysicsHost };

const CHANGES_APPEARANCE = /^set(Shape|Radius|Round|Half|Voxel|Sensor|Translation|Rotation)/;
const MOVES = /^set(Translation|Rotation)/;

/** One simulation's Rapier world, tied to its entities. */
export class Physics {
  readonly rapier: RapierNamespace;
  readonly heap: Heap;
  readonly world: Rapier.World;
  readonly handles = {} as Record<SetName, Handles>;
  readonly reader: HeapReader;
  readonly registry: Registry;
  readonly controllers: Controllers;
  readonly collisions: Collisions;
  readonly corrections: Corrections;
  readonly snapshots: PhysicsSnapshots;
  readonly motion: MotionReader;
  readonly culling = new Culling(this);
  /** A bit for each `ShapeType` that a collider has ever had. */
  shapesMade = 0;
  /** The world, and its sets, phases and parameters. */
  readonly #members: ReadonlySet<object>;

  /** In setup: something changed that the contacts do not show yet. */
  contactsAreStale = false;
  /** A trap leaves the heap half written, so the tick fails even if the game catches the error. */
  #trap: Error | undefined;

  constructor(
    readonly instance: RapierInstance,
    readonly host: PhysicsHost,
    readonly dispose: () => void,
  ) {
    const { rapier, heap } = instance;
    const { gravity = [0, -9.81, 0] } = host.game.rules;
    instance.owner = this;
    this.rapier = rapier;
    this.heap = heap;
    this.world = instance.keep(() => new rapier.World('x' in gravity ? { ...gravity } : toVector(gravity)));
    this.world.integrationParameters.raw.dt = 1 / host.game.tickRate;
    for (const name of SETS) {
      this.handles[name] = new Handles();
      Object.assign(this.world[name], { map: this.handles[name] });
    }
    guardGravity(instance, this.world);
    this.#members = new Set([this.world, ...Object.values(this.world)]);
    for (const member of [this.world, ...SETS.map((name) => this.world[name])]) Object.freeze(member);
    this.reader = new HeapReader(heap, this.world);
    this.registry = new Registry(instance, this.world, host.entities);
    this.controllers = new Controllers(this);
    const queue = instance.keep(() => new rapier.EventQueue(true));
    this.collisions = new Collisions(this.world, queue, (handle) => this.registry.ownerOfCollider(handle));
    this.corrections = new Corrections(this);
    this.snapshots = new PhysicsSnapshots(this);
    this.motion = new MotionReader(this.world, heap, this.reader, host.store, this.registry.bodyOwners);
    instance.trust(() => retireHandleZero(this));
    // Rapier renumbers its islands in its first step of some duration, and panics if a step in place came before.
    this.#run('a step', () => stepPipeline(this));
  }

  get hasSoftBodies(): boolean {
    return this.handles.softBodies.len() > 0;
  }

  /** Whether a wrapper is of this world, and has been neither removed nor rolled back. */
  holds(wrapper: object): boolean {
    const { handle } = wrapper as Partial<Wrapper>;
    if (handle === undefined) return this.#members.has(wrapper) || this.controllers.holds(wrapper);
    return (
      this.handles.bodies.get(handle) === wrapper ||
      SETS.some((name) => this.handles[name].get(handle) === wrapper)
    );
  }

  entityOf(part: object): Entity {
    const { handle } = part as Wrapper;
    if (this.handles.colliders.get(handle) === part) return this.registry.ownerOfCollider(handle);
    return this.handles.bodies.get(handle) === part
      ? (this.registry.bodyOwners.get(indexOfHandle(handle)) ?? 0)
      : this.controllers.entityOf(part);
  }

  /** A prefix for messages, such as `crate 17, `. */
  nameOf(wrapper: object): string {
    const entity = this.entityOf(wrapper);
    return entity === 0 ? '' : `${this.host.entities.name(entity)}, `;
  }

  body(entity: Entity): Rapier.RigidBody {
    const handle = this.registry.bodies.get(this.host.entities.slot(entity));
    if (handle === undefined)
      throw new Error(`${this.host.entities.name(entity)} has no body; spawn it with one`);
    return this.handles.bodies.get(handle) as Rapier.RigidBody;
  }

  /** Undefined for an entity with no body. */
  pose(slot: number): Pose | undefined {
    const handle = this.registry.bodies.get(slot);
    return handle === undefined ? undefined : this.motion.pose(indexOfHandle(handle));
  }

  /** Returns false for an entity with neither a body nor a collider. */
  place(entity: Entity, { position, rotation }: Partial<Pose>, teleport: boolean): boolean {
    const body = this.registry.bodyOf(entity);
    if (!body) {
      const loose = this.registry.looseColliderOf(entity);
      if (position) loose?.setTranslation(toVector(position));
      if (rotation) loose?.setRotation(toRotation(rotation));
      return loose !== null;
    }
    if (!teleport && body.bodyType() !== this.rapier.RigidBodyType.KinematicPositionBased)
      throw new Error(
        `world.move needs a position-based kinematic body or none; for ${this.host.entities.name(entity)}, use world.teleport, a velocity or an impulse`,
      );
    if (position)
      teleport
        ? body.setTranslation(toVector(position), true)
        : body.setNextKinematicTranslation(toVector(position));
    if (rotation)
      teleport
        ? body.setRotation(toRotation(rotation), true)
        : body.setNextKinematicRotation(toRotation(rotation));
    return true;
  }

  beforeWrite(call: string): void {
    this.host.requireWritable(call);
    const { borrowedBy } = this.instance;
    if (borrowedBy)
      throw new Error(
        `${call} cannot run inside a callback of ${borrowedBy}; note the entities there, and change them after the call`,
      );
  }

  afterWrite(wrapper: object, method: string): void {
    const { handle } = wrapper as Wrapper;
    this.contactsAreStale = true;
    this.controllers.characters.noteWrite(wrapper, method);
    if (this.handles.bodies.get(handle) === wrapper) {
      this.motion.touch(indexOfHandle(handle));
      if (method === 'setBodyType') this.registry.staleAppearances.add(this.entityOf(wrapper));
    } else if (this.handles.colliders.get(handle) === wrapper && CHANGES_APPEARANCE.test(method)) {
      const entity = this.entityOf(wrapper);
      const loose = this.registry.looseColliderOf(entity);
      if (loose && MOVES.test(method)) this.registry.placeLoose(entity, loose);
      else this.registry.staleAppearances.add(entity);
    }
  }

  /** Only a step finds contacts. In setup, one of no duration does no harm. */
  beforeReadingContacts(): void {
    if (this.host.settingUp && this.contactsAreStale && !this.instance.borrowedBy)
      this.#run('a step', () => stepInPlace(this));
  }

  fail(error: unknown, call: string): unknown {
    const trap = explainTrap(error, call);
    if (trap) trap.stack = (error as Error).stack ?? '';
    this.#trap ??= trap;
    return trap ?? error;
  }

  #run<T>(call: string, work: () => T): T {
    try {
      return this.instance.trust(work);
    } catch (error) {
      throw this.fail(error, call);
    }
  }

  check({ body, colliders = [], pose }: Spawn): void {
    this.beforeWrite('world.spawn');
    if (pose?.rotation) checkRotation('pose.rotation', toRotation(pose.rotation));
    if (body !== undefined) checkBody(this, body);
    if (!Array.isArray(colliders))
      throw new Error('colliders must be a list, such as [ColliderDesc.ball(0.5)]');
    for (const collider of colliders) checkCollider(this, collider, body?.status);
  }

  noteShape(type: Rapier.ShapeType): void {
    this.shapesMade |= 1 << type;
  }

  hasMade(type: Rapier.ShapeType): boolean {
    return (this.shapesMade & (1 << type)) !== 0;
  }

  /** The spawn has passed `check`. */
  attach(
    entity: Entity,
    { body = this.rapier.RigidBodyDesc.fixed(), colliders = [], pose, events = true }: Omit<Spawn, 'kind'>,
  ): void {
    const descriptors = colliders as readonly Rapier.ColliderDesc[];
    this.#run('world.spawn', () => {
      const made = this.registry.addBody(entity, body, pose);
      this.contactsAreStale = true;
      this.motion.touch(indexOfHandle(made.handle));
      for (const descriptor of descriptors)
        this.registry.addCollider(entity, descriptor, made, events, this.host.settingUp);
      this.registry.describe(entity, descriptors);
    });
  }

  /** A body made through Rapier's own API becomes an entity too, so that it is hashed and drawn. */
  adoptBody(body: Rapier.RigidBodyDesc): Rapier.RigidBody {
    checkBody(this, body);
    const entity = this.host.entities.create('body');
    this.attach(entity, { body });
    return this.body(entity);
  }

  adoptCollider(descriptor: Rapier.ColliderDesc, parent: Rapier.RigidBody | undefined): Rapier.Collider {
    checkCollider(this, descriptor, parent?.bodyType());
    const entity = parent ? this.entityOf(parent) : this.host.entities.create('collider');
    this.registry.staleAppearances.add(entity);
    return this.registry.addCollider(entity, descriptor, parent ?? undefined, true, this.host.settingUp);
  }

  removeCollider(collider: Rapier.Collider, wakeUp: boolean): void {
    const entity = this.entityOf(collider);
    if (this.registry.looseColliderOf(entity) === collider) {
      this.host.despawn(entity);
      return;
    }
    this.collisions.noteRemoval(collider.handle);
    trackExistingSoftBodies(this, () => this.registry.removeCollider(collider, wakeUp));
    this.registry.staleAppearances.add(entity);
  }

  detach(entity: Entity, kind: string): void {
    this.beforeWrite('world.despawn');
    this.contactsAreStale = true;
    this.#run('world.despawn', () => {
      const colliders = this.registry.collidersOf(entity);
      for (const { handle } of colliders) this.collisions.noteRemoval(handle);
      this.collisions.noteDespawn(entity, kind);
      this.controllers.remove(entity);
      trackExistingSoftBodies(this, () => this.registry.remove(entity, colliders));
    });
  }

  /** Ends a tick, or setup. */
  step(): void {
    if (this.#trap) throw this.#trap;
    this.#run('a step', () => {
      const { staleAppearances } = this.registry;
      for (const entity of staleAppearances)
        if (this.host.store.alive(entity)) this.registry.describe(entity);
      if (this.host.settingUp) {
        this.controllers.characters.endTick();
        stepInPlace(this);
      } else {
        this.controllers.beforeStep(this.world.timestep);
        this.culling.around(() => stepPipeline(this));
      }
      if (staleAppearances.size > 0) staleAppearances.clear();
      this.corrections.sleepers.forget();
      this.instance.sweep();
    });
  }

  /** Drops whatever a failed or abandoned tick left half done. */
  abandonTick(): void {
    this.motion.forgetTouched();
    this.corrections.abandonTick();
    this.culling.forget();
    this.registry.staleAppearances.clear();
    this.#trap = undefined;
    this.collisions.discardPending();
    this.instance.forgetTemporaries();
  }
}
