// What the page, the tests and the tools see.
import { LOADOUTS } from './loadouts.js';
import { byMatch, byRound } from './match.js';
import { type Arena, NOBODY, type Phase, type Seat } from './parts.js';
import { seatOfPlayer } from './seats.js';
import { xyz } from './vectors.js';

function observeSeat(world: Arena, { plan, respawnTick, ...seat }: Seat) {
  const fighter = seat.fighter ? world.get(seat.fighter, 'fighter') : undefined;
  return {
    ...seat,
    bot: seat.player === NOBODY,
    away: world.away.includes(seat.player),
    nextLoadout: seat.player === NOBODY ? seat.loadout : world.input(seat.player).loadout,
    health: fighter?.health ?? 0,
    overwound: Boolean(fighter?.overwound),
    /** From 0, just after a lob, to 1. */
    shellReady: 1 - (fighter?.relob ?? 0) / LOADOUTS[seat.loadout].shell.reload,
  };
}

export function observe(world: Arena) {
  const { seats, round, roundTicks, winner, winnerName } = world.state;
  const { rounds, knockouts, roundSeconds } = world.params;
  const phase = (world.chart().matches('interval') ? 'interval' : world.chart().value) as Phase;
  // Tools follow one player: the first who is present.
  const followed = seatOfPlayer(world, world.players[0]) ?? seats[0];
  const body = [followed.fighter, followed.wreck].find((entity) => world.alive(entity));
  return {
    phase,
    playing: phase === 'fighting',
    won: phase === 'over' && winner === followed.index,
    lost: phase === 'over' && winner !== followed.index,
    score: followed.totalKnockouts,
    player: xyz(body ? world.pose(body).position : [0, 0, 0]),
    round,
    rounds,
    knockoutsToWin: knockouts,
    seconds: roundTicks * world.dt,
    roundSeconds,
    winner,
    winnerName,
    seats: seats.map((seat) => observeSeat(world, seat)),
    /** Seats, from first place to last. */
    order: seats.toSorted(phase === 'over' ? byMatch : byRound).map(({ index }) => index),
  };
}
