// Rapier gives each cluster of a soft body a rigid body, its frame, and makes and removes those by itself.
// Each frame is an entity: of kind `softBody` for the whole, and `softCluster` for a part.

import type { Physics } from './physics.js';
import { indexOfHandle, type RapierNamespace } from './rapier/internals.js';
import { listed, wrap } from './rapier/wrap.js';

interface SoftFrame {
  readonly body: number;
  readonly isRoot: boolean;
  readonly colliders: readonly number[];
}

function listFrames({ world, registry }: Physics): SoftFrame[] {
  const { raw } = world.softBodies;
  return listed((visit) => raw.forEachSoftBodyHandle(visit)).flatMap((handle) => {
    const root = raw.sbRootBody(handle);
    const proxies = Array.from({ length: raw.sbNumClusters(handle) }, (_, cluster) =>
      raw.sbClusterProxy(handle, cluster),
    );
    return proxies
      .filter((body) => body !== undefined)
      .map((body) => ({ body, isRoot: body === root, colliders: registry.collidersOnBody(body) }));
  });
}

const handlesOf = (frames: readonly SoftFrame[]) =>
  String(frames.map(({ body, colliders }) => `${body}: ${colliders}`));

/** Runs `work`, then spawns and despawns the entities of the frames that it made and removed. */
function trackSoftBodies<T>(physics: Physics, work: () => T): T {
  const { world, registry, handles, collisions, motion, host } = physics;
  const before = listFrames(physics);
  const sides = before.flatMap(({ colliders }) =>
    colliders.map((handle) => ({ handle, side: collisions.side(handle) })),
  );
  for (const { body } of before) motion.touchSoftFrame(indexOfHandle(body));
  const result = work();
  const after = listFrames(physics);
  if (handlesOf(before) === handlesOf(after)) return result;

  for (const { handle, side } of sides) {
    if (world.colliders.raw.contains(handle)) continue;
    collisions.noteRemoval(handle, side);
    registry.colliderOwners.set(indexOfHandle(handle), undefined);
    handles.colliders.delete(handle);
  }
  // A soft body goes with its last cluster, and Rapier leaves its wrapper.
  for (const { handle } of handles.softBodies.getAll())
    if (!world.softBodies.raw.contains(handle)) handles.softBodies.delete(handle);
  world.mapNewSoftBodies();
  for (const { body } of before) {
    const entity = registry.bodyOwners.get(indexOfHandle(body));
    if (entity === undefined || world.bodies.raw.contains(body)) continue;
    registry.forgetBody(entity);
    host.despawn(entity);
  }
  for (const { body, isRoot, colliders } of after) {
    const index = indexOfHandle(body);
    const entity =
      registry.bodyOwners.get(index) ?? host.entities.create(isRoot ? 'softBody' : 'softCluster');
    registry.assignBody(entity, body);
    for (const handle of colliders) registry.colliderOwners.set(indexOfHandle(handle), entity);
    registry.describe(entity);
    motion.copyNow(index);
  }
  return result;
}

/** For work that cannot make the first soft body, so that a game with none pays nothing. */
export function trackExistingSoftBodies<T>(physics: Physics, work: () => T): T {
  return physics.hasSoftBodies ? trackSoftBodies(physics, work) : work();
}

const RESHAPING = [
  'createSoftBody',
  'removeSoftBody',
  'addSoftBodyCluster',
  'removeSoftBodyCluster',
  'createDeformableCollider',
  'tearSoftBody',
  'cutSoftBody',
] as const;

export function installSoftBodies(rapier: RapierNamespace, owner: () => Physics): void {
  wrap(rapier.World.prototype, RESHAPING, (_world, _args, proceed) => trackSoftBodies(owner(), proceed));
}
