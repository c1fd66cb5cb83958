// Where Rapier's JavaScript keeps state outside the heap, or would go around the kernel.
import type { Rapier } from '../world/world.js';
import { addCharacterHelpers } from './controllers/character/character.js';
import type { Physics } from './physics.js';

import type { RapierNamespace, Wrapper } from './rapier/internals.js';
import { wrap } from './rapier/wrap.js';

function refuse(message: string): () => never {
  return () => {
    throw new Error(message);
  };
}

export function installOverrides(rapier: RapierNamespace, owner: () => Physics): void {
  const belongsToEntity = (method: string) =>
    refuse(
      `a controller belongs to an entity, so that it is rolled back and freed with it; use world.${method}(entity)`,
    );

  // Plain vectors can go straight into the state.
  rapier.VectorOps.new = (x, y, z) => ({ x, y, z });
  rapier.RotationOps.identity = () => ({ x: 0, y: 0, z: 0, w: 1 });

  Object.assign(rapier.World.prototype, {
    step: refuse('the kernel steps the world once in each tick; remove this call'),
    free: refuse('the kernel frees the world; call sim.dispose()'),
    createRigidBody: (descriptor: Rapier.RigidBodyDesc) => owner().adoptBody(descriptor),
    createCollider: (descriptor: Rapier.ColliderDesc, parent?: Rapier.RigidBody) =>
      owner().adoptCollider(descriptor, parent),
    removeRigidBody: (body: Rapier.RigidBody) => owner().host.despawn(owner().entityOf(body)),
    removeCollider: (collider: Rapier.Collider, wakeUp: boolean) => owner().removeCollider(collider, wakeUp),
    createCharacterController: belongsToEntity('character'),
    removeCharacterController: belongsToEntity('despawn'),
    createVehicleController: belongsToEntity('vehicle'),
    removeVehicleController: belongsToEntity('despawn'),
    createPidController: belongsToEntity('pid'),
    removePidController: belongsToEntity('despawn'),
  });
  for (const { prototype } of [
    rapier.KinematicCharacterController,
    rapier.DynamicRayCastVehicleController,
    rapier.PidController,
    rapier.IntegrationParameters,
  ])
    prototype.free = refuse('the kernel frees this with its entity or its world; remove this call');

  rapier.World.restoreSnapshot = refuse('the kernel restores the world; use sim.save(), or a checkpoint');

  // Removing a body would sweep every collider, for the sake of soft bodies. `trackSoftBodies` unmaps theirs.
  rapier.ColliderSet.prototype.unmapRemovedColliders = () => {};

  wrap(rapier.Collider.prototype, ['setShape'], (collider, [shape], proceed) => {
    proceed();
    owner().registry.noteShape(collider, shape);
  });

  // A cached shape would go stale on a restore, so there is no cache.
  Object.defineProperties(rapier.Collider.prototype, {
    _shape: { get() {}, set() {} },
    shape: {
      configurable: true,
      get(this: Wrapper) {
        return owner().registry.shapeOf(this.handle);
      },
    },
  });

  addCharacterHelpers(rapier, owner);
}
