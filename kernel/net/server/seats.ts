// Who has which player number, and the joins and leaves that follow from that.
import type { Action } from '../../input/actions.js';
import type { Admission, Hello } from './hello.js';
import type { Member, Stay } from './member.js';

export interface Holder {
  readonly hello: Hello;
  readonly admission: Admission;
}

/** An account is one person on any device. Without accounts, the key says who is who. */
function isSamePerson(a: Holder, b: Holder): boolean {
  return a.admission.id === b.admission.id && (a.admission.id !== undefined || a.hello.key === b.hello.key);
}

export class Seat {
  /** Whoever had it last. */
  holder?: Holder;
  /** Whether they may come back to it. */
  reserved = false;
  /** Whoever joined the game in it last. */
  joined?: Admission;
  member?: Member;
  /** The stay that a returning player may go on with. It ends when they leave the game. */
  session?: Stay;
  /** When a player without a connection leaves the game. */
  leavesMs = Infinity;

  constructor(
    readonly player: number,
    /** Whether the game has this player. */
    public present: boolean,
    /** Joins and leaves go here, for the next tick. */
    readonly actions: Action[],
  ) {}

  get isFree(): boolean {
    return !this.member && (!this.present || !this.reserved);
  }

  join(): void {
    const admission = this.holder?.admission;
    const data = admission?.data ?? {};
    this.leavesMs = Infinity;
    this.joined ??= admission;
    if (this.present) return;
    this.present = true;
    this.joined = admission;
    this.actions.push({ join: this.player, ...(Object.keys(data).length > 0 && { data }) });
  }

  leave(): void {
    if (this.present) this.actions.push({ leave: this.player });
    this.present = false;
    this.session = undefined;
    this.leavesMs = Infinity;
  }
}

/** The admission of a player who is still in the game, and comes back with the same key and token. */
export function heldAdmission(
  seats: readonly Seat[],
  { key, token, spectate }: Hello,
): Admission | undefined {
  const isTheirs = ({ holder, reserved, present }: Seat) =>
    reserved && present && holder?.hello.key === key && holder.hello.token === token;
  return spectate ? undefined : seats.find(isTheirs)?.holder?.admission;
}

/** Their own seat, else the one that they ask for, else one that nobody may come back to, else any that is free. */
export function chooseSeat(seats: readonly Seat[], arrival: Holder): Seat | undefined {
  const free = seats.filter(({ isFree }) => isFree);
  return (
    seats.find(({ reserved, holder }) => reserved && holder && isSamePerson(holder, arrival)) ??
    free.find(({ player }) => player === arrival.hello.seat) ??
    free.find(({ reserved }) => !reserved) ??
    free[0]
  );
}
