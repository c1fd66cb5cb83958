// Rapier brings colliders' poses and its search tree up to date only in a step. This does it for a query that comes sooner.
import type { Rapier } from '../../world/world.js';
import { multiply, plus, rotate } from '../geometry/vector.js';
import { indexOfHandle, type RapierNamespace } from '../rapier/internals.js';
import { before, keysOf } from '../rapier/wrap.js';
import type { CorrectedWorld } from './corrections.js';

/** What Rapier adds around a leaf that changes, in length units. */
const LEAF_MARGIN = 0.04;

type Predicate = (handle: number) => boolean;

/** Where each search of `BroadPhase` takes its predicate. */
const PREDICATE_AT = {
  castRay: 10,
  castRayAndGetNormal: 10,
  intersectionsWithRay: 11,
  intersectionWithShape: 10,
  projectPoint: 9,
  projectPointAndGetFeature: 8,
  intersectionsWithPoint: 9,
  castShape: 14,
  intersectionsWithShape: 11,
};

export class SearchTree {
  /** Colliders whose body has moved, or that have moved on their body. */
  readonly #moved = new Set<Rapier.Collider>();
  /** Colliders whose leaf is missing or may not hold them. */
  readonly #stale = new Set<Rapier.Collider>();
  /** Handles of colliders that were disabled in this tick, and whose leaves only the step removes. */
  readonly hidden = new Set<number>();

  constructor(readonly physics: CorrectedWorld) {}

  noteChange(collider: Rapier.Collider): void {
    this.#stale.add(collider);
  }

  noteMove(collider: Rapier.Collider): void {
    this.#moved.add(collider);
    this.#stale.add(collider);
  }

  isEnabled(collider: Rapier.Collider): boolean {
    return this.physics.reader.isEnabled(indexOfHandle(collider.handle));
  }

  updatePoses(): void {
    if (this.#moved.size === 0) return;
    const { raw } = this.physics.world.colliders;
    for (const collider of this.#moved) {
      const body = this.physics.holds(collider) && collider.parent();
      if (!body) continue;
      const turn = body.rotation();
      const at = plus(body.translation(), rotate(collider.translationWrtParent() as Rapier.Vector, turn));
      const { x, y, z, w } = multiply(turn, collider.rotationWrtParent() as Rapier.Rotation);
      raw.coSetTranslation(collider.handle, at.x, at.y, at.z);
      raw.coSetRotation(collider.handle, x, y, z, w);
    }
    this.#moved.clear();
  }

  /** Costs one insertion for each collider that has changed since the last call. */
  update(): void {
    if (this.#stale.size === 0) return;
    this.physics.instance.trust(() => {
      this.updatePoses();
      for (const collider of this.#stale) {
        if (!this.physics.holds(collider)) continue;
        if (this.isEnabled(collider)) {
          this.hidden.delete(collider.handle);
          this.#updateLeaf(collider);
        } else this.hidden.add(collider.handle);
      }
    });
    this.#stale.clear();
  }

  #updateLeaf(collider: Rapier.Collider): void {
    const { instance, reader, world } = this.physics;
    const { lengthUnit, normalizedPredictionDistance } = world.integrationParameters.raw;
    const reach = collider.contactSkin() + (normalizedPredictionDistance / 2) * lengthUnit;
    const index = indexOfHandle(collider.handle);
    instance.hooks.updateLeaf(world, reader.collider(index), index, reach, LEAF_MARGIN * lengthUnit);
  }

  /** The step does all that is pending, and a restore undoes it. */
  forget(): void {
    if (this.#stale.size > 0) this.#stale.clear();
    if (this.#moved.size > 0) this.#moved.clear();
    if (this.hidden.size > 0) this.hidden.clear();
  }
}

export function keepQueriesCurrent(rapier: RapierNamespace, tree: () => SearchTree): void {
  before(rapier.BroadPhase.prototype, keysOf(PREDICATE_AT), (_phase, args: unknown[], name) => {
    const { hidden } = tree();
    tree().update();
    if (hidden.size > 0) {
      const at = PREDICATE_AT[name];
      const accepts = args[at] as Predicate | undefined;
      args[at] = (handle: number) => !hidden.has(handle) && (!accepts || accepts(handle));
    }
  });

  before(rapier.BroadPhase.prototype, ['collidersWithAabbIntersectingAabb'], (_phase, args) => {
    const { hidden } = tree();
    tree().update();
    const visit = args[5];
    if (hidden.size > 0) args[5] = (handle) => hidden.has(handle) || visit(handle);
  });

  before(
    rapier.Collider.prototype,
    [
      'translation',
      'rotation',
      'containsPoint',
      'projectPoint',
      'intersectsRay',
      'intersectsShape',
      'castRay',
      'castRayAndGetNormal',
      'castShape',
      'castCollider',
      'contactShape',
      'contactCollider',
    ],
    () => tree().updatePoses(),
  );
}
