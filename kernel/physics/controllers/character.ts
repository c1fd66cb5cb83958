// `character.move`: Rapier's controller with its result applied, and a ride on whatever it stands on.

import type { ShapeData } from '../../world/shapes.js';
import type { Rapier } from '../../world/world.js';
import type { Physics } from '../physics.js';
import type { RapierNamespace } from '../rapier/internals.js';
import type { Character } from './controllers.js';

type Vector = Rapier.Vector;

/** Rapier's controller gives up after this many. */
const MAX_SLIDES = 20;

const plus = (a: Vector, b: Vector, times = 1): Vector => ({
  x: a.x + b.x * times,
  y: a.y + b.y * times,
  z: a.z + b.z * times,
});
const dot = (a: Vector, b: Vector) => a.x * b.x + a.y * b.y + a.z * b.z;
const cross = (a: Vector, b: Vector): Vector => ({
  x: a.y * b.z - a.z * b.y,
  y: a.z * b.x - a.x * b.z,
  z: a.x * b.y - a.y * b.x,
});

/** A `sign` of -1 turns the other way. */
function rotate(vector: Vector, rotation: Rapier.Rotation, sign = 1): Vector {
  const across = cross(rotation, vector);
  return plus(plus(vector, across, 2 * rotation.w * sign), cross(rotation, across), 2);
}

/** How far a point on a kinematic body will go in the coming step. */
function travelOf(platform: Rapier.RigidBody, point: Vector, dt: number, byPosition: boolean): Vector {
  const origin = byPosition ? platform.translation() : platform.worldCom();
  const arm = plus(point, origin, -1);
  if (byPosition)
    return plus(
      plus(platform.nextTranslation(), rotate(rotate(arm, platform.rotation(), -1), platform.nextRotation())),
      point,
      -1,
    );
  const { x, y, z } = platform.angvel();
  const speed = Math.hypot(x, y, z);
  const scale = speed > 0 ? Math.sin((speed * dt) / 2) / speed : 0;
  const turned = rotate(arm, { x: x * scale, y: y * scale, z: z * scale, w: Math.cos((speed * dt) / 2) });
  return plus(plus(turned, arm, -1), platform.linvel(), dt);
}

/** Runs just before the step, when the game has said where each platform goes. */
export function carry(
  rapier: RapierNamespace,
  rider: Rapier.RigidBody,
  platform: Rapier.RigidBody,
  dt: number,
): void {
  const next = rider.nextTranslation();
  rider.setNextKinematicTranslation(
    plus(
      next,
      travelOf(platform, next, dt, platform.bodyType() === rapier.RigidBodyType.KinematicPositionBased),
    ),
  );
}

/** At least the distance from a shape's origin to any of its points. Of a compound, a guess that suits a character. */
function sizeOf(shape: Rapier.Shape): number {
  const {
    radius = 0,
    halfHeight = 0,
    borderRadius = 0,
    halfExtents,
    vertices = [],
  } = shape as unknown as ShapeData;
  const corner = halfExtents
    ? Math.hypot(halfExtents.x, halfExtents.y, halfExtents.z)
    : 2 * Math.max(0, ...Array.from(vertices, Math.abs));
  return radius + halfHeight + borderRadius + corner || 4;
}

/**
 * Rounding stops Rapier's controller dead on level ground in two ways. With a normal that points straight up and is
 * just short of 1, it takes all sliding for slipping. From just inside its gap, it meets the ground until it gives up.
 */
function stalledOnLevelGround(character: Character, up: Vector): boolean {
  for (let index = 0; index < character.numComputedCollisions(); index++) {
    const { normal1: normal } = character.computedCollision(index) as Rapier.CharacterCollision;
    const [across, along] = [cross(normal, up), dot(normal, up)];
    if (along > 0.999 && (index === MAX_SLIDES - 1 || (along < 1 && dot(across, across) < 1e-12)))
      return true;
  }
  return false;
}

function move(physics: Physics, character: Character, translation: Vector): Vector {
  const { rapier, world, controllers } = physics;
  const entity = controllers.entityOf(character);
  const body = physics.body(entity);
  const solid = physics.parts.collidersOf(entity).find((collider) => !collider.isSensor());
  if (!solid || body.bodyType() !== rapier.RigidBodyType.KinematicPositionBased)
    throw new Error(
      'character.move needs a position-based kinematic body with a collider that is not a sensor',
    );
  const { EXCLUDE_SENSORS } = rapier.QueryFilterFlags;
  const [at, turn, shape, groups, gap] = [
    solid.translation(),
    solid.rotation(),
    solid.shape,
    solid.collisionGroups(),
    character.offset(),
  ];

  // Rapier drags a character along by the last step's velocities, which drifts. It is shown the platforms at rest.
  const platforms: Rapier.RigidBody[] = [];
  const margin =
    Math.hypot(translation.x, translation.y, translation.z) +
    gap * 2 +
    0.1 +
    (character.snapToGroundDistance() ?? 0);
  const zero = { x: 0, y: 0, z: 0 };
  const reach = margin + sizeOf(shape);
  world.collidersWithAabbIntersectingAabb(at, { x: reach, y: reach, z: reach }, (collider) => {
    const parent = collider.parent();
    if (parent !== body && parent?.isKinematic()) platforms.push(parent);
    return true;
  });
  const up = character.up();
  physics.motion.atRest(platforms, () => {
    character.computeColliderMovement(solid, translation, EXCLUDE_SENSORS, groups);
    const rise = dot(translation, up);
    if (rise > 0 || !stalledOnLevelGround(character, up)) return;
    // It goes down only as far as it just did, less a hair, so that it does not meet that ground again.
    const across = plus(translation, up, -rise);
    const clear =
      Math.min(0, dot(character.computedMovement(), up)) +
      Math.min(gap / 4, Math.sqrt(dot(across, across)) / 200);
    character.computeColliderMovement(solid, plus(across, up, clear), EXCLUDE_SENSORS, groups);
  });
  const made = character.computedMovement();
  body.setNextKinematicTranslation(plus(body.translation(), made));

  const down = plus(zero, up, -1);
  const ground =
    platforms.length > 0 && character.computedGrounded()
      ? world
          .castShape(
            plus(at, made),
            turn,
            down,
            shape,
            0,
            gap * 2 + 0.05,
            false,
            EXCLUDE_SENSORS,
            groups,
            undefined,
            body,
          )
          ?.collider.parent()
      : undefined;
  if (ground?.isKinematic()) controllers.rides.set(body, ground);
  else controllers.rides.delete(body);
  return made;
}

export function addCharacterHelpers(rapier: RapierNamespace, owner: () => Physics): void {
  const { prototype } = rapier.KinematicCharacterController;
  const { up } = prototype;
  prototype.up = function () {
    const { x, y, z } = up.call(this);
    return { x, y, z };
  };
  Object.defineProperties(prototype, {
    move: {
      configurable: true,
      value(this: Character, translation: Vector) {
        return move(owner(), this, translation);
      },
    },
    grounded: { get: prototype.computedGrounded, configurable: true },
  });
}
