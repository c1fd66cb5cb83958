// A match's connections: who is let in, which seat they get, and when they are sent away.
import type { Tree } from '../../data/data.js';
import { messageOf } from '../../data/errors.js';
import type { Action } from '../../input/actions.js';
import type { Roster } from '../../input/players.js';
import type { LoadedGame } from '../../timeline/start.js';
import { type Link, ProtocolError } from '../protocol/link.js';
import type { MatchSettings } from '../protocol/settings.js';
import * as wire from '../protocol/wire.js';
import type { Desync } from './desync.js';
import { type Admission, type Hello, readHello } from './hello.js';
import { type ClaimedDesync, type ConfirmedTick, type MatchTime, Member } from './member.js';
import type { Seats } from './seats.js';

/** A player who has been silent this long lets go of their controls. */
const QUIET_MS = 750;
const HELLO_TIMEOUT_MS = 10_000;
const LOADING_TIMEOUT_MS = 60_000;
/** Checkpoints are costly, so those who need one within this time share it. */
const CHECKPOINT_EVERY_MS = 250;
/** So that a game that keeps diverging is not recovered in a tight loop. */
const RECOVERY_EVERY_MS = 2000;
/** Besides one for each seat. */
const MAX_UNGREETED = 16;
/** An unreliable link stays open this long, for the reason for its end to get through. */
const LINGER_MS = 1500;

export class Lobby {
  /** Tells this match from the next one in its room. Only those who were let in learn it. */
  id: string | undefined;
  onDesync: ((desync: Desync) => void) | undefined;
  /** Asked about each newcomer, and never rejects. Without it, everyone is who they say. */
  admit: ((hello: Hello) => Promise<Admission | wire.Ending>) | undefined;
  /** When the first players had all loaded. */
  startMs: number | undefined;
  readonly #members = new Set<Member>();
  readonly #inputWire: wire.InputWire;
  readonly #recoveredMs = new WeakMap<Member, number>();
  #checkpointMs = -Infinity;
  #ending: wire.Ending | undefined;

  constructor(
    readonly loaded: LoadedGame,
    readonly settings: MatchSettings,
    readonly seats: Seats,
    readonly time: MatchTime,
  ) {
    this.#inputWire = new wire.InputWire(loaded.game.codec);
  }

  get isEmpty(): boolean {
    return this.#members.size === 0;
  }

  /** Whether every seat is in use, or held for a player who has dropped. */
  get isFull(): boolean {
    return this.seats.isFull;
  }

  /** By player number, whoever had that seat last. */
  get admissions(): (Admission | undefined)[] {
    const all = this.seats.list.map(({ joined }) => joined);
    return all.slice(0, all.findLastIndex(Boolean) + 1);
  }

  accept(link: Link): void {
    const member = new Member(link, this.loaded.game, this.#inputWire, this.time.nowMs);
    link.onPacket = (packet) => this.#receive(member, packet);
    link.onClose = () => this.#close(member);
    const waiting = [...this.#members].filter(({ stage }) => stage === 'new');
    this.#members.add(member);
    if (this.#ending) this.#dismiss(member, this.#ending);
    // The oldest goes, so that idle connections cannot keep players out.
    else if (waiting[0] && waiting.length >= MAX_UNGREETED + this.settings.maxPlayers)
      this.#close(waiting[0]);
  }

  #receive(member: Member, packet: Uint8Array): void {
    if (member.stage === 'gone') return;
    try {
      member.receive(packet, this.time.nowMs);
      for (let request = member.next(this.time); request; request = member.next(this.time)) {
        if (request.type === 'hello') this.#greet(member, request.hello);
        else if (request.type === 'desync') this.#recover(member, request.desync);
        else if (request.type === 'ready') this.#ready(member);
        else this.#close(member, true);
      }
    } catch (error) {
      this.#dismiss(member, {
        cause: 'failed',
        reason: `the server dropped this connection: ${messageOf(error)}`,
      });
    }
  }

  #greet(member: Member, message: Tree): void {
    const hello = readHello(message, this.loaded);
    if ('cause' in hello) {
      this.#dismiss(member, hello);
      return;
    }
    const answer = (verdict: Admission | wire.Ending) => {
      if (!member.open) return;
      const refusal = 'cause' in verdict ? verdict : this.#seat(member, hello, verdict);
      if (refusal) this.#dismiss(member, refusal);
      else member.welcome(this.id, this.settings, this.time.nowMs);
    };
    member.stage = 'checking';
    member.heardMs = this.time.nowMs;
    // A token may have expired since it was checked, which must not cost a seat that is still held.
    const known = this.seats.admissionOf(hello);
    if (this.admit && !known) void this.admit(hello).then(answer);
    else answer(known ?? { data: hello.data });
  }

  /** Returns the refusal if there is no place. */
  #seat(member: Member, hello: Hello, admission: Admission): wire.Ending | undefined {
    const { maxPlayers, maxSpectators } = this.settings;
    const full = (places: string): wire.Ending => ({
      cause: 'full',
      reason: `this room is full: it takes ${places}`,
    });
    if (hello.spectate) {
      const watching = [...this.#members].filter(
        ({ player, stage, follows }) => player === null && (follows || stage === 'admitted'),
      );
      return watching.length < maxSpectators ? undefined : full(`${maxSpectators} spectators`);
    }
    const player = this.seats.choose({ hello, admission });
    if (player === undefined) return full(`${maxPlayers} players. Join another, or spectate`);
    const earlier = this.seats.take(player, { hello, admission }, member);
    if (earlier)
      this.#dismiss(earlier, { cause: 'replaced', reason: 'this player has connected again from elsewhere' });
    member.player = player;
    return undefined;
  }

  #ready(member: Member): void {
    const seats = this.seats;
    member.stage = 'ready';
    if (this.startMs === undefined) {
      const first = seats.list.slice(0, this.settings.players);
      if (!first.every((seat) => seat.member?.stage === 'ready')) return;
      this.startMs = this.time.nowMs;
    }
    for (const [player, seat] of seats.list.entries())
      if (seat.member?.stage === 'ready') seats.setPresent(player, true);
  }

  #recover(member: Member, claimed: ClaimedDesync): void {
    if (member.checkpointDueMs < Infinity) throw new ProtocolError('a recovery is already under way');
    member.checkpointDueMs = Math.max(
      this.time.nowMs,
      (this.#recoveredMs.get(member) ?? -Infinity) + RECOVERY_EVERY_MS,
    );
    this.#recoveredMs.set(member, member.checkpointDueMs);
    this.onDesync?.({ ...claimed, player: member.player });
  }

  /** Tells a member why its connection ends. */
  #dismiss(member: Member, { cause, reason, result }: wire.Ending): void {
    if (!member.open) return;
    member.stage = 'ending';
    member.heardMs = this.time.nowMs;
    this.#vacate(member, true);
    wire.writeMessage(member.stream.out, { type: 'end', cause, reason: reason.slice(0, 2000), result });
    this.#flush(member);
  }

  #flush(member: Member): void {
    const { stream, stage, heardMs } = member;
    stream.flush();
    if (stage === 'ending' && (stream.link.reliable || this.time.nowMs - heardMs > LINGER_MS))
      this.#close(member);
  }

  #close(member: Member, forGood = false): void {
    if (!this.#members.delete(member)) return;
    member.stage = 'gone';
    this.#vacate(member, forGood);
    member.stream.link.close();
  }

  /** Unless it is `forGood`, the seat is kept for the grace time. */
  #vacate(member: Member, forGood: boolean): void {
    const seat = this.seats.of(member);
    if (!seat) return;
    seat.member = undefined;
    // Before the start, a seat waits for whoever comes.
    const awaited = this.startMs === undefined;
    if (forGood || awaited) seat.reserved = false;
    if (awaited) return;
    if (forGood) this.seats.setPresent(member.player as number, false);
    else seat.leavesMs = Math.min(seat.leavesMs, member.heardMs + this.settings.graceSeconds * 1000);
  }

  isHeard(member: Member | undefined): boolean {
    return member?.stage === 'ready' && this.time.nowMs - member.heardMs < QUIET_MS;
  }

  /** The entries that bring the game up to date on drops, returns and spectators. */
  presenceChanges(known: Roster): Action[] {
    const away = this.seats.list.flatMap(({ present, member }, player) =>
      present && !this.isHeard(member) ? [player] : [],
    );
    let spectators = 0;
    for (const { player, stage } of this.#members) if (player === null && stage === 'ready') spectators++;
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
  attend(makeCheckpoint: () => Uint8Array): void {
    const { nowMs } = this.time;
    const { graceSeconds } = this.settings;
    const mayCheckpoint = nowMs - this.#checkpointMs >= CHECKPOINT_EVERY_MS;
    let checkpoint: Uint8Array | undefined;
    for (const member of this.#members) {
      const { stage, stream } = member;
      const patienceMs =
        stage === 'new' || stage === 'checking'
          ? HELLO_TIMEOUT_MS
          : stage === 'loading'
            ? LOADING_TIMEOUT_MS
            : graceSeconds * 1000;
      if (nowMs - member.heardMs > patienceMs || stream.out.length > 2 * wire.MAX_CHECKPOINT_BYTES)
        this.#close(member);
      else if (stage !== 'ending' && mayCheckpoint && member.checkpointDueMs <= nowMs) {
        checkpoint ??= makeCheckpoint();
        wire.writeSized(stream.out, wire.BLOB, checkpoint);
        this.#checkpointMs = nowMs;
        member.checkpointDueMs = Infinity;
        if (stage === 'admitted') member.stage = 'loading';
      }
    }
    // A player who is back and still loading has made it in time.
    for (const [player, { leavesMs, member }] of this.seats.list.entries())
      if (leavesMs <= nowMs && !member) this.seats.setPresent(player, false);
  }

  /** Tells everyone, and whoever still comes, why the match is over. */
  end(ending: wire.Ending): void {
    this.#ending = ending;
    for (const member of this.#members) this.#dismiss(member, ending);
  }

  dispose(): void {
    for (const member of this.#members) this.#close(member);
  }
}
