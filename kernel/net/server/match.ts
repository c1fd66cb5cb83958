// The authority. It confirms one tick after another by its own clock, with the inputs that have arrived, and waits for nobody.

import { messageOf } from '../../data/errors.js';
import type { Game } from '../../game/game.js';
import type { Action } from '../../input/actions.js';
import { sameInput } from '../../input/input.js';
import { compressCheckpoint, encodeCheckpoint } from '../../tape/checkpoint.js';
import type { Tape } from '../../tape/format.js';
import { recordTape } from '../../tape/write.js';
import { MAX_CATCH_UP_SECONDS } from '../../timeline/pacer.js';
import { type LoadedGame, startTimeline, type TimelineStart } from '../../timeline/start.js';
import type { Timeline } from '../../timeline/timeline.js';
import { EventBacklog } from '../protocol/event-backlog.js';
import type { Link } from '../protocol/link.js';
import { type MatchOptions, type MatchSettings, readSettings } from '../protocol/settings.js';
import * as wire from '../protocol/wire.js';
import { Lobby } from './lobby.js';
import type { Desync, PendingCheckpoint } from './member.js';
import { Seat } from './seats.js';

export interface MatchSetup extends Omit<TimelineStart, 'players'> {
  readonly settings?: MatchOptions;
}

export class Match {
  readonly game: Game;
  /** The match's own time. A stall of the host is left out of it, so it times nobody out. */
  nowMs = 0;
  ended?: wire.LocalEnding;
  /** Whether it ended only because nobody was left. */
  abandoned = false;
  /** This is most of a checkpoint's cost, so a host that has other threads does it there. */
  compress: (contents: Uint8Array) => PendingCheckpoint = compressCheckpoint;
  /** Called for the first few desyncs. */
  onDesync?(desync: Desync): void;
  readonly lobby: Lobby = new Lobby(this);
  readonly seats: readonly Seat[];
  /** Recent events, for a client that a checkpoint takes past them. */
  readonly backlog = new EventBacklog();
  /** For the next tick: joins, leaves and the host's own. */
  readonly #actions: Action[] = [];
  readonly #clock: () => number;
  #clockMs: number;
  #flushedMs = 0;
  #occupiedMs = 0;

  private constructor(
    readonly loaded: LoadedGame,
    readonly timeline: Timeline,
    readonly settings: MatchSettings,
    clock: () => number,
  ) {
    this.game = loaded.game;
    const { present } = timeline.engine.roster;
    this.seats = Array.from(
      { length: settings.maxPlayers },
      (_, player) => new Seat(player, player < present.length, this.#actions),
    );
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
    return ((this.nowMs - (this.lobby.startMs ?? this.nowMs)) * this.game.tickRate) / 1000;
  }

  get phase(): number | undefined {
    return this.lobby.startMs === undefined
      ? undefined
      : Math.max(0, Math.min(1, this.#position - this.tick));
  }

  /** It has ended, and its last connection has closed. */
  get finished(): boolean {
    return this.ended !== undefined && this.lobby.isEmpty;
  }

  tape(): Tape {
    return recordTape(this.timeline, this.loaded.build);
  }

  accept(link: Link): void {
    this.lobby.accept(link);
  }

  /** Puts an action of the host's own into the next tick. */
  act(action: Action): void {
    this.#actions.push(action);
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
    this.lobby.flush();
  }

  #confirm(): void {
    const { timeline, tick, game } = this;
    const before = timeline.log.at(tick).inputs;
    const actions = [...this.#actions.splice(0), ...this.lobby.presenceChanges(timeline.engine.roster)];
    let changed = 0;
    for (const { player, member } of this.seats) {
      const taken = member?.take(tick);
      const input = (member?.isHeard && taken?.inputs[0]?.[1]) || game.codec.neutral;
      if (taken) actions.push(...taken.actions);
      if (sameInput(input, before[player] ?? game.codec.neutral)) continue;
      changed |= 1 << player;
      timeline.set(tick, player, input);
    }
    if (actions.length > 0) timeline.setActions(tick, actions);
    timeline.advanceTo(tick + 1);
    for (const event of timeline.events.take()) this.backlog.events.push(event);
    this.backlog.thin(tick - (wire.returnWindowMs(this.settings) * game.tickRate) / 1000);

    this.lobby.sendTick({
      tick,
      actions,
      changed,
      before,
      inputs: timeline.log.at(tick).inputs,
      hashByte: timeline.engine.hash[0] & 255,
    });
    const { ending } = timeline.engine;
    if (ending) this.#end({ cause: 'finished', reason: 'the game has ended', result: ending.result });
  }

  #attend(): void {
    const { lobby, nowMs } = this;
    const { graceSeconds, maxMinutes } = this.settings;
    lobby.attend(() =>
      this.compress(encodeCheckpoint(this.timeline, this.loaded, { past: false, pending: false })),
    );
    if (!lobby.isEmpty) this.#occupiedMs = nowMs;
    const holdsSeat = this.seats.some(({ leavesMs }) => leavesMs < Infinity);
    this.abandoned = !holdsSeat && nowMs - this.#occupiedMs > graceSeconds * 1000;
    if (this.abandoned) this.end('everyone has left');
    else if (nowMs > maxMinutes * 60_000) this.end(`the match reached its limit of ${maxMinutes} minutes`);
  }

  /** Go on calling `update` until it has `finished`. */
  end(reason: string): void {
    this.#end({ cause: 'closed', reason });
  }

  #end(ending: wire.LocalEnding): void {
    this.ended ??= ending;
    this.lobby.end(this.ended);
  }

  dispose(): void {
    this.lobby.dispose();
    this.timeline.engine.dispose();
  }
}
