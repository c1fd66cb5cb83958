// What the bots of `sametick explore` and `sametick order` need to know about this game.
import type { Playing } from 'sametick/test';
import type game from '../game.js';
import { followPlan, makePlan } from './bots.js';
import { HEALTH } from './fighters.js';
import { HALF_WIDTH } from './level.js';
import type { Arena } from './parts.js';
import { seatOfPlayer } from './seats.js';

/** The input of a player who readies up and then fights as the best of bots. It only reads the world. */
export function fight(world: Arena, player: number) {
  const seat = seatOfPlayer(world, player);
  if (seat && world.chart().matches('lobby')) return { restart: !seat.ready };
  return seat?.fighter ? { ...followPlan(world, seat, makePlan(world, seat), 1), restart: false } : {};
}

export const playing: Playing<typeof game> = {
  invariants: {
    'health stays in range': (world) =>
      world.query('fighter').every((entity) => {
        const { health } = world.get(entity, 'fighter');
        return health > 0 && health <= HEALTH;
      }),
    'no fighter leaves the fort': (world) =>
      world.query('fighter').every((entity) => {
        const [x, y, z] = world.pose(entity).position;
        return Math.max(Math.abs(x), Math.abs(z)) < HALF_WIDTH && y > 0;
      }),
  },
  policies: {
    fight: (world) => ({ input: fight(world, world.players[0]), done: world.chart().matches('over') }),
  },
};
