// A match's connections: who is let in, which seat they get, and when they are sent away.
import { encodeData } from '../../data/encode.js';
import { messageOf } from '../../data/errors.js';
import type { Action } from '../../input/actions.js';
import type { Roster } from '../../input/players.js';
import type { LoadedGame } from '../../timeline/start.js';
import type { EventBacklog } from '../protocol/event-backlog.js';
import { type Link, ProtocolError } from '../protocol/link.js';
import type { MatchSettings } from '../protocol/settings.js';
import * as wire from '../protocol/wire.js';
import { type Admission, HELLO_TIMEOUT_MS, type Hello, isStale, readHello } from './hello.js';
import {
  type ConfirmedTick,
  type Desync,
  type MatchState,
  Member,
  type PendingCheckpoint,
  type Stay,
} from './member.js';
import { chooseSeat, type Holder, heldAdmission, type Seat } from './seats.js';

interface LobbyMatch extends MatchState {
  readonly loaded: LoadedGame;
  readonly settings: MatchSettings;
  readonly seats: readonly Seat[];
  readonly backlog: EventBacklog;
  readonly ended?: wire.Ending;
  onDesync?(desync: Desync): void;
}

/** How long a member may stay silent in a stage. In the others, it has the grace time. */
const PATIENCE_MS: Record<string, number> = {
  new: HELLO_TIMEOUT_MS,
  checking: HELLO_TIMEOUT_MS,
  loading: 60_000,
};
/** Checkpoints are costly, so those who need one within this time share it. */
const CHECKPOINT_EVERY_MS = 250;
/** So that a game that keeps diverging is not recovered in a tight loop. */
const RECOVERY_EVERY_MS = 2000;
/** Connections that have not said hello yet, besides one for each seat. */
const MAX_UNGREETED = 16;
/** An unreliable link stays open this long, for the reason for its end to get through. */
const LINGER_MS = 1500;

export class Lobby {
  /** Tells this match from the next one in its room. Only those who were let in learn it. */
  id?: string;
  /** Asked about each newcomer, and never rejects. Without it, everyone is who they say. */
  admit?(hello: Hello): Promise<Admission | wire.Ending>;
  /** When the first players had all loaded. */
  startMs?: number;
  readonly #members = new Set<Member>();
  /** By id. Those that are over are kept too, to tell a client which of its commands were lost. */
  readonly #sessions: Stay[] = [];
  #checkpointMs = -Infinity;
  #desyncs = 0;

  constructor(readonly match: LobbyMatch) {}

  get isEmpty(): boolean {
    return this.#members.size === 0;
  }

  get #spectators(): Member[] {
    return [...this.#members].filter(({ player, isAdmitted }) => player === null && isAdmitted);
  }

  /** The host may have read the connection's hello already, and have asked `admit` too. */
  accept(link: Link, hello?: Hello, admission?: Admission): void {
    const { ended, settings } = this.match;
    const member = new Member(link, this.match);
    link.onPacket = (packet) => this.#receive(member, packet);
    link.onClose = () => this.#close(member);
    const waiting = [...this.#members].filter(({ stage }) => stage === 'new');
    this.#members.add(member);
    if (ended) this.#dismiss(member, ended);
    else if (hello) this.#greet(member, hello, admission);
    // The oldest goes, so that idle connections cannot keep players out.
    else if (waiting[0] && waiting.length >= MAX_UNGREETED + settings.maxPlayers) this.#close(waiting[0]);
  }

  #receive(member: Member, packet: Uint8Array): void {
    if (member.stage === 'gone') return;
    try {
      member.receive(packet);
      for (let request = member.next(); request; request = member.next()) {
        if (request.type === 'hello') this.#greet(member, readHello(request.hello, this.match.loaded));
        else if (request.type === 'desync') this.#recover(member, request.desync);
        else if (request.type === 'ready') this.#ready(member);
        else this.#partWith(member);
      }
    } catch (error) {
      this.#dismiss(member, wire.droppedFor(messageOf(error)));
    }
  }

  #greet(member: Member, hello: Hello | wire.Ending, admission?: Admission): void {
    if ('cause' in hello) {
      this.#dismiss(member, hello);
      return;
    }
    const answer = (verdict: Admission | wire.Ending) => {
      if ('cause' in verdict) this.#dismiss(member, verdict);
      else if (this.match.seats.some(({ holder }) => isStale(hello, holder?.hello))) this.#close(member);
      else if (member.open) this.#welcome(member, { hello, admission: verdict });
    };
    member.enter('checking');
    // A token may have expired since it was checked, which must not cost a seat that is still held.
    const known = admission ?? heldAdmission(this.match.seats, hello);
    if (this.admit && !known) void this.admit(hello).then(answer);
    else answer(known ?? { data: hello.data });
  }

  /** Lets a member in, if there is a place. Its checkpoint is due at once. */
  #welcome(member: Member, holder: Holder): void {
    const { seats, settings, nowMs } = this.match;
    const { spectate } = holder.hello;
    const seat = spectate ? undefined : chooseSeat(seats, holder);
    if (spectate ? this.#spectators.length >= settings.maxSpectators : !seat) {
      const places = spectate
        ? `${settings.maxSpectators} spectators`
        : `${settings.maxPlayers} players. Join another, or spectate`;
      this.#dismiss(member, { cause: 'full', reason: `this room is full: it takes ${places}` });
      return;
    }
    const resume = holder.hello.resume?.match === this.id ? holder.hello.resume : undefined;
    const named = resume && this.#sessions[resume.session];
    const session = named && named === seat?.session ? named : { id: this.#sessions.length, applied: 0 };
    this.#sessions[session.id] = member.session = session;
    member.eventsFrom = resume?.tick ?? Infinity;
    if (seat) {
      const earlier = seat.member;
      seat.session = session;
      seat.holder = holder;
      seat.member = member;
      seat.reserved = true;
      member.player = seat.player;
      if (earlier)
        this.#dismiss(earlier, {
          cause: 'replaced',
          reason: 'this player has connected again from elsewhere',
        });
    }
    member.enter('admitted');
    member.checkpointDueMs = nowMs;
    member.send({
      type: 'welcome',
      match: this.id,
      player: member.player,
      settings,
      session: session.id,
      resumed: session === named,
      applied: named?.applied ?? 0,
    });
  }

  #ready(member: Member): void {
    const { seats, settings, nowMs } = this.match;
    const isReady = (seat: Seat) => seat.member?.stage === 'ready';
    member.stage = 'ready';
    if (seats.slice(0, settings.players).every(isReady)) this.startMs ??= nowMs;
    if (this.startMs !== undefined) for (const seat of seats.filter(isReady)) seat.join();
  }

  #recover(member: Member, desync: Desync): void {
    if (member.checkpointDueMs < Infinity) throw new ProtocolError('a recovery is already under way');
    member.recoveredMs = Math.max(this.match.nowMs, member.recoveredMs + RECOVERY_EVERY_MS);
    member.checkpointDueMs = member.recoveredMs;
    member.eventsFrom = desync.stateTick;
    if (++this.#desyncs <= wire.MAX_DESYNC_REPORTS) this.match.onDesync?.(desync);
  }

  /** Commands that came before the goodbye still count, ahead of the leave. */
  #partWith(member: Member): void {
    if (this.startMs !== undefined) this.#seatOf(member)?.actions.push(...member.take(Infinity).actions);
    this.#close(member, true);
  }

  #seatOf(member: Member): Seat | undefined {
    return this.match.seats.find((seat) => seat.member === member);
  }

  /** Tells a member why its connection ends. */
  #dismiss(member: Member, { cause, reason, result }: wire.Ending): void {
    if (!member.open) return;
    member.cancelCheckpoint();
    member.enter('ending');
    this.#vacate(member, true);
    member.send({ type: 'end', cause, reason: reason.slice(0, 2000), result });
    this.#flush(member);
  }

  #flush(member: Member): void {
    const { stream, stage, heardMs } = member;
    stream.flush();
    if (stage === 'ending' && (stream.link.reliable || this.match.nowMs - heardMs > LINGER_MS))
      this.#close(member);
  }

  #close(member: Member, forGood = false): void {
    if (!this.#members.delete(member)) return;
    this.#vacate(member, forGood);
    member.stage = 'gone';
    member.stream.link.close();
  }

  /** Unless it is `forGood`, the seat is kept for the grace time. */
  #vacate(member: Member, forGood: boolean): void {
    const seat = this.#seatOf(member);
    if (!seat) return;
    seat.member = undefined;
    // Before the start, nobody has joined yet, so the seat goes to whoever comes next.
    if (this.startMs === undefined) seat.reserved = false;
    else if (forGood) {
      seat.reserved = false;
      seat.leave();
    } else {
      const heldMs = this.match.settings.graceSeconds * 1000 + (member.isHeard ? 0 : wire.RECONNECT_MS);
      seat.leavesMs = Math.min(seat.leavesMs, member.heardMs + heldMs);
    }
  }

  /** The entries that bring the game up to date on drops, returns and spectators. */
  presenceChanges(known: Roster): Action[] {
    const away = this.match.seats
      .filter(({ present, member }) => present && !member?.isHeard)
      .map(({ player }) => player);
    const spectators = this.#spectators.filter(({ stage }) => stage === 'ready').length;
    return [
      ...(String(away) === String(known.away) ? [] : [{ away }]),
      ...(spectators === known.spectators ? [] : [{ spectators }]),
    ];
  }

  sendTick(confirmed: ConfirmedTick): void {
    for (const member of this.#members) if (member.follows) member.sendTick(confirmed);
  }

  flush(): void {
    for (const member of this.#members) this.#flush(member);
  }

  /** Timeouts, leaves and checkpoints. */
  attend(makeCheckpoint: () => PendingCheckpoint): void {
    const { nowMs, settings, seats, backlog } = this.match;
    const mayCheckpoint =
      nowMs - this.#checkpointMs >= CHECKPOINT_EVERY_MS &&
      ![...this.#members].some(({ awaitsCheckpoint }) => awaitsCheckpoint);
    let checkpoint: PendingCheckpoint | undefined;
    for (const member of this.#members) {
      const { stage, stream } = member;
      const patienceMs = PATIENCE_MS[stage] ?? settings.graceSeconds * 1000;
      if (nowMs - member.heardMs > patienceMs || stream.out.length > 2 * wire.MAX_CHECKPOINT_BYTES)
        this.#close(member);
      else if (stage !== 'ending' && mayCheckpoint && member.checkpointDueMs <= nowMs) {
        checkpoint ??= makeCheckpoint();
        const missed = encodeData(backlog.events.filter(({ tick }) => tick >= member.eventsFrom));
        member
          .sendCheckpoint(checkpoint, missed)
          .catch((error) => this.#dismiss(member, wire.droppedFor(messageOf(error))));
        this.#checkpointMs = nowMs;
        member.checkpointDueMs = Infinity;
        if (stage === 'admitted') member.stage = 'loading';
      }
    }
    // A player who is back and still loading has made it in time.
    for (const seat of seats) if (seat.leavesMs <= nowMs && !seat.member) seat.leave();
  }

  /** Tells everyone why the match is over. */
  end(ending: wire.Ending): void {
    for (const member of this.#members) this.#dismiss(member, ending);
  }

  dispose(): void {
    for (const member of this.#members) this.#close(member);
  }
}
