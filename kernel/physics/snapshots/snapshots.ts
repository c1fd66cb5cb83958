// Physics as data: snapshots, checkpoints, and what the hash and the dump say of it.
import { copyData, hashData } from '../../data/data.js';
import { UsageError } from '../../data/errors.js';
import { digest, type Hasher } from '../../data/hasher.js';
import type { Table, TableSnapshot } from '../../data/table.js';
import type { Collision, Entity, Rapier } from '../../world/world.js';
import type { CollisionsSnapshot } from '../bodies/collisions.js';
import type { ControlledWorld } from '../controllers/controlled-world.js';
import type { ControllerSnapshot, PortableController } from '../controllers/controllers.js';
import type { ByteRange } from '../heap/pages.js';
import type { HandlesSnapshot } from '../rapier/handles.js';
import { SETS } from '../rapier/internals.js';
import { listed } from '../rapier/wrap.js';

interface SavedWorld extends ControlledWorld {
  shapesMade: number;

  abandonTick(): void;
}

/** What a snapshot keeps beside the heap. */
export interface PhysicsSnapshot {
  readonly gravity: Rapier.Vector;
  readonly shapesMade: number;
  readonly handles: readonly HandlesSnapshot[];
  readonly tables: readonly TableSnapshot<unknown>[];
  readonly controllers: readonly ControllerSnapshot[];
  readonly collisions: CollisionsSnapshot;
}

export interface PortablePhysics {
  readonly gravity: Rapier.Vector;
  readonly shapesMade: number;
  readonly staticRanges: readonly ByteRange[];
  readonly userData: readonly [number, unknown][][];
  readonly tables: readonly [number, unknown][][];
  readonly controllers: readonly PortableController[];
  readonly collisions: readonly Collision[];
  readonly gone: readonly [Entity, string][];
}

export class PhysicsSnapshots {
  constructor(readonly physics: SavedWorld) {}

  get #tables(): Table<unknown>[] {
    return [...this.physics.registry.tables, ...this.physics.corrections.tables];
  }

  #gravity(): Rapier.Vector {
    // A spread of its getters is several times slower.
    const { x, y, z } = this.physics.world.gravity;
    return { x, y, z };
  }

  #restoreFields({ gravity, shapesMade }: PhysicsSnapshot | PortablePhysics): void {
    const { physics } = this;
    physics.shapesMade = shapesMade;
    physics.instance.trust(() => {
      physics.world.gravity = gravity;
    });
  }

  save(bytes: Uint8Array): PhysicsSnapshot {
    const { instance, heap, handles, controllers, collisions } = this.physics;
    instance.sweep();
    heap.save(bytes);
    return {
      gravity: this.#gravity(),
      shapesMade: this.physics.shapesMade,
      handles: SETS.map((name) => handles[name].save()),
      tables: this.#tables.map((table) => table.save()),
      controllers: controllers.save(),
      collisions: collisions.last,
    };
  }

  restore(bytes: Uint8Array, snapshot: PhysicsSnapshot): void {
    const { heap, handles, controllers, collisions } = this.physics;
    this.physics.abandonTick();
    heap.restore(bytes);
    this.#restoreFields(snapshot);
    for (const [index, name] of SETS.entries())
      handles[name].restore(snapshot.handles[index] as HandlesSnapshot);
    for (const [index, table] of this.#tables.entries())
      table.restore(snapshot.tables[index] as TableSnapshot<unknown>);
    controllers.restore(snapshot.controllers);
    collisions.last = snapshot.collisions;
  }

  export(): PortablePhysics {
    const { heap, handles, controllers, collisions } = this.physics;
    return {
      gravity: this.#gravity(),
      shapesMade: this.physics.shapesMade,
      staticRanges: heap.staticRanges,
      userData: SETS.map((name) => handles[name].userData.entries()),
      tables: this.#tables.map((table) => table.entries()),
      controllers: controllers.save().map(({ entity, type, fields }) => ({ entity, type, fields })),
      collisions: collisions.last.list,
      gone: [...collisions.last.gone],
    };
  }

  /** The same setup has run here, so the static pages and the world's own pointers are already in place. */
  import(bytes: Uint8Array, data: PortablePhysics): void {
    const { instance, rapier, heap, world, handles, controllers, collisions } = this.physics;
    if (String(heap.staticRanges) !== String(data.staticRanges))
      throw new UsageError('this checkpoint is of another level: setup built different geometry');
    this.physics.abandonTick();
    heap.restore(bytes);
    this.#restoreFields(data);
    for (const [index, table] of this.#tables.entries()) {
      table.restore([]);
      for (const [key, value] of data.tables[index] ?? [])
        table.set(key, copyData('physics', value, { freeze: true }));
    }
    for (const name of SETS) handles[name].clear();
    instance.trust(() => {
      const { impulseJoints, multibodyJoints, bodies } = world;
      world.mapNewSoftBodies();

      for (const handle of listed((visit) => impulseJoints.raw.forEachJointHandle(visit)))
        handles.impulseJoints.set(handle, rapier.ImpulseJoint.newTyped(impulseJoints.raw, bodies, handle));
      for (const handle of listed((visit) => multibodyJoints.raw.forEachJointHandle(visit)))
        handles.multibodyJoints.set(handle, rapier.MultibodyJoint.newTyped(multibodyJoints.raw, handle));
    });
    for (const [index, name] of SETS.entries())
      for (const [key, value] of data.userData[index] ?? [])
        handles[name].userData.set(key, copyData('userData', value, { freeze: true }));
    controllers.restore(controllers.rebuild(data.controllers));
    heap.restore(bytes);
    collisions.last = {
      list: copyData('collisions', data.collisions, { freeze: true }),
      gone: new Map(data.gone),
    };
  }

  /** What lives outside entities' motion. */
  describe(withCharacters = true) {
    const { instance, world, controllers, handles } = this.physics;
    return instance.trust(() => ({
      gravity: this.#gravity(),
      controllers: controllers.describe(withCharacters),
      softBodies:
        handles.softBodies.len() > 0 ? world.softBodies.getAll().map((body) => this.#particles(body)) : [],
    }));
  }

  #particles(body: Rapier.SoftBody): Float32Array {
    const { host } = this.physics;
    const positions = body.particlePositions();
    if (positions.every(Number.isFinite)) return positions;
    throw host.entities.notFinite(this.physics.entityOf(body.rootBody()));
  }

  hash(hasher: Hasher): void {
    hashData(hasher, 'physics', this.describe(false));
    this.physics.controllers.characters.hash(hasher);
    for (const { a, b, started } of this.physics.collisions.last.list) hasher.pair(started ? a : ~a, b);
  }

  /** Covers all that Rapier serialises. That grows the heap for good, so the caller saves before and restores after. */
  deepDigest(): string {
    const { instance, world, handles } = this.physics;
    const userData = JSON.stringify(SETS.map((name) => handles[name].userData.entries()));
    return digest([instance.trust(() => world.takeSnapshot()), userData]);
  }

  /** The settings of an entity's body and colliders, which the tick hash leaves out. */
  describeDeep(entity: Entity): object {
    const { instance, registry } = this.physics;
    const read = (wrapper: object, getters: string) =>
      Object.fromEntries(getters.split(' ').map((name) => [name, Reflect.get(wrapper, name).call(wrapper)]));
    return instance.trust(() => {
      const colliders = registry.collidersOf(entity);
      const body = registry.bodyOf(entity);
      return {
        ...(body && { body: { ...read(body, BODY_GETTERS), userData: body.userData } }),
        colliders: colliders.map((collider) => read(collider, COLLIDER_GETTERS)),
      };
    });
  }
}

const BODY_GETTERS =
  'bodyType mass gravityScale linearDamping angularDamping userForce userTorque isEnabled isCcdEnabled dominanceGroup';
const COLLIDER_GETTERS =
  'shapeType volume friction restitution density isSensor isEnabled collisionGroups solverGroups activeEvents translationWrtParent';
