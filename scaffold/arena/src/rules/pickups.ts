// Oil restores health. The golden key overwinds a fighter, who then does double damage.
import { HEALTH } from './fighters.js';
import type { Arena } from './parts.js';
import { distance } from './vectors.js';

const REACH = 1.3;
const OVERWOUND_TICKS = 480;

export function pickupsOf(world: Arena, kind: 'oil' | 'key') {
  return world.ofKind(kind).filter((pickup) => world.chart(pickup).matches('there'));
}

export function takePickups(world: Arena): void {
  const fighters = world.query('fighter').map((entity) => ({ entity, ...world.pose(entity) }));
  for (const kind of ['oil', 'key'] as const)
    for (const pickup of pickupsOf(world, kind)) {
      const place = world.pose(pickup).position;
      const taker = fighters.find(
        ({ entity, position }) =>
          distance(position, place) < REACH &&
          (kind === 'key' || world.get(entity, 'fighter').health < HEALTH),
      );
      if (!taker) continue;
      const fighter = world.get(taker.entity, 'fighter');
      if (kind === 'oil') fighter.health = HEALTH;
      else fighter.overwound = OVERWOUND_TICKS;
      world.chart(pickup, 'pickup').send({ type: 'TAKE' });
      world.emit('pickup', { seat: fighter.seat, kind });
    }
}
