// Rapier sweeps a dynamic body only against fixed colliders, so a fast prop would end a step inside a character.
// This takes it back along its own path to where they meet. The next step resolves the contact.
import { CULLING } from '#generated/rapier-layout.js';
import type { Rapier } from '../../../world/world.js';
import { collide, type PairFilter } from '../../corrections/pair-filter.js';
import { Bounds } from '../../geometry/bounds.js';
import { Bvh } from '../../geometry/tree.js';
import { dot, length, minus, plus, rotate, scale, type Vector, vector, ZERO } from '../../geometry/vector.js';
import { BODY_TYPE } from '../../rapier/heap-reader.js';
import { collidersOf } from '../../rapier/wrap.js';
import type { Actor } from './actor.js';
import type { CharacterWorld } from './character-world.js';
import type { Solid } from './solid.js';

/** How far a prop may sink into a character, in length units. A shorter travel needs no sweep. */
const MAX_DEPTH = 0.005;

/** A dynamic body that may reach these colliders of characters in the coming step. */
export interface Approach {
  readonly body: Rapier.RigidBody;
  readonly start: Vector;
  readonly targets: readonly Rapier.Collider[];
}

/** By body index: all that each moving prop may pass through in the coming step. */
function sweepProps({ world, heap, reader, motion }: CharacterWorld): Map<number, Bounds> {
  const { dt, lengthUnit } = world.integrationParameters.raw;
  const sweeps = new Map<number, Bounds>();
  motion.forEachMoving((body) => {
    if (reader.bodyType(body) !== BODY_TYPE.dynamic) return;
    const travel = scale(reader.bodyVector(body, 'linvel'), dt);
    if (length(travel) < MAX_DEPTH * lengthUnit) return;
    const extent = heap.floats[reader.body(body) + CULLING.extent] as number;
    const bounds = Bounds.around(reader.bodyVector(body, 'center'), vector(extent, extent, extent));
    sweeps.set(body, bounds.swept(ZERO, travel, 0));
  });
  return sweeps;
}

/** Runs before the step, when each character has been sent to its place. */
export function findApproaches(physics: CharacterWorld, actors: Iterable<Actor>): Approach[] {
  const { world, instance, reader, registry, corrections } = physics;
  const sweeps = sweepProps(physics);
  if (sweeps.size === 0) return [];
  corrections.searchTree.updatePoses();
  const solids = [...actors].flatMap((actor) => actor.solid() ?? []);
  const places = solids.map(({ index, body }) => {
    const travel = minus(reader.nextBodyPose(body).position, reader.bodyPose(body).position);
    return instance.hooks.boundsOf(reader.collider(index)).swept(travel, ZERO, 0);
  });
  const tree = Bvh.of(places);
  const approaches: Approach[] = [];
  for (const [index, bounds] of sweeps) {
    const found = tree.search(bounds).filter((item) => places[item]?.intersects(bounds));
    const body = found.length > 0 && registry.bodyOf(registry.bodyOwners.get(index) ?? 0);
    if (!body) continue;
    const targets = found.map((item) => world.getCollider((solids[item] as Solid).handle));
    approaches.push({ body, start: body.translation(), targets });
  }
  return approaches;
}

/** Runs after the step. Each character has moved clear of where the props began it. */
export function stopProps(
  physics: CharacterWorld,
  approaches: readonly Approach[],
  filter: PairFilter,
): void {
  const {
    world,
    corrections: { searchTree },
  } = physics;
  const isSolid = (collider: Rapier.Collider) => !collider.isSensor() && searchTree.isEnabled(collider);
  const shapes = new Map<Rapier.Collider, Rapier.Shape>();
  for (const { body, start, targets } of approaches) {
    const travel = minus(body.translation(), start);
    let time = 1;
    for (const collider of collidersOf(body).filter(isSolid))
      for (const target of targets.filter(isSolid)) {
        const shape = shapes.get(target) ?? target.shape;
        shapes.set(target, shape);
        // The cast starts from where the prop is, so the character is shifted instead.
        const hit = collider.castShape(
          travel,
          shape,
          plus(target.translation(), travel),
          target.rotation(),
          ZERO,
          0,
          time,
          false,
        );
        if (!hit) continue;
        const depth = (1 - hit.time_of_impact) * dot(travel, rotate(hit.normal1, collider.rotation()));
        if (depth > MAX_DEPTH * world.lengthUnit && collide(physics, collider, target, filter))
          time = hit.time_of_impact;
      }
    if (time < 1) body.setTranslation(plus(start, travel, time), false);
  }
  searchTree.update();
}
