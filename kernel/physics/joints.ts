// Which link of a multibody hangs from which, and the joints that Rapier would panic on.
import type { Rapier } from '../world/world.js';
import type { Physics } from './physics.js';
import { indexOfHandle, type RapierNamespace } from './rapier/internals.js';
import { after, before, collidersOf, impulseJointsOf, listed, wrap } from './rapier/wrap.js';

/** A multibody joint has the handle of its second body. */
function parentOf({ world, registry }: Physics, link: Rapier.RigidBody): Rapier.RigidBody | null {
  if (!world.multibodyJoints.contains(link.handle)) return null;
  return world.getRigidBody(registry.linkParents.get(indexOfHandle(link.handle)) as number);
}

function isLink({ world }: Physics, body: Rapier.RigidBody): boolean {
  return (
    listed((visit) => world.multibodyJoints.forEachJointHandleAttachedToRigidBody(body.handle, visit))
      .length > 0
  );
}

/** A multibody divides by its links' masses, and takes a locked axis for one without any. */
function isFreeAndMassive(body: Rapier.RigidBody): boolean {
  // Until the next step, Rapier counts the mass of a collider that was made disabled.
  if (collidersOf(body).some((collider) => !collider.isEnabled()))
    body.recomputeMassPropertiesFromColliders();
  const { m11, m22, m33 } = body.effectiveWorldInvInertia();
  const vectors = [body.effectiveInvMass(), body.principalInertia()];
  return Math.min(m11, m22, m33, ...vectors.flatMap(({ x, y, z }) => [x, y, z])) > 0;
}

/** The frame of a rope has no inertia about its length, so a joint that turns it has no solution. */
function isRope({ world }: Physics, body: Rapier.RigidBody): boolean {
  const handle = body.softBody();
  return handle !== null && world.getSoftBody(handle).boundary().length === 0;
}

function problemWithLink(
  physics: Physics,
  data: Rapier.JointData,
  parent: Rapier.RigidBody,
  child: Rapier.RigidBody,
): string | undefined {
  const { JointType, JointAxesMask } = physics.rapier;
  if (parent.isSoftFrame() || child.isSoftFrame()) return 'a soft body cannot be part of a multibody';
  const joints = [parent, child].flatMap((body) => impulseJointsOf(physics.world, body));
  if (joints.some((joint) => joint.body1().isSoftFrame() || joint.body2().isSoftFrame()))
    return 'a body that is joined to a soft body cannot be part of a multibody';
  if (!child.isDynamic()) return 'the second body must be dynamic';
  if (!parent.isEnabled() || !child.isEnabled()) return 'both bodies must be enabled';
  if (parentOf(physics, child))
    return 'a multibody is a tree, and the second body already hangs from another';
  for (let link: Rapier.RigidBody | null = parent; link; link = parentOf(physics, link))
    if (link === child) return 'a multibody is a tree, and this joint would close a loop';
  const moving = data.jointType === JointType.Fixed ? [parent] : [parent, child];
  const weak = moving.find((body) => body.isDynamic() && !isFreeAndMassive(body));
  if (weak)
    return `a dynamic link needs mass, inertia and no locked axis, which ${physics.host.entities.name(physics.entityOf(weak))} lacks`;
  const locked = [JointAxesMask.AngX, JointAxesMask.AngY, JointAxesMask.AngZ].filter(
    (axis) => data.axesMask & axis,
  );
  if (data.jointType === JointType.Generic && locked.length === 1)
    return 'a multibody cannot turn about exactly two axes';
  return undefined;
}

function limitMultibodies(rapier: RapierNamespace, owner: () => Physics): void {
  wrap(rapier.World.prototype, ['createMultibodyJoint'], (_world, [data, parent, child], proceed) => {
    const physics = owner();
    const problem = problemWithLink(physics, data, parent, child);
    if (problem)
      throw new Error(
        `${physics.nameOf(child)}World.createMultibodyJoint: ${problem}; use createImpulseJoint`,
      );
    const joint = proceed();
    physics.registry.linkParents.set(indexOfHandle(child.handle), parent.handle);
    return joint;
  });

  const refuse = (body: Rapier.RigidBody, problem: string) =>
    new Error(`${owner().nameOf(body)}${problem}; remove its joints first, or use createImpulseJoint`);
  before(rapier.RigidBody.prototype, ['setBodyType'], (body, [type]) => {
    if (type !== rapier.RigidBodyType.Dynamic && parentOf(owner(), body))
      throw refuse(body, 'RigidBody.setBodyType: only the root of a multibody can be other than dynamic');
  });
  const refuseLock = (body: Rapier.RigidBody, method: string) => {
    if (body.isDynamic() && isLink(owner(), body))
      throw refuse(body, `RigidBody.${method}: a link of a multibody cannot have a locked axis`);
  };
  before(rapier.RigidBody.prototype, ['lockTranslations', 'lockRotations'], (body, [locked], name) => {
    if (locked) refuseLock(body, name);
  });
  before(
    rapier.RigidBody.prototype,
    ['setEnabledTranslations', 'setEnabledRotations'],
    (body, [x, y, z], name) => {
      if (!(x && y && z)) refuseLock(body, name);
    },
  );
  before(rapier.RigidBody.prototype, ['setEnabled'], (body, [enabled]) => {
    if (!enabled && isLink(owner(), body))
      throw refuse(body, 'RigidBody.setEnabled: Rapier goes on moving a disabled link of a multibody');
  });
}

/** Rapier would switch the joint on whenever either body is made or enabled, though the other is disabled. */
function switchWithBodies({ instance, world }: Physics, joint: Rapier.ImpulseJoint): void {
  instance.hooks.setJointEnabled(world, joint.handle, joint.body1().isEnabled() && joint.body2().isEnabled());
}

function problemWithJoint(
  physics: Physics,
  data: Rapier.JointData,
  first: Rapier.RigidBody,
  second: Rapier.RigidBody,
): string | undefined {
  if (first === second) return 'a joint needs two different bodies';
  const { Rope, Spring } = physics.rapier.JointType;
  if (
    data.jointType !== Rope &&
    data.jointType !== Spring &&
    (isRope(physics, first) || isRope(physics, second))
  )
    return 'a soft rope takes only a rope or a spring joint; to hang it from a body, use attachParticle';
  if ((first.isSoftFrame() && isLink(physics, second)) || (second.isSoftFrame() && isLink(physics, first)))
    return 'Rapier cannot join a soft body to a link of a multibody; build the links with createImpulseJoint';
  return undefined;
}

export function installJoints(rapier: RapierNamespace, owner: () => Physics): void {
  limitMultibodies(rapier, owner);

  before(rapier.World.prototype, ['createImpulseJoint'], (_world, [data, first, second]) => {
    const problem = problemWithJoint(owner(), data, first, second);
    if (problem) throw new Error(`${owner().nameOf(first)}World.createImpulseJoint: ${problem}`);
  });
  after(rapier.World.prototype, ['createImpulseJoint'], (_world, joint) => switchWithBodies(owner(), joint));
  after(rapier.RigidBody.prototype, ['setEnabled'], (body) => {
    for (const joint of impulseJointsOf(owner().world, body)) switchWithBodies(owner(), joint);
  });
}
