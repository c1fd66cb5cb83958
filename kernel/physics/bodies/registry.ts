// Which bodies and colliders belong to which entity, and how they are made and removed.

import { RAW_SHAPE } from '#generated/rapier-layout.js';
import { show } from '../../data/errors.js';
import { SLOT_MASK } from '../../data/limits.js';
import { Table } from '../../data/table.js';
import type { Entities } from '../../world/entities.js';

import type { Entity, Pose, Rapier } from '../../world/world.js';
import { IDENTITY, toPose, toRotation, toVector, ZERO } from '../geometry/vector.js';
import { checkDescriptor } from '../rapier/arguments.js';
import type { RapierInstance } from '../rapier/instance.js';
import { addressOf, indexOfHandle, type Raw } from '../rapier/internals.js';
import { appearanceOf, checkShape, FOREIGN, isLarge } from '../rapier/shapes.js';
import { times } from '../rapier/wrap.js';

/** By `RigidBodyType`. The last is a soft body's frame. */
const BODY_TYPE_NAMES = ['dynamic', 'fixed', 'kinematic', 'kinematic', 'dynamic'] as const;

export class Registry {
  /** Handles, by slot. An entity has a loose collider only if `physics.createCollider` made it with no body. */
  readonly bodies = new Table<number>();
  readonly looseColliders = new Table<number>();
  /** Entities, by the index in a handle. */
  readonly bodyOwners = new Table<Entity>();
  readonly colliderOwners = new Table<Entity>();
  /** By the index of a multibody's link: the handle of the link that it hangs from. Stale once the joint is gone. */
  readonly linkParents = new Table<number>();
  /** By the index of a polyline's collider: its vertices, which Rapier cannot read back. */
  readonly polylines = new Table<readonly number[]>();
  readonly tables = [
    this.bodies,
    this.looseColliders,
    this.bodyOwners,
    this.colliderOwners,
    this.linkParents,
    this.polylines,
  ];
  /** The entities whose colliders or body type have changed in this tick. */
  readonly staleAppearances = new Set<Entity>();
  readonly #bodyFields: readonly string[];
  readonly #colliderFields: readonly string[];

  constructor(
    readonly instance: RapierInstance,
    readonly world: Rapier.World,
    readonly entities: Entities,
  ) {
    const { RigidBodyDesc, ColliderDesc } = instance.rapier;
    this.#bodyFields = Object.keys(RigidBodyDesc.fixed().setUserData(0));
    this.#colliderFields = Object.keys(ColliderDesc.ball(1));
  }

  checkBody(body: unknown): asserts body is Rapier.RigidBodyDesc {
    if (!(body instanceof this.instance.rapier.RigidBodyDesc))
      throw new Error(`a body must be a RigidBodyDesc, and ${FOREIGN}`);
    checkDescriptor('body', body, this.#bodyFields);
  }

  checkCollider(collider: unknown): asserts collider is Rapier.ColliderDesc {
    const { rapier } = this.instance;
    if (collider == null)
      throw new Error(`a collider is ${show(collider)}; Rapier returns that for points that span no volume`);
    if (!(collider instanceof rapier.ColliderDesc))
      throw new Error(`a collider must be a ColliderDesc, and ${FOREIGN}`);
    checkShape(rapier, collider.shape);
    checkDescriptor('collider', collider, this.#colliderFields);
    if (collider.mass > 0 && collider.massPropsMode === rapier.MassPropsMode.Density)
      throw new Error("a collider's mass does not count while it goes by density; call setMass()");
  }

  addBody(entity: Entity, descriptor: Rapier.RigidBodyDesc, pose?: Partial<Pose>): Rapier.RigidBody {
    const placed = pose ? ({ ...descriptor } as Rapier.RigidBodyDesc) : descriptor;
    if (pose?.position) placed.translation = toVector(pose.position);
    if (pose?.rotation) placed.rotation = toRotation(pose.rotation);
    const body = this.world.bodies.createRigidBody(this.world.colliders, placed);
    this.assignBody(entity, body.handle);
    return body;
  }

  assignBody(entity: Entity, handle: number): void {
    this.bodies.set(entity & SLOT_MASK, handle);
    this.bodyOwners.set(indexOfHandle(handle), entity);
  }

  forgetBody(entity: Entity): void {
    this.bodyOwners.set(indexOfHandle(this.bodies.get(entity & SLOT_MASK) as number), undefined);
    this.bodies.set(entity & SLOT_MASK, undefined);
  }

  /** An entity whose collider has no body is where that collider is. */
  placeLoose(entity: Entity, collider: Rapier.Collider): void {
    this.entities.place(entity & SLOT_MASK, toPose(collider.translation(), collider.rotation()));
  }

  /** Builds the shape in the heap. Level geometry goes into static pages, and stays there until the next restart. */
  #buildShape(shape: Rapier.Shape, inSetup: boolean): Raw {
    const build = () => {
      const raw = shape.intoRaw() as unknown as Raw | undefined;
      if (!raw)
        throw new Error(
          `Rapier cannot build this ${this.instance.rapier.ShapeType[shape.type]}; check that its points do not lie in one plane`,
        );
      return raw;
    };
    if (!inSetup || !isLarge(shape)) return build();
    const { heap } = this.instance;
    const raw = heap.buildStatic(
      () => this.instance.keep(build),
      (built) => heap.follow(addressOf(built) + RAW_SHAPE.shared),
    );
    return Object.assign(raw, { free() {} });
  }

  addCollider(
    entity: Entity,
    descriptor: Rapier.ColliderDesc,
    body: Rapier.RigidBody | undefined,
    events: boolean,
    inSetup: boolean,
  ): Rapier.Collider {
    const { ActiveEvents, ActiveCollisionTypes } = this.instance.rapier;
    const raw = this.#buildShape(descriptor.shape, inSetup);
    const prepared = { ...descriptor } as Rapier.ColliderDesc;
    prepared.shape = { intoRaw: () => raw } as unknown as Rapier.Shape;
    if (events) prepared.activeEvents |= ActiveEvents.COLLISION_EVENTS;
    if (events && prepared.activeCollisionTypes === ActiveCollisionTypes.DEFAULT)
      prepared.activeCollisionTypes |=
        ActiveCollisionTypes.KINEMATIC_KINEMATIC |
        (descriptor.isSensor ? ActiveCollisionTypes.KINEMATIC_FIXED : 0);
    const collider = this.world.colliders.createCollider(this.world.bodies, prepared, body?.handle as number);
    this.colliderOwners.set(indexOfHandle(collider.handle), entity);
    this.noteShape(collider, descriptor.shape);
    if (!body) {
      this.looseColliders.set(entity & SLOT_MASK, collider.handle);
      this.placeLoose(entity, collider);
      this.describe(entity);
    }
    return collider;
  }

  noteShape({ handle }: Rapier.Collider, shape: Rapier.Shape): void {
    if (shape instanceof this.instance.rapier.Polyline)
      this.polylines.set(indexOfHandle(handle), Object.freeze([...shape.vertices]));
  }

  /** A new copy of a collider's shape, with what Rapier's own reader leaves out. */
  shapeOf(handle: number): Rapier.Shape {
    const { Shape, Polyline, Voxels } = this.instance.rapier;
    const { raw } = this.world.colliders;
    const shape = Shape.fromRaw(raw, handle);
    if (shape instanceof Voxels) {
      // Rapier gives a vector in its heap, which is freed with the tick.
      const { x, y, z } = shape.voxelSize;
      return new Voxels(shape.data, { x, y, z });
    }
    if (!(shape instanceof Polyline)) return shape;
    // A soft rope's points are its particles.
    if (raw.coIsDeformable(handle)) return new Polyline(new Float32Array(0));
    const vertices = Float32Array.from(this.polylines.get(indexOfHandle(handle)) ?? []);
    return new Polyline(vertices, shape.indices, shape.flags);
  }

  bodyOf(entity: Entity): Rapier.RigidBody | null {
    const handle = this.bodies.get(entity & SLOT_MASK);
    return handle === undefined ? null : this.world.bodies.get(handle);
  }

  /** Handles, as a soft body's new colliders have no wrappers yet. */
  collidersOnBody(body: number): number[] {
    const { raw } = this.world.bodies;
    return times(raw.rbNumColliders(body), (index) => raw.rbCollider(body, index));
  }

  looseColliderOf(entity: Entity): Rapier.Collider | null {
    const handle = this.looseColliders.get(entity & SLOT_MASK);
    return handle === undefined ? null : this.world.colliders.get(handle);
  }

  colliderHandles(entity: Entity): number[] {
    const loose = this.looseColliders.get(entity & SLOT_MASK);
    if (loose !== undefined) return [loose];
    const body = this.bodies.get(entity & SLOT_MASK);
    return body === undefined ? [] : this.collidersOnBody(body);
  }

  collidersOf(entity: Entity): Rapier.Collider[] {
    return this.colliderHandles(entity).map((handle) => this.world.getCollider(handle));
  }

  ownerOfCollider(handle: number): Entity {
    return this.colliderOwners.get(indexOfHandle(handle)) ?? 0;
  }

  removeCollider(collider: Rapier.Collider, wakeUp: boolean): void {
    const { colliders, islands, bodies, softBodies } = this.world;
    this.colliderOwners.set(indexOfHandle(collider.handle), undefined);
    colliders.remove(collider.handle, islands, bodies, softBodies, wakeUp);
  }

  remove(entity: Entity, attached: readonly Rapier.Collider[]): void {
    const slot = entity & SLOT_MASK;
    const body = this.bodies.get(slot);
    if (body === undefined) {
      for (const collider of attached) this.removeCollider(collider, true);
      this.looseColliders.set(slot, undefined);
      return;
    }
    const { bodies, islands, colliders, softBodies, impulseJoints, multibodyJoints } = this.world;
    for (const { handle } of attached) this.colliderOwners.set(indexOfHandle(handle), undefined);
    const softBody = bodies.raw.rbSoftBody(body);
    if (softBody !== undefined && softBodies.raw.sbRootBody(softBody) === body)
      softBodies.remove(softBody, islands, bodies, colliders, impulseJoints, multibodyJoints);
    else bodies.remove(body, islands, colliders, softBodies, impulseJoints, multibodyJoints);
    this.forgetBody(entity);
  }

  /** Tells the page what the entity looks like: from its descriptors if given, else from Rapier. */
  describe(entity: Entity, descriptors?: readonly Rapier.ColliderDesc[]): void {
    const { rapier } = this.instance;
    const bodyType = BODY_TYPE_NAMES[this.bodyOf(entity)?.bodyType() ?? rapier.RigidBodyType.Fixed];
    const shapes =
      descriptors?.map(({ shape, translation, rotation, isSensor }) =>
        appearanceOf(rapier, shape, translation, rotation, isSensor),
      ) ??
      this.collidersOf(entity).map((collider) =>
        appearanceOf(
          rapier,
          collider.shape,
          collider.translationWrtParent() ?? ZERO,
          collider.rotationWrtParent() ?? IDENTITY,
          collider.isSensor(),
        ),
      );
    const { kind, view } = this.entities.appearance(entity);
    this.entities.appearances.set(entity & SLOT_MASK, { entity, kind, bodyType, shapes, view });
  }
}
