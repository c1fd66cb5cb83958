// Rapier keeps a pair's contacts while the two barely move, and does not look at sleeping pairs at all.
// These setters change what a contact should be, so they make it look again.
import type { Rapier } from '../../world/world.js';
import type { RapierNamespace } from '../rapier/internals.js';
import { after, before, collidersOf, keysOf, listed, wrap } from '../rapier/wrap.js';
import type { CorrectedWorld } from './corrections.js';

/** Each setter that Rapier does not count as a change, with its getter. */
const UNNOTICED = {
  setFriction: 'friction',
  setRestitution: 'restitution',
  setFrictionCombineRule: 'frictionCombineRule',
  setRestitutionCombineRule: 'restitutionCombineRule',
  setContactSkin: 'contactSkin',
  setActiveHooks: 'activeHooks',
  setActiveEvents: 'activeEvents',
  setActiveCollisionTypes: 'activeCollisionTypes',
} as const;

/** The next step wakes all that touches the collider, and works out their contacts again. */
export function markChanged({ world }: CorrectedWorld, { handle }: Rapier.Collider): void {
  const { raw } = world.colliders;
  const groups = raw.coSolverGroups(handle);
  raw.coSetSolverGroups(handle, ~groups);
  raw.coSetSolverGroups(handle, groups);
}

export function markBodyChanged(physics: CorrectedWorld, body: Rapier.RigidBody): void {
  for (const collider of collidersOf(body)) markChanged(physics, collider);
}

export function pairedWith(world: Rapier.World, collider: Rapier.Collider): Rapier.Collider[] {
  // One that was removed in this tick has no wrapper.
  return listed<Rapier.Collider>((visit) => world.contactPairsWith(collider, visit)).filter(Boolean);
}

/** Rapier would go on sliding the old shape's contact points along. */
function dropContacts({ world, instance }: CorrectedWorld, collider: Rapier.Collider): void {
  for (const other of pairedWith(world, collider))
    world.contactPair(collider, other, (manifold) => instance.hooks.invalidate(manifold));
}

export function keepContactsCurrent(rapier: RapierNamespace, owner: () => CorrectedWorld): void {
  const { prototype } = rapier.Collider;

  after(
    prototype,
    ['setShape', 'setRadius', 'setRoundRadius', 'setHalfExtents', 'setHalfHeight', 'setVoxel'],
    (collider) => {
      dropContacts(owner(), collider);
      owner().corrections.noteChange(collider);
    },
  );

  wrap(prototype, keysOf(UNNOTICED), (collider, _args, proceed, name) => {
    const getter = UNNOTICED[name];
    const old = collider[getter]();
    proceed();
    if (collider[getter]() !== old) markChanged(owner(), collider);
  });

  // A sensor from `spawn` also reports kinematic bodies when it is fixed, and fixed ones when it is kinematic.
  wrap(prototype, ['setSensor'], (collider, _args, proceed) => {
    const { DEFAULT, KINEMATIC_KINEMATIC, KINEMATIC_FIXED } = rapier.ActiveCollisionTypes;
    const typesNow = () => DEFAULT | KINEMATIC_KINEMATIC | (collider.isSensor() ? KINEMATIC_FIXED : 0);
    const hadDefaults = collider.activeCollisionTypes() === typesNow();
    proceed();
    if (hadDefaults) collider.setActiveCollisionTypes(typesNow());
  });

  before(rapier.ImpulseJoint.prototype, ['setContactsEnabled'], (joint, [enabled]) => {
    if (joint.contactsEnabled() !== Boolean(enabled)) markBodyChanged(owner(), joint.body2());
  });
  before(rapier.MultibodyJoint.prototype, ['setContactsEnabled'], (joint, [enabled]) => {
    // A multibody joint has the handle of its second body.
    if (joint.contactsEnabled() !== Boolean(enabled))
      markBodyChanged(owner(), owner().world.getRigidBody(joint.handle));
  });
}
