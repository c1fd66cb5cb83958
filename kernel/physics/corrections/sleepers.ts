// Rapier wakes a body for each new contact, so also one that was spawned asleep on the ground. This lets it sleep on.
import type { Rapier } from '../../world/world.js';
import type { PhysicsWorld } from '../bodies/physics-world.js';
import { collidersOf, impulseJointsOf } from '../rapier/wrap.js';
import { pairedWith } from './contacts.js';

export class Sleepers {
  /** The bodies that were spawned asleep in this tick, or in setup, and that the game has not woken. */
  readonly #bodies = new Set<Rapier.RigidBody>();

  constructor(readonly physics: PhysicsWorld) {}

  add(body: Rapier.RigidBody): void {
    this.#bodies.add(body);
  }

  forget(): void {
    if (this.#bodies.size > 0) this.#bodies.clear();
  }

  beforeStep(): void {
    for (const body of this.#bodies)
      if (!this.physics.holds(body) || !body.isDynamic() || !body.isSleeping()) this.#bodies.delete(body);
  }

  /** Those beside a body that is awake stay awake, and so do their own neighbours. */
  afterStep(): void {
    const bodies = this.#bodies;
    if (bodies.size === 0) return;
    const disturbs = (other: Rapier.RigidBody) =>
      !bodies.has(other) && (other.isKinematic() ? other.isMoving() : !other.isFixed());
    const awake = new Set([...bodies].filter((body) => this.#neighboursOf(body).some(disturbs)));
    // Iteration also visits what it adds.
    for (const body of awake)
      for (const other of this.#neighboursOf(body)) if (bodies.has(other)) awake.add(other);
    for (const body of bodies) if (!awake.has(body)) body.sleep();
  }

  #neighboursOf(body: Rapier.RigidBody): Rapier.RigidBody[] {
    const { world } = this.physics;
    const touched = collidersOf(body)
      .flatMap((collider) => pairedWith(world, collider))
      .flatMap((other) => other.parent() ?? []);
    return [...touched, ...impulseJointsOf(world, body).flatMap((joint) => [joint.body1(), joint.body2()])];
  }
}
