import type { Rapier } from '../../world/world.js';
import type { PhysicsWorld } from '../bodies/physics-world.js';
import { impulseJointsOf } from '../rapier/wrap.js';

/** Asks the game's `filterContact` about two colliders, by their handles. */
export type PairFilter = (first: number, second: number) => boolean;

const groupsMeet = (a: number, b: number) => ((a >>> 16) & b) !== 0 && ((b >>> 16) & a) !== 0;

/** Whether the solver would keep a dynamic body's collider out of another, which is on a dynamic or a kinematic body. */
export function collide(
  { rapier, world }: PhysicsWorld,
  one: Rapier.Collider,
  other: Rapier.Collider,
  filter: PairFilter,
): boolean {
  if (!groupsMeet(one.collisionGroups(), other.collisionGroups())) return false;
  if (!groupsMeet(one.solverGroups(), other.solverGroups())) return false;
  const { DYNAMIC_DYNAMIC, DYNAMIC_KINEMATIC } = rapier.ActiveCollisionTypes;
  const otherBody = other.parent();
  const type = otherBody?.isDynamic() ? DYNAMIC_DYNAMIC : DYNAMIC_KINEMATIC;
  if (((one.activeCollisionTypes() | other.activeCollisionTypes()) & type) === 0) return false;
  const jointed = impulseJointsOf(world, one.parent() as Rapier.RigidBody).some(
    (joint) => !joint.contactsEnabled() && (joint.body1() === otherBody || joint.body2() === otherBody),
  );
  const filtered = (one.activeHooks() | other.activeHooks()) & rapier.ActiveHooks.FILTER_CONTACT_PAIRS;
  return !jointed && (!filtered || filter(one.handle, other.handle));
}
