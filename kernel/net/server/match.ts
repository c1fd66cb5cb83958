// The authority. It confirms one tick after another by its own clock, with the inputs that have arrived, and waits for nobody.

import type { Tree } from '../../data/data.js';
import { messageOf } from '../../data/errors.js';
import type { Game } from '../../game/game.js';
import type { Action } from '../../input/actions.js';
import { sameInput } from '../../input/input.js';
import { writeCheckpoint } from '../../tape/checkpoint.js';
import type { Tape } from '../../tape/format.js';
import { recordTape } from '../../tape/write.js';
import { MAX_CATCH_UP_SECONDS } from '../../timeline/pacer.js';
import { type LoadedGame, type StartOptions, startTimeline } from '../../timeline/start.js';
import type { Timeline } from '../../timeline/timeline.js';
import { type Link, ProtocolError } from '../protocol/link.js';
import { type MatchOptions, type MatchSettings, readSettings } from '../protocol/settings.js';
import * as wire from '../protocol/wire.js';
import type { Desync } from './desync.js';
import { type Admission, type Hello, readHello } from './hello.js';
import { type ClaimedDesync, Member } from './member.js';
import { Seats } from './seats.js';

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

export interface MatchSetup extends Omit<StartOptions, 'players'> {
  readonly settings?: MatchOptions;
}

export class Match {
  readonly game: Game;
  readonly inputWire: wire.InputWire;
  /** The match's own time. A stall of the host is left out of it, so it times nobody out. */
  nowMs = 0;
  /** Why it is over. `error` is there if the game threw. */
  ended: (wire.Ending & { readonly error?: unknown }) | undefined;
  /** Tells this match from the next one in its room. Only those who were let in learn it. */
  id: string | undefined;
  onDesync: ((desync: Desync) => void) | undefined;
  /** Asked about each newcomer, and never rejects. Without it, everyone is who they say. */
  admit: ((hello: Hello) => Promise<Admission | wire.Ending>) | undefined;
  readonly #members = new Set<Member>();
  readonly #seats: Seats;
  readonly #recoveredMs = new WeakMap<Member, number>();
  readonly #clock: () => number;
  #clockMs: number;
  #startMs: number | undefined;
  #flushedMs = 0;
  #checkpointMs = -Infinity;
  #occupiedMs = 0;

  private constructor(
    readonly loaded: LoadedGame,
    readonly timeline: Timeline,
    readonly settings: MatchSettings,
    clock: () => number,
  ) {
    this.game = loaded.game;
    this.inputWire = new wire.InputWire(loaded.game.codec);
    this.#seats = new Seats(settings.maxPlayers, timeline.engine.roster.present.length);
    this.#clock = clock;
    this.#clockMs = clock();
  }

  /** `clock` gives milliseconds. Call `update` at least once a tick. */
  static async open(
    loaded: LoadedGame,
    clock: () => number,
    { settings: options = {}, ...start }: MatchSetup = {},
  ): Promise<Match> {
    const settings = readSettings(loaded.game.tickRate, options);
    // Setup runs before anyone has connected, so players who bring data join in the first tick instead.
    const players = Object.keys(loaded.game.player).length > 0 ? 0 : settings.players;
    return new Match(loaded, await startTimeline(loaded, { ...start, players }), settings, clock);
  }

  /** How many ticks are confirmed. */
  get tick(): number {
    return this.timeline.tick;
  }

  get #position(): number {
    return ((this.nowMs - (this.#startMs ?? this.nowMs)) * this.game.tickRate) / 1000;
  }

  get phase(): number | undefined {
    return this.#startMs === undefined ? undefined : Math.max(0, Math.min(1, this.#position - this.tick));
  }

  /** It has ended, and its last connection has closed. */
  get finished(): boolean {
    return this.ended !== undefined && this.#members.size === 0;
  }

  /** Whether every seat is in use, or held for a player who has dropped. */
  get isFull(): boolean {
    return this.#seats.isFull;
  }

  /** By player number, whoever had that seat last. */
  get admissions(): (Admission | undefined)[] {
    const all = this.#seats.list.map(({ joined }) => joined);
    return all.slice(0, all.findLastIndex(Boolean) + 1);
  }

  tape(): Tape {
    return recordTape(this.timeline, this.loaded.build);
  }

  accept(link: Link): void {
    const member = new Member(link, this.game, this.inputWire, this.nowMs);
    link.onPacket = (packet) => this.#receive(member, packet);
    link.onClose = () => this.#close(member);
    const waiting = [...this.#members].filter(({ stage }) => stage === 'new');
    this.#members.add(member);
    if (this.ended) this.#dismiss(member, this.ended);
    // The oldest goes, so that idle connections cannot keep players out.
    else if (waiting[0] && waiting.length >= MAX_UNGREETED + this.settings.maxPlayers)
      this.#close(waiting[0]);
  }

  /** Puts an action of the host's own into the next tick. */
  act(action: Action): void {
    this.#seats.actions.push(action);
  }

  #receive(member: Member, packet: Uint8Array): void {
    if (member.stage === 'gone') return;
    try {
      member.receive(packet, this.nowMs);
      for (let request = member.next(this); request; request = member.next(this)) {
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
      else member.welcome(this.id, this.settings, this.nowMs);
    };
    member.stage = 'checking';
    member.heardMs = this.nowMs;
    // A token may have expired since it was checked, which must not cost a seat that is still held.
    const known = this.#seats.admissionOf(hello);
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
    const player = this.#seats.choose({ hello, admission });
    if (player === undefined) return full(`${maxPlayers} players. Join another, or spectate`);
    const earlier = this.#seats.take(player, { hello, admission }, member);
    if (earlier)
      this.#dismiss(earlier, { cause: 'replaced', reason: 'this player has connected again from elsewhere' });
    member.player = player;
    return undefined;
  }

  #ready(member: Member): void {
    const seats = this.#seats;
    member.stage = 'ready';
    if (this.#startMs === undefined) {
      const first = seats.list.slice(0, this.settings.players);
      if (!first.every((seat) => seat.member?.stage === 'ready')) return;
      this.#startMs = this.nowMs;
    }
    for (const [player, seat] of seats.list.entries())
      if (seat.member?.stage === 'ready') seats.setPresent(player, true);
  }

  #recover(member: Member, claimed: ClaimedDesync): void {
    if (member.checkpointDueMs < Infinity) throw new ProtocolError('a recovery is already under way');
    member.checkpointDueMs = Math.max(
      this.nowMs,
      (this.#recoveredMs.get(member) ?? -Infinity) + RECOVERY_EVERY_MS,
    );
    this.#recoveredMs.set(member, member.checkpointDueMs);
    this.onDesync?.({ ...claimed, player: member.player });
  }

  /** Tells a member why its connection ends. */
  #dismiss(member: Member, { cause, reason, result }: wire.Ending): void {
    if (!member.open) return;
    member.stage = 'ending';
    member.heardMs = this.nowMs;
    this.#vacate(member, true);
    wire.writeMessage(member.stream.out, { type: 'end', cause, reason: reason.slice(0, 2000), result });
    this.#flush(member);
  }

  #flush(member: Member): void {
    const { stream, stage, heardMs } = member;
    stream.flush();
    if (stage === 'ending' && (stream.link.reliable || this.nowMs - heardMs > LINGER_MS)) this.#close(member);
  }

  #close(member: Member, forGood = false): void {
    if (!this.#members.delete(member)) return;
    member.stage = 'gone';
    this.#vacate(member, forGood);
    member.stream.link.close();
  }

  /** Unless it is `forGood`, the seat is kept for the grace time. */
  #vacate(member: Member, forGood: boolean): void {
    const seat = this.#seats.of(member);
    if (!seat) return;
    seat.member = undefined;
    // Before the start, a seat waits for whoever comes.
    const awaited = this.#startMs === undefined;
    if (forGood || awaited) seat.reserved = false;
    if (awaited) return;
    if (forGood) this.#seats.setPresent(member.player as number, false);
    else seat.leavesMs = Math.min(seat.leavesMs, member.heardMs + this.settings.graceSeconds * 1000);
  }

  update(): void {
    const clockMs = this.#clock();
    const tickMs = 1000 / this.game.tickRate;
    this.nowMs += Math.max(0, Math.min(clockMs - this.#clockMs, MAX_CATCH_UP_SECONDS * 1000 + tickMs));
    this.#clockMs = clockMs;
    const before = this.tick;
    try {
      while (!this.ended && this.tick + 1 <= this.#position) this.#confirm();
      if (this.tick === before && this.nowMs - this.#flushedMs < Math.min(50, 1.5 * tickMs)) return;
      if (!this.ended) this.#attend();
    } catch (error) {
      this.#end({ cause: 'failed', reason: `the game failed on the server: ${messageOf(error)}`, error });
    }
    this.#flushedMs = this.nowMs;
    for (const member of this.#members) this.#flush(member);
  }

  #isHeard(member: Member | undefined): boolean {
    return member?.stage === 'ready' && this.nowMs - member.heardMs < QUIET_MS;
  }

  /** The entries that bring the game up to date on drops, returns and spectators. */
  #presenceChanges(): Action[] {
    const known = this.timeline.engine.roster;
    const away = this.#seats.list.flatMap(({ present, member }, player) =>
      present && !this.#isHeard(member) ? [player] : [],
    );
    let spectators = 0;
    for (const { player, stage } of this.#members) if (player === null && stage === 'ready') spectators++;
    return [
      ...(String(away) === String(known.away) ? [] : [{ away }]),
      ...(spectators === known.spectators ? [] : [{ spectators }]),
    ];
  }

  #confirm(): void {
    const { timeline, tick, game } = this;
    const before = timeline.log.at(tick).inputs;
    const actions = [...this.#seats.actions.splice(0), ...this.#presenceChanges()];
    let changed = 0;
    for (const [player, { member }] of this.#seats.list.entries()) {
      const taken = member?.take(tick);
      const input = (this.#isHeard(member) && taken?.inputs[0]?.[1]) || game.codec.neutral;
      if (taken) actions.push(...taken.actions);
      if (sameInput(input, before[player] ?? game.codec.neutral)) continue;
      changed |= 1 << player;
      timeline.set(tick, player, input);
    }
    if (actions.length > 0) timeline.setActions(tick, actions);
    timeline.advanceTo(tick + 1);
    timeline.events.take();

    const confirmed = {
      tick,
      actions,
      changed,
      before,
      inputs: timeline.log.at(tick).inputs,
      hashByte: timeline.engine.hash[0] & 255,
    };
    for (const member of this.#members) if (member.follows) member.sendTick(confirmed);
    const { ending } = timeline.engine;
    if (ending) this.#end({ cause: 'finished', reason: 'the game has ended', result: ending.result });
  }

  /** Timeouts, leaves and checkpoints. */
  #attend(): void {
    const { nowMs } = this;
    const { graceSeconds, maxMinutes } = this.settings;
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
        checkpoint ??= writeCheckpoint(this.timeline, this.loaded, { past: false });
        wire.writeSized(stream.out, wire.BLOB, checkpoint);
        this.#checkpointMs = nowMs;
        member.checkpointDueMs = Infinity;
        if (stage === 'admitted') member.stage = 'loading';
      }
    }
    // A player who is back and still loading has made it in time.
    for (const [player, { leavesMs, member }] of this.#seats.list.entries())
      if (leavesMs <= nowMs && !member) this.#seats.setPresent(player, false);
    if (this.#members.size > 0) this.#occupiedMs = nowMs;
    if (nowMs - this.#occupiedMs > graceSeconds * 1000) this.end('everyone has left');
    else if (nowMs > maxMinutes * 60_000) this.end(`the match reached its limit of ${maxMinutes} minutes`);
  }

  /** Go on calling `update` until it has `finished`. */
  end(reason: string): void {
    this.#end({ cause: 'closed', reason });
  }

  #end(ending: NonNullable<Match['ended']>): void {
    this.ended ??= ending;
    for (const member of this.#members) this.#dismiss(member, this.ended);
  }

  dispose(): void {
    for (const member of this.#members) this.#close(member);
    this.timeline.engine.dispose();
  }
}
