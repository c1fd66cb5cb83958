import type { Rapier } from '../../world/world.js';
import type { RapierNamespace } from '../rapier/internals.js';
import { after, wrap } from './wrap.js';

/** Rapier works out a body's mass in the next step, so an impulse before then would go by the old one. */
export function keepMassCurrent({ Collider, RigidBody, RigidBodySet }: RapierNamespace): void {
  const weigh = (body: Rapier.RigidBody | null) => {
    if (body?.isDynamic()) body.recomputeMassPropertiesFromColliders();
  };
  after(RigidBody.prototype, ['setAdditionalMass', 'setAdditionalMassProperties'], weigh);
  after(Collider.prototype, ['setShape', 'setRadius', 'setHalfExtents', 'setHalfHeight'], (collider) =>
    weigh(collider.parent()),
  );
  wrap(Collider.prototype, ['setMass', 'setDensity', 'setMassProperties'], (collider, _args, proceed) => {
    const body = collider.parent();
    const balance = () => body?.isSleeping() && JSON.stringify([body.mass(), body.localCom()]);
    const before = balance();
    proceed();
    weigh(body);
    if (balance() !== before) body?.wakeUp();
  });
  wrap(RigidBodySet.prototype, ['createRigidBody'], (_set, [, descriptor], proceed) => {
    const body = proceed() as Rapier.RigidBody;
    if ((descriptor as Rapier.RigidBodyDesc).mass > 0) weigh(body);
    return body;
  });
}
