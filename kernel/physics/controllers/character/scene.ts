// The colliders that characters meet. All that is kept here is a cache, or lasts for one tick.
import { SLOT_MASK } from '../../../data/limits.js';
import type { Entity, Rapier } from '../../../world/world.js';
import type { Bounds } from '../../geometry/bounds.js';
import { piecesOf } from '../../geometry/pieces.js';
import { compose, type Transform } from '../../geometry/vector.js';
import { lendTo } from '../../rapier/guards.js';
import { BODY_TYPE, type HeapReader } from '../../rapier/heap-reader.js';
import { indexOfHandle } from '../../rapier/internals.js';
import type { CharacterWorld } from './character-world.js';
import { type Obstacle, Solid, type SolidKind } from './solid.js';

/** A character that goes farther in one tick is looked at by every other, and not found through the search tree. */
const MAX_SEARCH_MARGIN = 1;

export class Scene {
  readonly reader: HeapReader;
  /** By collider index. */
  readonly #solids: (Solid | undefined)[] = [];
  /** Colliders whose geometry holds only until the tick ends. */
  readonly #shortLived = new Set<number>();
  /** How far characters have gone from where the search tree has them. */
  #margin = 0;
  readonly #strays = new Set<Entity>();

  constructor(
    readonly physics: CharacterWorld,
    readonly isCharacter: (entity: Entity) => boolean,
  ) {
    this.reader = physics.reader;
  }

  noteChange(handle: number): void {
    const index = indexOfHandle(handle);
    if (this.#solids[index]) this.#solids[index] = undefined;
  }

  noteTravel(character: Entity, distance: number): void {
    if (distance > MAX_SEARCH_MARGIN) this.#strays.add(character);
    else this.#margin = Math.max(this.#margin, distance);
  }

  endTick(): void {
    this.#margin = 0;
    if (this.#strays.size > 0) this.#strays.clear();
    if (this.#shortLived.size === 0) return;
    for (const index of this.#shortLived) if (this.#solids[index]) this.#solids[index] = undefined;
    this.#shortLived.clear();
  }

  solid(handle: number): Solid {
    const { physics, reader } = this;
    const index = indexOfHandle(handle);
    const entity = physics.registry.colliderOwners.get(index) ?? 0;
    const version = physics.host.entities.appearances.get(entity & SLOT_MASK)?.shapes;
    let solid = this.#solids[index];
    if (!solid || solid.handle !== handle || solid.version !== version) {
      const collider = physics.world.colliders.get(handle) as Rapier.Collider;
      solid = new Solid(handle, index, entity, version, piecesOf(physics.rapier, collider.shape));
      this.#solids[index] = solid;
      // An entity's list of shapes catches up only when the tick ends, which it may never do.
      if (entity === 0 || physics.registry.staleAppearances.has(entity) || collider.isDeformable())
        this.#shortLived.add(index);
    }
    solid.body = reader.parent(index);
    solid.kind = this.#kindOf(solid);
    return solid;
  }

  #kindOf({ body, entity }: Solid): SolidKind {
    const type = this.reader.bodyType(body);
    if (type === BODY_TYPE.fixed) return 'fixed';
    if (type === BODY_TYPE.dynamic) return 'dynamic';
    return type === BODY_TYPE.byPosition && this.isCharacter(entity) ? 'character' : 'kinematic';
  }

  /** The solids that stop `own` and may meet the bounds, in an order that does not depend on the search tree. */
  near(own: Solid, bounds: Bounds, others?: readonly number[]): Solid[] {
    const { broadPhase, narrowPhase, bodies, colliders } = this.physics.world;
    const handles = others ? [...others] : [];
    const { center, half } = bounds.grown(this.#margin);
    broadPhase.collidersWithAabbIntersectingAabb(narrowPhase, bodies, colliders, center, half, (handle) => {
      if (handle !== own.handle) handles.push(handle);
      return true;
    });
    if (this.#strays.size > 0)
      for (const stray of this.#strays)
        if (this.isCharacter(stray)) handles.push(...this.physics.registry.colliderHandles(stray));
    const solids: Solid[] = [];
    for (const handle of handles) {
      if (!this.#mayStop(own, indexOfHandle(handle))) continue;
      const solid = this.solid(handle);
      let at = solids.length;
      while (at > 0 && (solids[at - 1] as Solid).index > solid.index) at--;
      if (at > 0 && solids[at - 1] === solid) continue;
      for (let last = solids.length; last > at; last--) solids[last] = solids[last - 1] as Solid;
      solids[at] = solid;
    }
    return solids;
  }

  #mayStop(own: Solid, collider: number): boolean {
    const { reader } = this;
    return (
      reader.parent(collider) !== own.body &&
      !reader.isSensor(collider) &&
      reader.isEnabled(collider) &&
      reader.groupsMeet(own.index, collider)
    );
  }

  /** As in a step, the game's filter is asked if either collider has the hook. */
  #passesFilter(own: Solid, other: Solid): boolean {
    const { host, instance } = this.physics;
    if (!host.game.rules.filterContact) return true;
    if (!this.reader.filtersContacts(own.index) && !this.reader.filtersContacts(other.index)) return true;
    const failures: unknown[] = [];
    const collide = lendTo(
      instance,
      'filterContact',
      () => host.filterContact(own.entity, other.entity),
      failures,
    )();
    if (failures.length > 0) throw failures[0];
    return Boolean(collide);
  }

  /** Adds a solid's pieces. Its body is at `bodyPose` if given, and a character is where it has moved to. */
  collect(own: Solid, solid: Solid, bounds: Bounds, into: Obstacle[], bodyPose?: Transform): void {
    const { reader } = this;
    const placed = bodyPose ?? (solid.kind === 'character' ? reader.nextBodyPose(solid.body) : undefined);
    const pose = placed ? compose(placed, reader.poseOnBody(solid.index)) : reader.colliderPose(solid.index);
    const count = into.length;
    solid.collect(pose, bounds, into);
    if (into.length > count && !this.#passesFilter(own, solid)) into.length = count;
  }

  /** Everything that stops `own` within the bounds. */
  obstacles(own: Solid, bounds: Bounds): Obstacle[] {
    const obstacles: Obstacle[] = [];
    for (const solid of this.near(own, bounds)) this.collect(own, solid, bounds, obstacles);
    return obstacles;
  }
}
