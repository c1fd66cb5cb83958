// The lobby, the rounds and the result.
import { spawnFighter } from './fighters.js';
import { placePickups, stackBlocks } from './fort.js';
import { SPAWNS } from './level.js';
import { type Arena, NOBODY, type Seat } from './parts.js';
import { NO_SCORE, seatOfPlayer } from './seats.js';

const LOOSE_KINDS = ['fighter', 'limb', 'cork', 'marble', 'block', 'oil', 'key'];

export const byRound = (a: Seat, b: Seat) => b.knockouts - a.knockouts || a.falls - b.falls;
export const byMatch = (a: Seat, b: Seat) =>
  b.roundsWon - a.roundsWon || b.totalKnockouts - a.totalKnockouts || byRound(a, b);

/** Tidies the fort, and puts everyone on a spawn. */
export function layOut(world: Arena): void {
  for (const kind of LOOSE_KINDS) for (const entity of world.ofKind(kind)) world.despawn(entity);
  stackBlocks(world);
  placePickups(world);
  for (const seat of world.state.seats)
    spawnFighter(world, seat, SPAWNS[(seat.index + world.state.round - 1) % SPAWNS.length]);
}

function beginRound(world: Arena, round: number): void {
  Object.assign(world.state, { round, roundTicks: 0, winner: NOBODY });
  for (const seat of world.state.seats)
    Object.assign(seat, round === 1 ? NO_SCORE : { knockouts: 0, falls: 0 });
  layOut(world);
  world.chart(0, 'match').send({ type: 'BEGIN' });
}

export const beginMatch = (world: Arena) => beginRound(world, 1);

/** Online, `world.end` closes the room, and the server's `onEnd` gets this result. */
export function endMatch(world: Arena): void {
  const standings = world.state.seats.toSorted(byMatch);
  const [{ index, player, name }] = standings;
  Object.assign(world.state, { winner: index, winnerName: name });
  world.chart(0, 'match').send({ type: 'END_MATCH' });
  world.end({
    winner: name,
    player: player === NOBODY ? null : player,
    standings: standings.map(({ name, roundsWon, totalKnockouts }) => ({ name, roundsWon, totalKnockouts })),
  });
}

function runLobby(world: Arena): void {
  const seats = world.players.flatMap((player) => seatOfPlayer(world, player) ?? []);
  for (const seat of seats) if (world.pressed(seat.player, 'restart')) seat.ready = !seat.ready;
  const present = seats.filter(({ player }) => !world.away.includes(player));
  if (present.length > 0 && present.every(({ ready }) => ready)) beginMatch(world);
}

function runRound(world: Arena): void {
  const { state, params } = world;
  const [leader] = state.seats.toSorted(byRound);
  state.roundTicks++;
  if (leader.knockouts < params.knockouts && state.roundTicks * world.dt < params.roundSeconds) return;
  leader.roundsWon++;
  Object.assign(state, { winner: leader.index, winnerName: leader.name });
  if (state.round >= params.rounds) endMatch(world);
  else world.chart(0, 'match').send({ type: 'END_ROUND' });
}

export function runMatch(world: Arena): void {
  const match = world.chart();
  if (match.matches('lobby')) runLobby(world);
  else if (match.matches('fighting')) runRound(world);
  else if (match.matches({ interval: 'done' })) beginRound(world, world.state.round + 1);
  else if (match.matches('over') && world.players.some((player) => world.pressed(player, 'restart')))
    beginMatch(world);
}
