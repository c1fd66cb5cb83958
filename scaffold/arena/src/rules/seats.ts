// Who plays. A player takes a bot's place, and a bot takes it back.
import { LOADOUTS } from './loadouts.js';
import { type Arena, NOBODY, type Seat } from './parts.js';

export const NAME_LENGTH = 14;
export const NO_SCORE = { knockouts: 0, falls: 0, totalKnockouts: 0, roundsWon: 0 };
const BOT_NAMES = ['Rivet', 'Sprocket', 'Tock', 'Ratchet', 'Bobbin', 'Clank', 'Pinion', 'Whirr'];

export function botSeat(index: number): Seat {
  return {
    index,
    player: NOBODY,
    name: BOT_NAMES[index],
    ready: true,
    loadout: index % LOADOUTS.length,
    fighter: 0,
    wreck: 0,
    beatenBy: NOBODY,
    respawnTick: 0,
    struck: [0, 0, 0],
    plan: { rival: 0, path: [] },
    ...NO_SCORE,
  };
}

export const seatOfPlayer = (world: Arena, player: number) =>
  world.state.seats.find((seat) => seat.player === player);

/** A name comes from a client, so it may be anything. Control and direction marks go, and so does its excess. */
export function setName(seat: Seat, name: string): void {
  const plain = name.replace(/[\p{Cc}\u200b\u2028-\u202e\u2066-\u2069]/gu, '').trim();
  seat.name = [...plain].slice(0, NAME_LENGTH).join('') || `Player ${seat.player + 1}`;
}

export function takeSeat(world: Arena, player: number): void {
  const seat = seatOfPlayer(world, NOBODY);
  if (!seat || seatOfPlayer(world, player)) return;
  Object.assign(seat, { player, ready: false }, NO_SCORE);
  setName(seat, world.player(player).name);
  world.emit('joined', { seat: seat.index });
}

export function leaveSeat(world: Arena, player: number): void {
  const seat = seatOfPlayer(world, player);
  if (seat) Object.assign(seat, { player: NOBODY, ready: true, name: BOT_NAMES[seat.index] }, NO_SCORE);
}
