// `character.move`, from the wanted translation to the body's next position and the character's new state.

import { dot, length, minus, plus, scale, type Vector, ZERO } from '../../geometry/vector.js';
import type { Actor } from './actor.js';
import { isGentle } from './footing.js';
import { type Hit, Mover } from './mover.js';
import { bears, isHeavier, pushBody } from './push.js';
import { escapeOverlap, type Pushes, recover } from './recover.js';
import type { Scene } from './scene.js';
import type { Solid } from './solid.js';
import type { Touched } from './state.js';
import { Walk } from './walk.js';

export function requireSolid(scene: Scene, actor: Actor, call: string): Solid {
  const solid = actor.solid();
  if (!solid)
    throw new Error(
      `${scene.physics.nameOf(actor.controller)}character.${call} needs a position-based kinematic body with a collider that is not a sensor`,
    );
  return solid;
}

/** Returns whether it is crushed. */
function leaveOverlaps(actor: Actor, mover: Mover): boolean {
  const { ground, crushed } = actor.state;
  // The step moves a dynamic body out of a character. If one that leans on it pushed it too, it would drift for ever.
  const pushes: Pushes = (solid, { normal }) =>
    solid.kind !== 'dynamic' || (solid.handle === ground?.collider && isGentle(mover, normal));
  const kind = recover(mover, pushes, crushed)?.solid.kind;
  if (kind === undefined || kind === 'dynamic') return false;
  // What is crushing it holds it. Any other overlap comes from a spawn, a teleport or a change of shape.
  if (kind === 'character' || (crushed && kind === 'kinematic')) return true;
  return !escapeOverlap(mover, pushes);
}

const firstOfEach = (hits: readonly Hit[]) =>
  hits.filter((hit, index) => hits.findIndex(({ solid }) => solid === hit.solid) === index);

const touched = (
  { entity, handle }: Solid,
  { point, normal }: Pick<Touched, 'point' | 'normal'>,
): Touched => ({
  entity,
  collider: handle,
  point,
  normal,
});

export function move(scene: Scene, actor: Actor, translation: Vector): Vector {
  const own = requireSolid(scene, actor, 'move');
  const { settings, state } = actor;
  const { up, gap, stepHeight, snap } = settings;
  const { position: start, rotation } = scene.reader.nextBodyPose(actor.body);
  const figure = actor.figure(own, rotation);
  const rise = dot(translation, up);
  const across = plus(translation, up, -rise);
  const distance = length(across);
  const mover = new Mover(figure, settings, start, (bounds) => scene.obstacles(own, bounds), distance);
  // One search serves all of an ordinary move. A long one searches as it goes.
  const ahead = scale(translation, Math.min(1, (4 * figure.radius) / (length(translation) || 1)));
  const vertical = stepHeight + snap + distance;
  const headroom = scale(up, Math.min(vertical, 4 * figure.radius));
  mover.survey(
    figure.bounds
      .swept(start, ahead, 2 * gap)
      .grown(Math.abs(headroom.x), Math.abs(headroom.y), Math.abs(headroom.z)),
    gap,
  );

  const crushed = leaveOverlaps(actor, mover);
  const stoodOn = state.ground
    ? { point: plus(mover.at, state.foothold), normal: state.ground.normal }
    : undefined;
  const isDeck = (solid: Solid) => bears(scene, solid, actor, figure.radius);
  const stepsOnto = (solid: Solid) =>
    solid.kind === 'dynamic'
      ? settings.stepsOnDynamic ||
        isHeavier(scene, solid, actor) ||
        (solid.handle === state.ground?.collider && isDeck(solid))
      : solid.kind !== 'character';
  const walk = new Walk(mover, stoodOn, stepsOnto);
  walk.go(across, rise);

  const { footing } = walk;
  const hits = walk.hits.length > 1 ? firstOfEach(walk.hits) : walk.hits;
  // Pushing the body that carries it would speed both up without end.
  for (const hit of hits)
    if (hit.solid.kind === 'dynamic' && !(hit.solid.body === footing?.solid.body && isDeck(footing.solid)))
      pushBody(scene, actor, hit, translation);
  actor.sendTo(mover.at);
  actor.movedAs = rotation;
  actor.state = {
    manual: false,
    grounded: footing !== undefined,
    crushed,
    movement: minus(mover.at, start),
    ground: footing ? touched(footing.solid, footing) : null,
    foothold: footing ? minus(footing.point, mover.at) : ZERO,
    hits: hits.map(({ solid, contact }) => touched(solid, contact)),
  };
  return actor.state.movement;
}
