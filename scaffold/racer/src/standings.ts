// The race in words: names, the table of places, and the result.
import type { ObservedOf } from 'sametick';
import { type Banner, playerName, type Standings } from '../../common/src/kit/index.js';
import { NOBODY } from './car.js';
import type game from './game.js';
import { PAINTS } from './views.js';

type Observed = ObservedOf<typeof game>;
export type Racer = Observed['cars'][number];

export const ordinal = (place: number) => ['1st', '2nd', '3rd', '4th'][place - 1];
export const clock = (seconds: number) =>
  `${Math.floor(seconds / 60)}:${(seconds % 60).toFixed(1).padStart(4, '0')}`;

export function nameOf({ driver, player }: Racer): string {
  if (driver === NOBODY) return 'Rival';
  return player === NOBODY ? `${playerName(driver)} (left)` : playerName(driver);
}

/** Each car with its paint, the leader first. */
const byPlace = ({ cars }: Observed) =>
  cars.map((car, seat) => ({ ...car, color: PAINTS[seat] })).sort((a, b) => a.place - b.place);

export function standingsOf(observed: Observed, isOurs: (car: Racer) => boolean): Standings {
  return {
    columns: [],
    rows: byPlace(observed).map((car) => ({
      name: nameOf(car),
      color: car.color,
      you: isOurs(car),
      values: [car.finishSeconds ? clock(car.finishSeconds) : `lap ${car.lap}`],
    })),
  };
}

export function resultOf(observed: Observed, isOurs: (car: Racer) => boolean): Banner {
  const order = byPlace(observed);
  const [best, ...others] = order.filter(isOurs);
  const winner = order[0].driver === NOBODY ? 'A rival wins' : `${playerName(order[0].driver)} wins!`;
  const standings = standingsOf(observed, isOurs);
  if (!best) return { title: winner, standings };
  return {
    title: best.place > 1 ? `Beaten: ${ordinal(best.place)}` : others.length > 0 ? winner : 'You win!',
    text: best.finishSeconds ? `${best.score} points` : 'The flag fell without you',
    standings,
  };
}
