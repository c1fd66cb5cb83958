// Which link of a multibody hangs from which, and the joints that Rapier would panic on.
import type { Rapier } from '../world/world.js';
import { after, before } from './corrections/wrap.js';
import type { Physics } from './physics.js';
import { indexOfHandle } from './rapier/internals.js';

/** A multibody joint has the handle of its second body. */
function parentOf({ world, parts }: Physics, link: Rapier.RigidBody): Rapier.RigidBody | null {
  if (!world.multibodyJoints.contains(link.handle)) return null;
  return world.getRigidBody(parts.linkParents.get(indexOfHandle(link.handle)) as number);
}

function isLink({ world }: Physics, body: Rapier.RigidBody): boolean {
  let found = false;
  world.multibodyJoints.forEachJointHandleAttachedToRigidBody(body.handle, () => {
    found = true;
  });
  return found;
}

function problemWithLink(
  physics: Physics,
  data: Rapier.JointData,
  parent: Rapier.RigidBody,
  child: Rapier.RigidBody,
): string | undefined {
  const { JointType, JointAxesMask } = physics.rapier;
  if (parent.isSoftFrame() || child.isSoftFrame()) return 'a soft body cannot be part of a multibody';
  if (!child.isDynamic()) return 'the second body must be dynamic';
  if (!parent.isEnabled() || !child.isEnabled()) return 'both bodies must be enabled';
  if (parentOf(physics, child))
    return 'a multibody is a tree, and the second body already hangs from another';
  for (let link: Rapier.RigidBody | null = parent; link; link = parentOf(physics, link))
    if (link === child) return 'a multibody is a tree, and this joint would close a loop';
  const locked = [JointAxesMask.AngX, JointAxesMask.AngY, JointAxesMask.AngZ].filter(
    (axis) => data.axesMask & axis,
  );
  if (data.jointType === JointType.Generic && locked.length === 1)
    return 'a multibody cannot turn about exactly two axes';
  return undefined;
}

function limitMultibodies(rapier: Physics['rapier'], owner: () => Physics): void {
  const worlds = rapier.World.prototype;
  const { createMultibodyJoint } = worlds;
  worlds.createMultibodyJoint = function (data, parent, child, wakeUp) {
    const physics = owner();
    const problem = problemWithLink(physics, data, parent, child);
    if (problem)
      throw new Error(
        `${physics.nameOf(child)}World.createMultibodyJoint: ${problem}; use createImpulseJoint`,
      );
    const joint = createMultibodyJoint.call(this, data, parent, child, wakeUp);
    physics.parts.linkParents.set(indexOfHandle(child.handle), parent.handle);
    return joint;
  };

  const refuse = (body: Rapier.RigidBody, problem: string) =>
    new Error(`${owner().nameOf(body)}${problem}; remove its joints first, or use createImpulseJoint`);
  before(rapier.RigidBody.prototype, ['setBodyType'], (body, type: Rapier.RigidBodyType) => {
    if (type !== rapier.RigidBodyType.Dynamic && parentOf(owner(), body))
      throw refuse(body, 'RigidBody.setBodyType: only the root of a multibody can be other than dynamic');
  });
  before(rapier.RigidBody.prototype, ['setEnabled'], (body, enabled: boolean) => {
    if (!enabled && isLink(owner(), body))
      throw refuse(body, 'RigidBody.setEnabled: Rapier goes on moving a disabled link of a multibody');
  });
}

/** Rapier switches a joint off only when it sees one of its bodies being disabled, so this shows it that again. */
function switchOffWithBodies(joint: Rapier.ImpulseJoint): void {
  for (const { handle } of [joint.body1(), joint.body2()]) {
    const { raw } = Reflect.get(joint, 'bodySet') as Rapier.RigidBodySet;
    if (raw.rbIsEnabled(handle)) continue;
    raw.rbSetEnabled(handle, true);
    raw.rbSetEnabled(handle, false);
  }
}

export function installJoints(instance: Physics['instance']): void {
  const { rapier } = instance;
  const owner = () => instance.owner as Physics;
  limitMultibodies(rapier, owner);

  before(rapier.World.prototype, ['createImpulseJoint'], (_world, _data, first: object, second: object) => {
    if (first === second)
      throw new Error(`${owner().nameOf(first)}World.createImpulseJoint: a joint needs two different bodies`);
  });
  after(rapier.World.prototype, ['createImpulseJoint'], (_world, joint) =>
    switchOffWithBodies(joint as Rapier.ImpulseJoint),
  );
  after(rapier.RigidBody.prototype, ['setEnabled'], (body) => {
    const { impulseJoints } = owner().world;
    const attached: number[] = [];
    impulseJoints.forEachJointHandleAttachedToRigidBody(body.handle, (handle) => attached.push(handle));
    for (const handle of attached) switchOffWithBodies(impulseJoints.get(handle) as Rapier.ImpulseJoint);
  });
}
