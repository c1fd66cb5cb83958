// What a character with a mass does to dynamic bodies.
import type { Rapier } from '../../../world/world.js';
import {
  cross,
  dot,
  flatten,
  length,
  minus,
  plus,
  scale,
  unit,
  type Vector,
  vector,
} from '../../geometry/vector.js';
import type { Actor } from './actor.js';
import type { Hit } from './mover.js';
import type { Scene } from './scene.js';
import type { Solid } from './solid.js';

const bodyOf = ({ physics }: Scene, { handle }: Solid) =>
  physics.world.colliders.get(handle)?.parent() as Rapier.RigidBody;

/** A character steps onto a body that it does not push, or that is heavier than itself. */
export const isHeavier = (scene: Scene, solid: Solid, actor: Actor): boolean =>
  bodyOf(scene, solid).mass() > (actor.mass ?? 0);

/** Whether a dynamic body takes along a character that stands on it. A pebble underfoot does not. */
export function bears(scene: Scene, solid: Solid, actor: Actor, radius: number): boolean {
  const { x, y, z } = solid.pieces.bounds.half;
  return Math.max(x, y, z) > radius || bodyOf(scene, solid).mass() > (actor.mass ?? Infinity);
}

/** The speed that a point of a body gains along a direction, for each unit of impulse there. */
function mobility(body: Rapier.RigidBody, point: Vector, direction: Vector): number {
  const linear = body.effectiveInvMass();
  const { m11, m12, m13, m22, m23, m33 } = body.effectiveWorldInvInertia();
  const lever = cross(minus(point, body.worldCom()), direction);
  const spin = vector(
    dot(vector(m11, m12, m13), lever),
    dot(vector(m12, m22, m23), lever),
    dot(vector(m13, m23, m33), lever),
  );
  const { x, y, z } = direction;
  return dot(linear, vector(x * x, y * y, z * z)) + dot(lever, spin);
}

/** An inelastic collision: it never makes the body faster than the character. */
export function pushBody(scene: Scene, actor: Actor, { solid, contact }: Hit, translation: Vector): void {
  const { mass } = actor;
  if (!mass) return;
  const { up } = actor.settings;
  const body = bodyOf(scene, solid);
  // From the side it pushes level with the centre of mass, so that a crate slides, and is neither tipped nor pressed down.
  const level = dot(contact.normal, up) > -0.5 && unit(flatten(contact.normal, up));
  const direction = scale(level || contact.normal, -1);
  const point = level
    ? plus(contact.point, up, dot(minus(body.worldCom(), contact.point), up))
    : contact.point;
  const velocity = scale(translation, 1 / scene.physics.world.timestep);
  const closing = dot(minus(velocity, body.velocityAtPoint(point)), direction);
  if (closing <= 0) return;
  body.applyImpulseAtPoint(
    scale(direction, closing / (1 / mass + mobility(body, point, direction))),
    point,
    true,
  );
}

/** A character's weight speeds up the body under it by at most this many times gravity, so that a light one stays still. */
const MAX_PRESS = 2;

/** A character that stands still lets the body fall asleep. */
export function pressOn(scene: Scene, actor: Actor, solid: Solid, point: Vector, dt: number): void {
  const { mass } = actor;
  const body = bodyOf(scene, solid);
  const stirs = length(actor.state.movement) > actor.settings.gap / 20;
  if (!mass || (body.isSleeping() && !stirs)) return;
  const down = scale(actor.settings.up, -1);
  const speed = dot(scene.physics.world.gravity, down) * dt;
  const impulse = speed * Math.min(mass, MAX_PRESS / mobility(body, point, down));
  if (impulse > 0) body.applyImpulseAtPoint(scale(down, impulse), point, stirs);
}
