// Who has which player number, and the joins and leaves that follow from that.
import type { Action } from '../../input/actions.js';
import type { Member } from './member.js';

interface Seat {
  /** The secret of whoever had it last. It brings them back to it. */
  key: string | undefined;
  member: Member | undefined;
  /** Whether the game has this player. */
  present: boolean;
  /** When a player without a connection leaves the game. */
  leavesMs: number;
}

export class Seats {
  readonly list: Seat[];
  /** For the next tick. */
  readonly actions: Action[] = [];

  constructor(count: number, present: number) {
    this.list = Array.from({ length: count }, (_, player) => ({
      key: undefined,
      member: undefined,
      present: player < present,
      leavesMs: Infinity,
    }));
  }

  /** The key's own seat, else the wished one, else one that nobody may come back to, else any that is free. */
  choose(key: string, wish: unknown): number | undefined {
    const isFree = (seat: Seat) => !seat.member && (!seat.present || seat.key === undefined);
    return [
      this.list.findIndex((seat) => seat.key === key),
      this.list.findIndex((seat, player) => player === wish && isFree(seat)),
      this.list.findIndex((seat) => isFree(seat) && seat.key === undefined),
      this.list.findIndex(isFree),
    ].find((player) => player >= 0);
  }

  /** Returns the connection that had the seat. */
  take(player: number, key: string, member: Member): Member | undefined {
    const seat = this.list[player] as Seat;
    const earlier = seat.member;
    Object.assign(seat, { key, member });
    return earlier;
  }

  of(member: Member): Seat | undefined {
    const seat = this.list[member.player ?? -1];
    return seat?.member === member ? seat : undefined;
  }

  setPresent(player: number, present: boolean): void {
    const seat = this.list[player] as Seat;
    if (seat.present !== present) this.actions.push(present ? { join: player } : { leave: player });
    Object.assign(seat, { present, leavesMs: Infinity });
  }
}
