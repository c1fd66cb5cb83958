// The `predict` option: which part of the world an online client guesses ahead.
import { requireKnownKeys, requireObject, show, UsageError } from '../data/errors.js';
import type { Surroundings } from '../physics/culling/near.js';
import type { Vec3 } from '../world/assets.js';
import type { Entity, Parts } from '../world/world.js';
import type { World } from './world.js';

export interface Predict<P extends Parts> {
  /** Where the player is: an entity or a position, or nothing while they have no place. It must only read. */
  around(world: World<P>, player: number): Entity | Vec3 | null | undefined;
  /** A body this close is predicted. So is a large one that reaches to within half of it. */
  radius: number;
  /** Kinds that are predicted at any distance, such as those that players aim at. */
  always?: readonly string[];
}

export function checkPredict(predict: unknown, hasPhysics: boolean): void {
  const options = requireObject('predict', predict);
  requireKnownKeys('key in predict', options, ['around', 'radius', 'always']);
  const { around, radius, always = [] } = options;
  if (typeof around !== 'function')
    throw new UsageError(
      `predict.around must be a function from the world and a player to their entity, got ${show(around)}`,
    );
  if (!Number.isFinite(radius) || (radius as number) <= 0)
    throw new UsageError(`predict.radius must be a finite number above 0, got ${show(radius)}`);
  if (!Array.isArray(always) || always.some((kind) => typeof kind !== 'string'))
    throw new UsageError(`predict.always must be a list of kinds, such as ['rocket'], got ${show(always)}`);
  if (!hasPhysics)
    throw new UsageError(
      'predict leaves far bodies out of the physics, but this game has none; remove predict',
    );
}

/** What a client of this player predicts, in the world as it is. */
export function surroundingsOf<P extends Parts>(
  { around, radius, always = [] }: Predict<P>,
  world: World<P>,
  player: number,
): Surroundings {
  const entities = always.flatMap((kind) => [...world.ofKind(kind)]);
  const place = world.players.includes(player) ? around(world, player) : undefined;
  if (typeof place === 'number' && Number.isInteger(place))
    return world.alive(place)
      ? { centre: world.pose(place).position, radius, entities: [...entities, place] }
      : { radius, entities };
  if (place === undefined || place === null) return { radius, entities };
  if (!Array.isArray(place) || place.length !== 3 || !place.every(Number.isFinite))
    throw new Error(`predict.around must return an entity, [x, y, z] or nothing, got ${show(place)}`);
  return { centre: place as unknown as Vec3, radius, entities };
}
