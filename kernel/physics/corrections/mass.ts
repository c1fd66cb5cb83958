import type { Rapier } from '../../world/world.js';
import type { RapierNamespace } from '../rapier/internals.js';
import { after, wrap } from '../rapier/wrap.js';
import { markBodyChanged } from './contacts.js';
import type { CorrectedWorld } from './corrections.js';

/** Rapier works out a body's mass in the next step, so an impulse before then would go by the old one. */
export function keepMassCurrent(
  { Collider, RigidBody, RigidBodySet }: RapierNamespace,
  owner: () => CorrectedWorld,
): void {
  const weigh = (body: Rapier.RigidBody | null) => {
    if (body?.isDynamic()) body.recomputeMassPropertiesFromColliders();
  };
  after(Collider.prototype, ['setShape', 'setRadius', 'setHalfExtents', 'setHalfHeight'], (collider) =>
    weigh(collider.parent()),
  );
  // Contacts that Rapier keeps are measured from the old centre of mass.
  const reweigh = (body: Rapier.RigidBody | null, change: () => void) => {
    const balance = () => JSON.stringify([body?.mass(), body?.localCom()]);
    const before = balance();
    change();
    weigh(body);
    if (body && balance() !== before) markBodyChanged(owner(), body);
  };
  wrap(RigidBody.prototype, ['setAdditionalMass', 'setAdditionalMassProperties'], (body, _args, proceed) =>
    reweigh(body, proceed),
  );
  wrap(Collider.prototype, ['setMass', 'setDensity', 'setMassProperties'], (collider, _args, proceed) =>
    reweigh(collider.parent(), proceed),
  );
  wrap(RigidBodySet.prototype, ['createRigidBody'], (_set, [, descriptor], proceed) => {
    const body = proceed();
    if (descriptor.mass > 0) weigh(body);
    return body;
  });
}
