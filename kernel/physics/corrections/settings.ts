// Settings that Rapier would drop in silence. Each is carried out here, or refused with the reason.
import { show } from '../../data/errors.js';
import type { Rapier } from '../../world/world.js';
import { inverse, length, minus, multiply, rotate } from '../geometry/vector.js';
import { isNegative } from '../rapier/arguments.js';
import type { RapierNamespace } from '../rapier/internals.js';
import { after, before, keysOf, wrap } from '../rapier/wrap.js';
import { COUNT, DOMINANCE, requireIn } from './ranges.js';

/** The shapes that each setter can change. */
const RESIZES = {
  setRadius: /^(Ball|Capsule|(Round)?(Cylinder|Cone))$/,
  setHalfHeight: /^(Capsule|(Round)?(Cylinder|Cone))$/,
  setHalfExtents: /Cuboid$/,
  setRoundRadius: /^Round/,
  setVoxel: /^Voxels$/,
};

function honourColliderSettings({ Collider, ColliderDesc, ShapeType }: RapierNamespace): void {
  // The last call counts, so an earlier mass is not an ignored one.
  after(ColliderDesc.prototype, ['setDensity'], (descriptor) => {
    descriptor.mass = 0;
  });

  before(Collider.prototype, keysOf(RESIZES), (collider, [size], name) => {
    const type = ShapeType[collider.shapeType()];
    if (!RESIZES[name].test(type))
      throw new Error(`Collider.${name} does not apply to a ${type}; use setShape`);
    if (name !== 'setVoxel' && isNegative(size))
      throw new Error(`Collider.${name} needs a size of at least 0, got ${show(size)}`);
  });

  // Rapier would put the collider back as soon as its body moved.
  wrap(Collider.prototype, ['setTranslation'], (collider, [position], proceed) => {
    const body = collider.parent();
    if (!body) return proceed();
    const offset = minus(position, body.translation());
    return collider.setTranslationWrtParent(rotate(offset, inverse(body.rotation())));
  });
  wrap(Collider.prototype, ['setRotation'], (collider, [rotation], proceed) => {
    const body = collider.parent();
    if (!body) return proceed();
    return collider.setRotationWrtParent(multiply(inverse(body.rotation()), rotation));
  });
  before(Collider.prototype, ['setTranslationWrtParent', 'setRotationWrtParent'], (collider, _args, name) => {
    if (!collider.parent())
      throw new Error(`Collider.${name} needs a collider on a body; use world.teleport`);
  });
}

function checkVelocity(
  { RigidBodyType }: RapierNamespace,
  type: Rapier.RigidBodyType,
  velocity: Rapier.Vector,
) {
  const takesNone = type === RigidBodyType.Fixed || type === RigidBodyType.KinematicPositionBased;
  if (takesNone && length(velocity) > 0)
    throw new Error(
      `a ${RigidBodyType[type]} body takes no velocity; use RigidBodyDesc.kinematicVelocityBased() or dynamic()`,
    );
}

/** Refuses what Rapier would ignore in a body's descriptor. */
export function checkBodySettings(rapier: RapierNamespace, body: Rapier.RigidBodyDesc): void {
  requireIn(DOMINANCE, 'dominanceGroup', body.dominanceGroup);
  requireIn(COUNT, 'additionalSolverIterations', body.additionalSolverIterations);
  requireIn(COUNT, 'additionalPgsIterations', body.additionalPgsIterations);
  checkVelocity(rapier, body.status, body.linvel);
  checkVelocity(rapier, body.status, body.angvel);
}

function honourBodySettings(rapier: RapierNamespace): void {
  const { prototype } = rapier.RigidBody;
  before(prototype, ['setLinvel', 'setAngvel'], (body, [velocity]) => {
    if (!body.isDynamic()) checkVelocity(rapier, body.bodyType(), velocity);
  });
  before(prototype, ['setNextKinematicTranslation', 'setNextKinematicRotation'], (body, _args, name) => {
    if (body.bodyType() !== rapier.RigidBodyType.KinematicPositionBased)
      throw new Error(
        `RigidBody.${name} needs a position-based kinematic body; use world.teleport or a velocity`,
      );
  });
}

/** Rapier smooths the inner edges of a surface only when asked to. */
function smoothInnerEdges(rapier: RapierNamespace): void {
  const { TriMesh, TriMeshFlags, Heightfield, HeightFieldFlags, Compound, CompoundFlags } = rapier;
  const withFlags = <Shape extends { flags: number; intoRaw(): unknown }>(
    prototype: Shape,
    flagsOf: (given: number | undefined) => number,
  ) => {
    const { intoRaw } = prototype;
    prototype.intoRaw = function () {
      return intoRaw.call({ ...this, flags: flagsOf(this.flags) });
    };
  };
  const { FIX_INTERNAL_EDGES, FIX_INTERNAL_EDGES_TWO_SIDED, DEFORMABLE } = TriMeshFlags;
  withFlags(TriMesh.prototype, (given) => {
    if (given === undefined) return FIX_INTERNAL_EDGES_TWO_SIDED;
    const chosen = given === 0 || given & DEFORMABLE || (given & FIX_INTERNAL_EDGES) === FIX_INTERNAL_EDGES;
    return chosen ? given : given | FIX_INTERNAL_EDGES_TWO_SIDED;
  });
  withFlags(Heightfield.prototype, (given) => given ?? HeightFieldFlags.FIX_INTERNAL_EDGES);
  withFlags(Compound.prototype, () => CompoundFlags.FIX_INTERNAL_EDGES);
}

export function honourSettings(rapier: RapierNamespace): void {
  honourColliderSettings(rapier);
  honourBodySettings(rapier);
  smoothInnerEdges(rapier);

  // Rapier's own both set the proportional gain.
  type Gains = { raw: Record<'set_ki' | 'set_kd', (gain: number, axes: number) => void> };
  Object.assign(rapier.PidController.prototype, {
    setKi(this: Gains, gain: number, axes: number) {
      this.raw.set_ki(gain, axes);
    },
    setKd(this: Gains, gain: number, axes: number) {
      this.raw.set_kd(gain, axes);
    },
  });

  Object.defineProperty(rapier.World.prototype, 'profilerEnabled', {
    set(enabled: boolean) {
      if (enabled)
        throw new Error(
          "Rapier's profiler has no clock here, as a tick must not see wall time; use sametick budget",
        );
    },
  });
}
