// One step of Rapier's pipeline, with what must come before and after it.
import { MULTIBODY_SET } from '#generated/rapier-layout.js';
import type { PairFilter } from './corrections/pair-filter.js';
import { ZERO } from './geometry/vector.js';
import type { Physics } from './physics.js';
import { lendTo } from './rapier/guards.js';
import { addressOf, indexOfHandle } from './rapier/internals.js';
import { trackExistingSoftBodies } from './soft-bodies.js';

const EVERYWHERE = { x: 1e38, y: 1e38, z: 1e38 };

/**
 * Rapier keeps a list of the solver's contacts from step to step, and panics if a pair has lost some unnoticed.
 * That happens when a shape changes, and in any step between a ball and voxels.
 */
function relistContacts(physics: Physics): void {
  const epoch = addressOf(physics.world.multibodyJoints.raw) + MULTIBODY_SET.epoch;
  physics.heap.write(epoch, physics.heap.word(epoch) + 1);
}

/** Rapier moves a multibody's links even while they are asleep. */
function touchLinks(physics: Physics): void {
  physics.handles.multibodyJoints.forEach(({ handle }) => {
    physics.motion.touch(indexOfHandle(handle));
    physics.motion.touch(indexOfHandle(physics.registry.linkParents.get(indexOfHandle(handle)) as number));
  });
}

/** A handle is a tiny float, so an integer column stores it as 0. After this, 0 names nothing. */
export function retireHandleZero({ rapier, world }: Physics): void {
  const { bodies, islands, colliders, softBodies, impulseJoints, multibodyJoints } = world;
  const { handle } = bodies.createRigidBody(colliders, rapier.RigidBodyDesc.fixed());
  const collider = colliders.createCollider(bodies, rapier.ColliderDesc.ball(1), handle);
  impulseJoints.createJoint(bodies, rapier.JointData.spherical(ZERO, ZERO), handle, handle, false);
  colliders.remove(collider.handle, islands, bodies, softBodies, false);
  bodies.remove(handle, islands, colliders, softBodies, impulseJoints, multibodyJoints);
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
  physics.world.collidersWithAabbIntersectingAabb(ZERO, EVERYWHERE, () => {
    empty = false;
    return false;
  });
  return empty;
}

export function stepPipeline(physics: Physics, appendCollisions = false): void {
  const { world } = physics;
  const failures: unknown[] = [];
  const { ownerOf, queue } = physics.collisions;
  const ask = lendTo(
    physics.instance,
    'filterContact',
    (a: number, b: number) => physics.host.filterContact(ownerOf(a), ownerOf(b)),
    failures,
  );
  const collide: PairFilter = (a, b) => !physics.host.game.rules.filterContact || Boolean(ask(a, b));
  const hooks = {
    filterContactPair: (a: number, b: number) =>
      collide(a, b) ? physics.rapier.SolverFlags.COMPUTE_IMPULSE : null,
    filterIntersectionPair: collide,
  };
  physics.corrections.beforeStep(collide);
  if (physics.hasMade(physics.rapier.ShapeType.Voxels) || physics.registry.staleAppearances.size > 0)
    relistContacts(physics);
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
    physics.controllers.characters.afterStep(collide);
  });
  if (failures.length > 0) throw failures[0];
  if (lost !== 0) throw physics.host.entities.notFinite(lost);
  physics.corrections.renewContactsOfWoken();
  physics.collisions.drain(appendCollisions);
  physics.contactsAreStale = false;
}
