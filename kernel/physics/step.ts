// One step of Rapier's pipeline, with what must come before and after it.
import { MULTIBODY_SET } from '#generated/rapier-layout.js';
import { ORIGIN } from './bodies/parts.js';
import type { Physics } from './physics.js';
import { lendTo } from './rapier/guards.js';
import { indexOfHandle, pointerOf } from './rapier/internals.js';
import { trackExistingSoftBodies } from './soft-bodies.js';

const EVERYWHERE = { x: 1e38, y: 1e38, z: 1e38 };

/**
 * Rapier keeps a list of the solver's contacts from step to step, and panics if a pair has lost some unnoticed.
 * That happens when a shape changes, and in any step between a ball and voxels.
 */
function relistContacts(physics: Physics): void {
  const epoch = (pointerOf(physics.world.multibodyJoints.raw) >>> 2) + MULTIBODY_SET.epoch;
  physics.heap.write(epoch, (physics.heap.words[epoch] as number) + 1);
}

/** Rapier moves a multibody's links even while they are asleep. */
function touchLinks(physics: Physics): void {
  physics.handles.multibodyJoints.forEach(({ handle }) => {
    physics.motion.touch(indexOfHandle(handle));
    physics.motion.touch(indexOfHandle(physics.parts.linkParents.get(indexOfHandle(handle)) as number));
  });
}

/** A step of no duration takes in the game's changes and finds contacts, but moves nothing. */
export function stepInPlace(physics: Physics): void {
  const { raw } = physics.world.integrationParameters;
  const { dt } = raw;
  raw.dt = 0;
  stepPipeline(physics, true);
  // Such a step may take the search tree out to optimise it, and only the next one puts it back.
  if (searchTreeIsEmpty(physics)) stepPipeline(physics, true);
  raw.dt = dt;
}

function searchTreeIsEmpty(physics: Physics): boolean {
  let empty = true;
  physics.world.collidersWithAabbIntersectingAabb(ORIGIN, EVERYWHERE, () => {
    empty = false;
    return false;
  });
  return empty;
}

export function stepPipeline(physics: Physics, appendCollisions = false): void {
  const { world } = physics;
  const failures: unknown[] = [];
  const { ownerOf, queue } = physics.collisions;
  const collide =
    physics.host.game.rules.filterContact &&
    lendTo(
      physics.instance,
      'filterContact',
      (a: number, b: number) => physics.host.filterContact(ownerOf(a), ownerOf(b)),
      failures,
    );
  const hooks = {
    filterContactPair: (a: number, b: number) =>
      !collide || collide(a, b) ? physics.rapier.SolverFlags.COMPUTE_IMPULSE : null,
    filterIntersectionPair: (a: number, b: number) => !collide || Boolean(collide(a, b)),
  };
  physics.corrections.beforeStep((a, b) => !collide || Boolean(collide(a, b)));
  if (physics.hasMade(physics.rapier.ShapeType.Voxels) || physics.hasReshaped) relistContacts(physics);
  if (physics.handles.multibodyJoints.len() > 0) touchLinks(physics);
  const step = () =>
    world.physicsPipeline.step(
      world.gravity,
      world.integrationParameters,
      world.islands,
      world.broadPhase,
      world.narrowPhase,
      world.bodies,
      world.colliders,
      world.softBodies,
      world.impulseJoints,
      world.multibodyJoints,
      world.ccdSolver,
      queue,
      hooks,
    );
  const lost = physics.motion.around(() => {
    trackExistingSoftBodies(physics, step);
    physics.corrections.afterStep();
  });
  if (failures.length > 0) throw failures[0];
  if (lost !== 0) throw physics.host.entities.notFinite(lost);
  physics.corrections.renewContactsOfWoken();
  physics.collisions.drain(appendCollisions);
  physics.contactsAreStale = false;
}
