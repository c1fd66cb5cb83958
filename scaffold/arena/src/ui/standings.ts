import type { Standings } from '../../../common/src/kit/index.js';
import type { Observed } from '../hooks.js';
import { PAINTS } from '../view/palette.js';

/** The round's scoreboard, or the match's once it is over. */
export function standingsOf({ phase, seats, order }: Observed, player: number | null): Standings {
  const over = phase === 'over';
  return {
    columns: over ? ['Rounds', 'Score'] : ['Score', 'Falls', 'Rounds'],
    rows: order.map((index) => {
      const seat = seats[index];
      return {
        name: seat.name,
        color: PAINTS[index],
        you: seat.player === player,
        values: over ? [seat.roundsWon, seat.totalKnockouts] : [seat.knockouts, seat.falls, seat.roundsWon],
      };
    }),
  };
}

/** Knockouts alone, for a corner of the screen. */
export function leadersOf(observed: Observed, player: number | null): Standings {
  const { rows } = standingsOf(observed, player);
  return { columns: [], rows: rows.map((row) => ({ ...row, values: row.values.slice(0, 1) })) };
}
