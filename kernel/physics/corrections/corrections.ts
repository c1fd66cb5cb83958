import { Table } from '../../data/table.js';
import type { Rapier } from '../../world/world.js';
import type { PhysicsWorld } from '../bodies/physics-world.js';

import type { RapierNamespace } from '../rapier/internals.js';
import { after, before, collidersOf, wrap } from '../rapier/wrap.js';
import { ContactForces } from './contact-forces.js';
import { markChanged, pairedWith } from './contacts.js';
import { FastBodies } from './fast-bodies.js';
import type { PairFilter } from './pair-filter.js';
import { Seams } from './seams.js';
import { SearchTree } from './search-tree.js';
import { Sleepers } from './sleepers.js';

export interface CorrectedWorld extends PhysicsWorld {
  readonly corrections: Corrections;
}

/** What the kernel does around Rapier's step, so that a game gets what it would expect. */
export class Corrections {
  readonly searchTree: SearchTree;
  readonly seams: Seams;
  readonly fastBodies: FastBodies;
  readonly sleepers: Sleepers;
  readonly contactForces: ContactForces;
  /** All that lasts from tick to tick. Snapshots and checkpoints hold them. */
  readonly tables: readonly Table<unknown>[];
  /** Its only entry is the gravity of the last step. */
  readonly #gravity = new Table<Rapier.Vector>();
  /** Fixed colliders that were made or changed in this tick. */
  readonly #placed = new Set<Rapier.Collider>();

  constructor(readonly physics: CorrectedWorld) {
    this.searchTree = new SearchTree(physics);
    this.seams = new Seams(physics);
    this.fastBodies = new FastBodies(physics);
    this.sleepers = new Sleepers(physics);
    this.contactForces = new ContactForces(physics);
    this.tables = [this.#gravity, ...this.seams.tables, this.fastBodies.listed, this.contactForces.last];
    physics.instance.hooks.contactTestFor = (index) => this.seams.contactTestFor(index);
  }

  noteChange(collider: Rapier.Collider): void {
    this.searchTree.noteChange(collider);
    this.seams.noteChange(collider);
    if (!this.physics.host.settingUp && collider.parent()?.isFixed() !== false) this.#placed.add(collider);
  }

  noteMove(collider: Rapier.Collider): void {
    this.searchTree.noteMove(collider);
    this.noteChange(collider);
  }

  beforeStep(collide: PairFilter): void {
    this.#noticeGravity();
    this.sleepers.beforeStep();
    this.seams.beforeStep();
    this.fastBodies.beforeStep(collide);
    this.searchTree.forget();
  }

  /** Leaves nothing pending, so that a query between ticks changes nothing. */
  afterStep(): void {
    this.fastBodies.afterStep();
    this.sleepers.afterStep();
    this.contactForces.drain();
  }

  abandonTick(): void {
    this.searchTree.forget();
    this.seams.forget();
    this.fastBodies.forget();
    this.sleepers.forget();
    if (this.#placed.size > 0) this.#placed.clear();
  }

  /** Rapier wakes a body that a fixed or kinematic collider runs into, but leaves that contact out of the solver. */
  renewContactsOfWoken(): void {
    const { physics } = this;
    const pushes = (other: Rapier.Collider) => this.#placed.has(other) || other.parent()?.isKinematic();
    for (const entity of physics.motion.woken) {
      const body = physics.body(entity);
      for (const collider of body.isDynamic() ? collidersOf(body) : [])
        if (pairedWith(physics.world, collider).some(pushes)) markChanged(physics, collider);
    }
    if (this.#placed.size > 0) this.#placed.clear();
  }

  #noticeGravity(): void {
    const { world, host } = this.physics;
    const { x, y, z } = world.gravity;
    const last = this.#gravity.get(0);
    if (last?.x === x && last.y === y && last.z === z) return;
    this.#gravity.set(0, { x, y, z });
    if (host.settingUp) return;
    world.forEachRigidBody((body) => {
      if (body.isSleeping() && body.isDynamic() && body.gravityScale() !== 0) body.wakeUp();
    });
    world.forEachSoftBody((body) => world.wakeUpSoftBody(body, true));
  }
}

/** Tells the corrections of each call that makes, moves or removes a collider, whoever the caller is. */
export function watchColliders(rapier: RapierNamespace, owner: () => CorrectedWorld): void {
  const { RigidBody, RigidBodySet, Collider, ColliderSet, World } = rapier;
  const corrections = () => owner().corrections;

  after(ColliderSet.prototype, ['createCollider', 'createDeformableCollider'], (_set, collider) => {
    if (collider) corrections().noteChange(collider);
  });
  before(ColliderSet.prototype, ['unmap'], (_set, [handle]) => corrections().seams.unlink(handle));
  after(World.prototype, ['createSoftBody', 'addSoftBodyCluster', 'tearSoftBody', 'cutSoftBody'], (world) =>
    world.forEachCollider((collider) => {
      if (collider.softBody() !== null) corrections().searchTree.noteChange(collider);
    }),
  );

  after(RigidBody.prototype, ['setTranslation', 'setRotation'], (body) => {
    for (const collider of collidersOf(body)) corrections().noteMove(collider);
  });
  after(RigidBody.prototype, ['setEnabled', 'setBodyType'], (body) => {
    for (const collider of collidersOf(body)) corrections().noteChange(collider);
  });
  after(Collider.prototype, ['setTranslationWrtParent', 'setRotationWrtParent'], (collider) =>
    corrections().noteMove(collider),
  );
  after(
    Collider.prototype,
    [
      'setTranslation',
      'setRotation',
      'setEnabled',
      'setSensor',
      'setCollisionGroups',
      'setSolverGroups',
      'setActiveHooks',
    ],
    (collider) => corrections().noteChange(collider),
  );

  wrap(RigidBodySet.prototype, ['createRigidBody'], (_set, [, descriptor], proceed) => {
    const body = proceed();
    if (descriptor.ccdEnabled) corrections().fastBodies.add(body);
    if (descriptor.sleeping) corrections().sleepers.add(body);
    return body;
  });
  after(RigidBody.prototype, ['enableCcd'], (body) => corrections().fastBodies.add(body));
}
