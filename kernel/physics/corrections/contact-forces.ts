import { Table } from '../../data/table.js';
import type { Vec3 } from '../../world/assets.js';
import type { Entity } from '../../world/world.js';
import { frozenVec3 } from '../bodies/collisions.js';
import type { CorrectedWorld } from './corrections.js';

export interface ContactForce {
  readonly a: Entity;
  readonly b: Entity;
  /** The sum over the contacts of the two colliders, in newtons. */
  readonly force: number;
  /** Of the strongest contact, from `a` to `b`. */
  readonly normal: Vec3;
}

const NONE: readonly ContactForce[] = Object.freeze([]);

/** Turns Rapier's contact-force events, which name colliders, into forces between entities. */
export class ContactForces {
  /** A table, so that snapshots hold it. Its only entry lists the last step's forces. */
  readonly last = new Table<readonly ContactForce[]>();

  constructor(readonly physics: CorrectedWorld) {}

  get list(): readonly ContactForce[] {
    return this.last.get(0) ?? NONE;
  }

  drain(): void {
    const { queue, ownerOf } = this.physics.collisions;
    const forces: ContactForce[] = [];
    queue.drainContactForceEvents((event) => {
      const first = ownerOf(event.collider1());
      const second = ownerOf(event.collider2());

      forces.push(
        Object.freeze({
          a: Math.min(first, second),
          b: Math.max(first, second),
          force: event.totalForceMagnitude(),
          normal: frozenVec3(event.maxForceDirection(), first > second ? -1 : 1),
        }),
      );
    });
    if (forces.length + this.list.length > 0) this.last.set(0, Object.freeze(forces));
  }
}
