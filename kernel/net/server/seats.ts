// Who has which player number, and the joins and leaves that follow from that.
import type { Action } from '../../input/actions.js';
import type { Admission, Hello } from './hello.js';
import type { Member } from './member.js';

interface Holder {
  readonly hello: Hello;
  readonly admission: Admission;
}

interface Seat {
  /** Whoever had it last. */
  holder: Holder | undefined;
  /** Whether they may come back to it. */
  reserved: boolean;
  /** Whoever joined the game in it last. */
  joined: Admission | undefined;
  member: Member | undefined;
  /** Whether the game has this player. */
  present: boolean;
  /** When a player without a connection leaves the game. */
  leavesMs: number;
}

/** An account is one person on any device. Without accounts, the key says who is who. */
function isSamePerson(a: Holder, b: Holder): boolean {
  return a.admission.id === b.admission.id && (a.admission.id !== undefined || a.hello.key === b.hello.key);
}

const isFree = (seat: Seat) => !seat.member && (!seat.present || !seat.reserved);

export class Seats {
  readonly list: Seat[];
  /** For the next tick. */
  readonly actions: Action[] = [];

  constructor(count: number, present: number) {
    this.list = Array.from({ length: count }, (_, player) => ({
      holder: undefined,
      reserved: false,
      joined: undefined,
      member: undefined,
      present: player < present,
      leavesMs: Infinity,
    }));
  }

  get isFull(): boolean {
    return !this.list.some(isFree);
  }

  /** The admission of a player who is still in the game, and comes back with the same key and token. */
  admissionOf({ key, token, spectate }: Hello): Admission | undefined {
    const isTheirs = ({ holder, reserved, present }: Seat) =>
      reserved && present && holder?.hello.key === key && holder.hello.token === token;
    return spectate ? undefined : this.list.find(isTheirs)?.holder?.admission;
  }

  /** Their own seat, else the wished one, else one that nobody may come back to, else any that is free. */
  choose(comer: Holder): number | undefined {
    return [
      this.list.findIndex(({ reserved, holder }) => reserved && holder && isSamePerson(holder, comer)),
      this.list.findIndex((seat, player) => player === comer.hello.seat && isFree(seat)),
      this.list.findIndex((seat) => isFree(seat) && !seat.reserved),
      this.list.findIndex(isFree),
    ].find((player) => player >= 0);
  }

  /** Returns the connection that had the seat. */
  take(player: number, holder: Holder, member: Member): Member | undefined {
    const seat = this.list[player] as Seat;
    const earlier = seat.member;
    Object.assign(seat, { holder, member, reserved: true });
    return earlier;
  }

  of(member: Member): Seat | undefined {
    const seat = this.list[member.player ?? -1];
    return seat?.member === member ? seat : undefined;
  }

  setPresent(player: number, present: boolean): void {
    const seat = this.list[player] as Seat;
    const data = seat.holder?.admission.data ?? {};
    if (present && !(seat.present && seat.joined)) seat.joined = seat.holder?.admission;
    if (present && !seat.present)
      this.actions.push({ join: player, ...(Object.keys(data).length > 0 && { data }) });
    if (seat.present && !present) this.actions.push({ leave: player });
    Object.assign(seat, { present, leavesMs: Infinity });
  }
}
