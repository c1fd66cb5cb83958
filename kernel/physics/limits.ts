// What Rapier would panic on, or never finish. The call that asks for it is refused, and changes nothing.
import { show } from '../data/errors.js';
import type { Rapier } from '../world/world.js';
import type { Character } from './controllers/character/character.js';
import { checkBodySettings } from './corrections/settings.js';
import { length } from './geometry/vector.js';
import type { Physics } from './physics.js';
import type { RapierNamespace } from './rapier/internals.js';
import { METHODS } from './rapier/methods.js';
import { isHollow } from './rapier/shapes.js';
import { before, collidersOf } from './rapier/wrap.js';

/** What decides whether a collider may be in the world. */
interface Candidate {
  readonly shape: Rapier.ShapeType;
  /** Whether it is voxels without a cell. */
  isEmpty(): boolean;
  readonly bodyType: Rapier.RigidBodyType;
  readonly sensor: boolean;
  readonly collisionTypes: number;
}

const hasNoCells = (shape: Rapier.Shape) => () => (shape as Rapier.Voxels).data.length === 0;

function candidateOf({ RigidBodyType }: RapierNamespace, collider: Rapier.Collider): Candidate {
  return {
    shape: collider.shapeType(),
    isEmpty: () => collider.volume() === 0,
    bodyType: collider.parent()?.bodyType() ?? RigidBodyType.Fixed,
    sensor: collider.isSensor(),
    collisionTypes: collider.activeCollisionTypes(),
  };
}

/** Rapier would visit each voxel that the half-space's endless bounds hold. */
function checkVoxelsAndHalfSpaces(physics: Physics, candidate: Candidate): void {
  const { rapier, world } = physics;
  const { Voxels, HalfSpace } = rapier.ShapeType;
  if (candidate.shape !== Voxels && candidate.shape !== HalfSpace) return;
  const other = candidate.shape === Voxels ? HalfSpace : Voxels;
  if (!physics.hasMade(other)) return;
  const meetsFixed = ({ bodyType, collisionTypes }: Candidate) =>
    bodyType !== rapier.RigidBodyType.Fixed ||
    (collisionTypes & rapier.ActiveCollisionTypes.FIXED_FIXED) !== 0;
  for (const collider of world.colliders.getAll())
    if (
      collider.shapeType() === other &&
      (meetsFixed(candidate) || meetsFixed(candidateOf(rapier, collider)))
    )
      throw new Error(
        'Rapier cannot test voxels against a half-space, so both must be fixed; use a large cuboid for the half-space',
      );
}

function checkCandidate(physics: Physics, candidate: Candidate): void {
  const { rapier } = physics;
  if (
    candidate.bodyType === rapier.RigidBodyType.Dynamic &&
    !candidate.sensor &&
    isHollow(rapier, candidate.shape)
  )
    throw new Error(
      'a dynamic body cannot have a trimesh or a heightfield, which have no inside and fall through other surfaces; use ColliderDesc.convexHull or convexDecomposition',
    );
  if (
    candidate.shape === rapier.ShapeType.Voxels &&
    candidate.bodyType !== rapier.RigidBodyType.Fixed &&
    candidate.isEmpty()
  )
    throw new Error('voxels on a body that can move need at least one cell; remove the collider instead');
  checkVoxelsAndHalfSpaces(physics, candidate);
  physics.noteShape(candidate.shape);
}

export function checkBody(physics: Physics, descriptor: unknown): void {
  physics.registry.checkBody(descriptor);
  checkBodySettings(physics.rapier, descriptor);
}

export function checkCollider(
  physics: Physics,
  descriptor: unknown,
  bodyType: Rapier.RigidBodyType = physics.rapier.RigidBodyType.Fixed,
): void {
  physics.registry.checkCollider(descriptor);
  const { shape, isSensor, activeCollisionTypes } = descriptor;
  checkCandidate(physics, {
    shape: shape.type,
    isEmpty: hasNoCells(shape),
    bodyType,
    sensor: isSensor,
    collisionTypes: activeCollisionTypes,
  });
}

function limitColliders(rapier: RapierNamespace, owner: () => Physics): void {
  const check = (collider: Rapier.Collider, change: Partial<Candidate>) =>
    checkCandidate(owner(), { ...candidateOf(rapier, collider), ...change });
  before(rapier.Collider.prototype, ['setShape'], (collider, [shape]) =>
    check(collider, { shape: shape.type, isEmpty: hasNoCells(shape) }),
  );
  before(rapier.Collider.prototype, ['setSensor'], (collider, [sensor]) => check(collider, { sensor }));
  before(rapier.Collider.prototype, ['setActiveCollisionTypes'], (collider, [collisionTypes]) =>
    check(collider, { collisionTypes }),
  );
  const { setVoxel } = rapier.Collider.prototype;
  rapier.Collider.prototype.setVoxel = function (x, y, z, filled) {
    setVoxel.call(this, x, y, z, filled);
    try {
      if (!filled) check(this, {});
    } catch (error) {
      setVoxel.call(this, x, y, z, true);
      throw error;
    }
  };
  before(rapier.RigidBody.prototype, ['setBodyType'], (body, [bodyType]) => {
    if (bodyType === rapier.RigidBodyType.SoftFrame || body.isSoftFrame())
      throw new Error("RigidBody.setBodyType: only Rapier makes and changes a soft body's frames");
    for (const collider of collidersOf(body)) check(collider, { bodyType });
  });
}

function limitQueries(rapier: RapierNamespace, owner: () => Physics): void {
  const { BroadPhase, Collider, Shape, ShapeType } = rapier;
  function check(types: readonly Rapier.ShapeType[]): void {
    if (types.includes(ShapeType.Voxels) && types.includes(ShapeType.HalfSpace))
      throw new Error(
        'Rapier cannot test voxels against a half-space; use a large cuboid for the half-space',
      );
  }
  const typesOf = (values: readonly unknown[]) =>
    values.flatMap((value) =>
      value instanceof Collider ? value.shapeType() : value instanceof Shape ? value.type : [],
    );
  const isEmptyVoxels = (value: unknown) =>
    value instanceof Collider
      ? value.shapeType() === ShapeType.Voxels && value.volume() === 0
      : value instanceof rapier.Voxels && value.data.length === 0;
  const checkPair = (values: readonly unknown[]) => {
    if (values.some(isEmptyVoxels)) throw new Error('a query needs voxels with at least one cell');
    if (owner().hasMade(ShapeType.Voxels) || owner().hasMade(ShapeType.HalfSpace)) check(typesOf(values));
  };
  before(
    Collider.prototype,
    ['castShape', 'castCollider', 'intersectsShape', 'contactShape', 'contactCollider'],
    (collider, args) => checkPair([collider, ...args]),
  );
  function checkAgainstWorld(probes: readonly unknown[]): void {
    checkPair(probes);
    const [type] = typesOf(probes);
    if (type === ShapeType.HalfSpace || type === ShapeType.Voxels)
      check([type, ...typesOf(owner().world.colliders.getAll())]);
  }
  // The world's queries call these.
  before(
    BroadPhase.prototype,
    ['castShape', 'intersectionWithShape', 'intersectionsWithShape'],
    (_phase, args: unknown[]) => checkAgainstWorld(args.filter((value) => value instanceof Shape)),
  );
  before(
    rapier.KinematicCharacterController.prototype,
    ['computeColliderMovement'],
    (_controller, [collider]) => checkAgainstWorld([collider]),
  );
}

function checkIndex(call: string, index: number, count: number, things: string): void {
  if (!Number.isInteger(index) || index < 0 || index >= count)
    throw new Error(`${call}: ${show(index)} is not the index of one of its ${count} ${things}`);
}

/** What the index in a soft body's method counts, by the first of these words in its name. */
const COUNTS = {
  attachment: 'numAttachments',
  mesh: 'numMeshes',
  cluster: 'numClusters',
  particle: 'numParticles',
  edge: 'numEdges',
  cell: 'numCells',
  dihedral: 'numDihedrals',
} as const;

function limitIndices(rapier: RapierNamespace): void {
  before(rapier.RigidBody.prototype, ['collider'], (body, [index]) =>
    checkIndex('RigidBody.collider', index, body.numColliders(), 'colliders'),
  );
  for (const [name, { parameters }] of METHODS.get('SoftBody') ?? []) {
    if (parameters[0]?.name !== 'i') continue;
    for (const [thing, count] of Object.entries(COUNTS)) {
      if (!name.toLowerCase().includes(thing)) continue;
      before(rapier.SoftBody.prototype, [name as 'particleMass'], (body, [index]) =>
        checkIndex(`SoftBody.${name}`, index, body[count](), count.slice('num'.length).toLowerCase()),
      );
      break;
    }
  }
}

const WHEEL_AMOUNTS = [
  'setWheelBrake',
  'setWheelFrictionSlip',
  'setWheelMaxSuspensionForce',
  'setWheelMaxSuspensionTravel',
  'setWheelSuspensionRestLength',
] as const;

function limitWheels({ DynamicRayCastVehicleController: { prototype } }: RapierNamespace): void {
  const checkRadius = (radius: number) => {
    if (!(radius > 0)) throw new Error(`a wheel's radius must be above 0, got ${radius}`);
  };
  const checkAxis = (axis: Rapier.Vector) => {
    if (length(axis) === 0) throw new Error("a wheel's direction and axle must not be zero");
  };
  before(prototype, ['addWheel'], (_, [, down, axle, , radius]) => {
    checkAxis(down);
    checkAxis(axle);
    checkRadius(radius);
  });
  before(prototype, WHEEL_AMOUNTS, (_, [, amount]) => {
    if (amount < 0)
      throw new Error(`a wheel's brake, grip and suspension must not be negative, got ${amount}`);
  });
  before(prototype, ['setWheelRadius'], (_, [, radius]) => checkRadius(radius));
  before(prototype, ['setWheelDirectionCs', 'setWheelAxleCs'], (_, [, axis]) => checkAxis(axis));
}

export function installLimits(rapier: RapierNamespace, owner: () => Physics): void {
  limitColliders(rapier, owner);
  limitQueries(rapier, owner);
  limitIndices(rapier);
  limitWheels(rapier);
  before(rapier.KinematicCharacterController.prototype, ['setOffset'], (_, [offset]) => {
    if (offset < 0) throw new Error(`a character's offset must be at least 0, got ${offset}`);
  });
  before(rapier.KinematicCharacterController.prototype as Character, ['setShape'], (_, [shape]) => {
    if (shape instanceof rapier.Polyline) throw new Error('character.setShape: a polyline has no volume');
  });
}
