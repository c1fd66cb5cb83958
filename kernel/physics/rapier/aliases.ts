// A set's methods that add or remove, done through World's, which keep the entities in step.
import type { Rapier } from '../../world/world.js';

type Alias = (world: Rapier.World, ...args: never[]) => unknown;

/** World's guards check the arguments, so an unknown handle is refused there. */
export const ALIASES: Record<string, Alias> = {
  'RigidBodySet.createRigidBody': (world, _colliders, descriptor) => world.createRigidBody(descriptor),
  'RigidBodySet.remove': (world, handle) => world.removeRigidBody(world.getRigidBody(handle)),
  'ColliderSet.createCollider': (world, _bodies, descriptor, parent?: number) => {
    if (parent == null) return world.createCollider(descriptor);
    const body = world.getRigidBody(parent);
    if (!body) throw new Error('ColliderSet.createCollider: parentHandle must be that of a living body');
    return world.createCollider(descriptor, body);
  },
  'ColliderSet.remove': (world, handle, _islands, _bodies, _softBodies, wakeUp) =>
    world.removeCollider(world.getCollider(handle), wakeUp),
  'ImpulseJointSet.createJoint': (world, _bodies, data, first, second, wakeUp) =>
    world.createImpulseJoint(data, world.getRigidBody(first), world.getRigidBody(second), wakeUp),
  'ImpulseJointSet.remove': (world, handle, wakeUp) =>
    world.removeImpulseJoint(world.getImpulseJoint(handle), wakeUp),
  'MultibodyJointSet.createJoint': (world, data, first, second, wakeUp) =>
    world.createMultibodyJoint(data, world.getRigidBody(first), world.getRigidBody(second), wakeUp),
  'MultibodyJointSet.remove': (world, handle, wakeUp) =>
    world.removeMultibodyJoint(world.getMultibodyJoint(handle), wakeUp),
  'SoftBodySet.createSoftBody': (world, _bodies, _colliders, descriptor) => world.createSoftBody(descriptor),
  'SoftBodySet.remove': (world, handle) => world.removeSoftBody(world.getSoftBody(handle)),
};
