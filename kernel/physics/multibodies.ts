// Multibodies: which link hangs from which, and what Rapier cannot do with them.
import type { Rapier } from '../world/world.js';
import type { Physics } from './physics.js';
import { indexOfHandle } from './rapier/internals.js';

/** A multibody joint has the handle of its second body. */
function parentOf({ world, parts }: Physics, link: Rapier.RigidBody): Rapier.RigidBody | null {
  if (!world.multibodyJoints.contains(link.handle)) return null;
  return world.getRigidBody(parts.linkParents.get(indexOfHandle(link.handle)) as number);
}

function checkLink(physics: Physics, parent: Rapier.RigidBody, child: Rapier.RigidBody): void {
  const refuse = (reason: string) =>
    new Error(`${physics.nameOf(child)}World.createMultibodyJoint: ${reason}; use createImpulseJoint`);
  if (parentOf(physics, child))
    throw refuse('a multibody is a tree, and the second body already hangs from another');
  for (let link: Rapier.RigidBody | null = parent; link; link = parentOf(physics, link))
    if (link === child) throw refuse('a multibody is a tree, and this joint would close a loop');
}

export function installMultibodies(instance: Physics['instance']): void {
  const worlds = instance.rapier.World.prototype;
  const { createMultibodyJoint } = worlds;
  worlds.createMultibodyJoint = function (data, parent, child, wakeUp) {
    const physics = instance.owner as Physics;
    checkLink(physics, parent, child);
    physics.parts.linkParents.set(indexOfHandle(child.handle), parent.handle);
    return createMultibodyJoint.call(this, data, parent, child, wakeUp);
  };
}
