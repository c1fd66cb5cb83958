// `character.setShape`: crouching, and standing up where there is room.
import type { Rapier } from '../../../world/world.js';
import { piecesOf } from '../../geometry/pieces.js';
import { dot, invert, minus, plus, rotate, scale, type Vector } from '../../geometry/vector.js';
import type { Actor } from './actor.js';
import { Figure } from './figure.js';
import { requireSolid } from './move.js';
import { Mover } from './mover.js';
import { CRUSH_DEPTH } from './recover.js';
import type { Scene } from './scene.js';
import type { Solid } from './solid.js';

/** Where on the body the collider must be for the new shape's feet to stay in place. Undefined if there is no room. */
function offsetFor(scene: Scene, actor: Actor, own: Solid, shape: Rapier.Shape): Vector | undefined {
  const { settings } = actor;
  const pose = scene.reader.nextBodyPose(actor.body);
  const before = actor.figure(own, pose.rotation);
  const after = new Figure(piecesOf(scene.physics.rapier, shape), before.pose, settings.up);
  const lift = scale(settings.up, dot(minus(before.feet, after.feet), settings.up));
  const depthOf = (figure: Figure, at: Vector) =>
    -(
      new Mover(figure, settings, at, (bounds) => scene.obstacles(own, bounds)).nearest(0)?.contact
        .distance ?? 0
    );
  if (depthOf(after, plus(pose.position, lift)) > depthOf(before, pose.position) + CRUSH_DEPTH / 2)
    return undefined;
  return plus(scene.reader.poseOnBody(own.index).position, rotate(lift, invert(pose).rotation));
}

export function reshape(scene: Scene, actor: Actor, shape: Rapier.Shape): boolean {
  const { rapier, world, instance } = scene.physics;
  const own = requireSolid(scene, actor, 'setShape');
  const collider = world.colliders.get(own.handle) as Rapier.Collider;
  const raw = shape.intoRaw();
  if (!raw)
    throw new Error('character.setShape: Rapier cannot build this shape; check that it spans a volume');
  const built = rapier.Shape.fromRawShape(raw);
  // A game may well ask for its stance in every tick, and the page hears of each change.
  if (JSON.stringify(built) === JSON.stringify(collider.shape)) return true;
  const offset = offsetFor(scene, actor, own, built);
  if (!offset) return false;
  // These go through the guards, as the game's own calls would, so that the kernel hears of them.
  instance.trusted = false;
  collider.setTranslationWrtParent(offset);
  collider.setShape(shape);
  instance.trusted = true;
  return true;
}
