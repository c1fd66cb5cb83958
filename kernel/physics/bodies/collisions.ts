import type { Vec3 } from '../../world/assets.js';
import type { Collision, Entity, Rapier } from '../../world/world.js';

export interface Side {
  readonly entity: Entity;
  readonly sensor: boolean;
}

export interface CollisionsSnapshot {
  readonly list: readonly Collision[];
  /** The kinds of the entities despawned before the step that made `list`. */
  readonly gone: ReadonlyMap<Entity, string>;
}

const NONE: CollisionsSnapshot = { list: Object.freeze([]), gone: new Map() };

/** Adding 0 turns -0 into 0. */
export const frozenVec3 = ({ x, y, z }: Rapier.Vector, sign: number): Vec3 =>
  Object.freeze([x * sign + 0, y * sign + 0, z * sign + 0] as const);

/** Turns Rapier's events, which name colliders, into collisions between entities. */
export class Collisions {
  last = NONE;
  /** Rapier reports a removed collider's stops in the next step, when it can no longer be asked about. */
  readonly #removed = new Map<number, Side>();
  #despawned = new Map<Entity, string>();

  constructor(
    readonly world: Rapier.World,
    readonly queue: Rapier.EventQueue,
    readonly ownerOf: (handle: number) => Entity,
  ) {}

  noteRemoval(handle: number, side = this.side(handle)): void {
    this.#removed.set(handle, side);
  }

  noteDespawn(entity: Entity, kind: string): void {
    this.#despawned.set(entity, kind);
  }

  kindOfGone(entity: Entity): string | undefined {
    return this.#despawned.get(entity) ?? this.last.gone.get(entity);
  }

  side(handle: number): Side {
    const known = this.#removed.get(handle);
    if (known) return known;
    const { raw } = this.world.colliders;
    return raw.contains(handle)
      ? { entity: this.ownerOf(handle), sensor: raw.coIsSensor(handle) }
      : { entity: 0, sensor: false };
  }

  /** Collects a step's events. With `append`, those of the step before are kept. */
  drain(append: boolean): void {
    const events: [number, number, boolean][] = [];
    this.queue.drainCollisionEvents((first, second, started) => {
      events.push([first, second, started]);
    });
    const list = events.map(([first, second, started]) => this.#describe(first, second, started));
    const gone = append ? new Map([...this.last.gone, ...this.#despawned]) : this.#despawned;
    if (append) list.unshift(...this.last.list);
    this.last = list.length + gone.size === 0 ? NONE : { list: Object.freeze(list), gone };
    this.discardPending();
  }

  discardPending(): void {
    if (this.#removed.size > 0) this.#removed.clear();
    if (this.#despawned.size > 0 || this.#despawned === this.last.gone) this.#despawned = new Map();
  }

  #describe(first: number, second: number, started: boolean): Collision {
    const one = this.side(first);
    const other = this.side(second);
    // A stop names its entities in the same order as its start did.
    const swap = one.entity > other.entity;
    const sensor = one.sensor || other.sensor;
    let point: Vec3 | null = null;
    let normal: Vec3 | null = null;
    let impulse = 0;
    if (started && !sensor)
      this.world.narrowPhase.contactPair(first, second, this.world.bodies, (manifold, flipped) => {
        for (let contact = manifold.numContacts() - 1; contact >= 0; contact--)
          impulse += manifold.contactImpulse(contact);
        const at = point ? null : manifold.solverContactPoint(0);
        if (!at) return;
        point = Object.freeze([at.x, at.y, at.z] as const);
        normal = frozenVec3(manifold.normal(), flipped === swap ? 1 : -1);
      });
    return Object.freeze({
      a: (swap ? other : one).entity,
      b: (swap ? one : other).entity,
      started,
      sensor,
      point,
      normal,
      impulse,
    });
  }
}
