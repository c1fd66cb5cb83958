// Rapier keeps a pair's contacts while the two barely move, and does not look at sleeping pairs at all.
// These setters change what a contact should be, so they make it look again.
import type { Rapier } from '../../world/world.js';
import type { RapierNamespace } from '../rapier/internals.js';
import type { CorrectedWorld } from './corrections.js';
import { after, collidersOf, wrap } from './wrap.js';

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

export function pairedWith(world: Rapier.World, collider: Rapier.Collider): Rapier.Collider[] {
  const others: Rapier.Collider[] = [];
  world.contactPairsWith(collider, (other) => {
    // One that was removed in this tick has no wrapper.
    if (other) others.push(other);
  });
  return others;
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

  wrap(prototype, Object.keys(UNNOTICED) as (keyof typeof UNNOTICED)[], (collider, _args, proceed, name) => {
    const getter = UNNOTICED[name as keyof typeof UNNOTICED];
    const before = collider[getter]();
    proceed();
    if (collider[getter]() !== before) markChanged(owner(), collider);
  });

  // A sensor from `spawn` also reports kinematic bodies when it is fixed, and fixed ones when it is kinematic.
  wrap(prototype, ['setSensor'], (collider, _args, proceed) => {
    const { DEFAULT, KINEMATIC_KINEMATIC, KINEMATIC_FIXED } = rapier.ActiveCollisionTypes;
    const typesNow = () => DEFAULT | KINEMATIC_KINEMATIC | (collider.isSensor() ? KINEMATIC_FIXED : 0);
    const hadDefaults = collider.activeCollisionTypes() === typesNow();
    proceed();
    if (hadDefaults) collider.setActiveCollisionTypes(typesNow());
  });

  wrap(rapier.ImpulseJoint.prototype, ['setContactsEnabled'], (joint, [enabled], proceed) => {
    if (joint.contactsEnabled() !== Boolean(enabled))
      for (const collider of collidersOf(joint.body2())) markChanged(owner(), collider);
    proceed();
  });
  wrap(rapier.MultibodyJoint.prototype, ['setContactsEnabled'], (joint, [enabled], proceed) => {
    // A multibody joint has the handle of its second body.
    if (joint.contactsEnabled() !== Boolean(enabled))
      for (const collider of collidersOf(owner().world.getRigidBody(joint.handle)))
        markChanged(owner(), collider);
    proceed();
  });
}
