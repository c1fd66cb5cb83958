// What the bots of `sametick explore` and `sametick order` need to know about this game.
import type { WorldOf } from 'sametick';
import type { Playing } from 'sametick/test';
import { aim, autopilot, NOBODY, type Pedals } from './car.js';
import type game from './game.js';
import { HALF_WIDTH, spot } from './track.js';

const carOf = ({ state: { cars }, players }: WorldOf<typeof game>) =>
  cars.find((car) => car.player === players[0]) ?? cars[0];
const inputOf = ({ steer, boost }: Pedals) => ({ move: [Math.round(steer * 7) / 10, -1] as const, boost });

export const playing: Playing<typeof game> = {
  invariants: {
    'each player drives one car, while there are enough and nobody is home': ({ state, players }) =>
      state.results.length > 0 ||
      state.cars.filter((car) => car.player !== NOBODY).length ===
        Math.min(players.length, state.cars.length),
    'no car leaves the road': (world) =>
      world.state.cars.every(({ entity, along }) => {
        const car = world.body(entity).translation();
        const middle = spot(along);
        return Math.hypot(car.x - middle.x, car.z - middle.z) < HALF_WIDTH + 2 && car.y > middle.y - 1;
      }),
  },
  steer: (world, target) => inputOf(aim(world, carOf(world), target)),
  policies: {
    race: (world) => ({
      input: inputOf(autopilot(world, carOf(world), 0)),
      done: world.chart().matches('over'),
    }),
  },
};
