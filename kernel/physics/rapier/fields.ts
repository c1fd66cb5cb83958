// A field that a game sets on a wrapper lies outside the heap. Each is either saved with snapshots, or refused.
import { copyData } from '../../data/data.js';
import { show } from '../../data/errors.js';
import type { Rapier } from '../../world/world.js';
import { AXIS_NAMES } from '../geometry/vector.js';
import { isVector } from './arguments.js';
import type { RapierInstance } from './instance.js';
import { indexOfHandle, prototypeOf, SETS, type SetName, WRAPPER_FIELDS, type Wrapper } from './internals.js';
import { METHODS } from './methods.js';

const CLASS_IN_SET: Record<SetName, string> = {
  bodies: 'RigidBody',
  colliders: 'Collider',
  impulseJoints: 'ImpulseJoint',
  multibodyJoints: 'MultibodyJoint',
  softBodies: 'SoftBody',
};

function keepUserData(instance: RapierInstance, set: SetName): void {
  Object.defineProperty(prototypeOf(instance.rapier, CLASS_IN_SET[set]), 'userData', {
    get(this: Wrapper) {
      const { owner } = instance;
      return owner?.holds(this) ? owner.handles[set].userData.get(indexOfHandle(this.handle)) : undefined;
    },
    set(this: Wrapper, value: unknown) {
      const owner = instance.trusted ? instance.owner : instance.ownerFor(this, 'userData');
      if (!instance.trusted) owner?.beforeWrite('setting userData');
      const userData = owner?.handles[set].userData;
      const index = indexOfHandle(this.handle);
      if (value !== userData?.get(index)) userData?.set(index, copyData('userData', value, { freeze: true }));
    },
  });
}

/** Assigning a field that a wrapper lacks goes up its prototypes, and ends here. */
function refuseNewFields(instance: RapierInstance): void {
  // Each spawn sets these, and a proxy is slow. The wrappers are frozen afterwards.
  for (const { prototype } of [instance.rapier.RigidBody, instance.rapier.Collider])
    for (const field of WRAPPER_FIELDS) Object.defineProperty(prototype, field, { writable: true });
  const root = new Proxy(
    {},
    {
      set(target, key, value, wrapper) {
        if (instance.trusted || !instance.owner?.holds(wrapper))
          return Reflect.set(target, key, value, wrapper);
        throw new Error(
          `${instance.owner.nameOf(wrapper)}${String(key)} cannot be set on a Rapier object, because no snapshot would hold it; use userData, a component or the state`,
        );
      },
    },
  );
  for (const className of METHODS.keys()) {
    const prototype = prototypeOf(instance.rapier, className);
    if (Object.getPrototypeOf(prototype) === Object.prototype) Object.setPrototypeOf(prototype, root);
  }
}

export function installFields(instance: RapierInstance): void {
  for (const set of SETS) keepUserData(instance, set);
  refuseNewFields(instance);
  // Rapier's matrix is a view of a buffer that later calls overwrite, and that no snapshot holds.
  const { SdpMatrix3, SdpMatrix3Ops } = instance.rapier;
  SdpMatrix3Ops.fromBuffer = (buffer, target = new SdpMatrix3(buffer)) =>
    Object.assign(target, { elements: buffer.slice(0, 6) });
}

/** Makes `world.gravity` copy what it is given, and check each write. The vector's getters keep it out of the state. */
export function guardGravity(instance: RapierInstance, world: Rapier.World): void {
  const values = { x: 0, y: 0, z: 0 };
  function set(value: Rapier.Vector): void {
    if (!instance.trusted) instance.ownerFor(world, 'World.gravity').beforeWrite('setting gravity');
    if (!isVector(value)) throw new Error(`gravity must hold three finite numbers, got ${show(value)}`);
    Object.assign(values, { x: value.x, y: value.y, z: value.z });
  }
  const vector = {};
  for (const axis of AXIS_NAMES)
    Object.defineProperty(vector, axis, {
      enumerable: true,
      get: () => values[axis],
      set: (value: number) => set({ ...values, [axis]: value }),
    });
  Object.freeze(vector);
  instance.trust(() => set(world.gravity));
  Object.defineProperty(world, 'gravity', { get: () => vector, set });
}
