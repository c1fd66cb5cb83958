// A player or spectator: it connects, loads the server's checkpoint, runs ahead of the server, and comes back after a drop.
import { type GameError, messageOf } from '../../data/errors.js';
import { MAX_TICKS } from '../../data/limits.js';
import { requirePlayer } from '../../input/actions.js';
import { InputQueue } from '../../input/input-queue.js';
import { resumeTimeline } from '../../tape/checkpoint.js';
import type { LoadedGame } from '../../timeline/start.js';
import type { Timeline } from '../../timeline/timeline.js';
import type { Link } from '../protocol/link.js';
import { readSettings } from '../protocol/settings.js';
import * as wire from '../protocol/wire.js';
import { Commands } from './commands.js';
import type { FrameFeed } from './feed.js';
import { Pacing } from './pacing.js';
import { Replica } from './replica.js';
import { Retries } from './retries.js';
import { type ReceivedCheckpoint, Uplink } from './uplink.js';

interface ClientSetup extends wire.Identity {
  /** A fresh load of the game, so that a recovery leaves behind whatever made it diverge. */
  load(): Promise<LoadedGame>;
  /** Called again after each drop. */
  connect(): Link;
  /** Milliseconds. */
  clock(): number;
  /** `false` follows the confirmed ticks only. */
  readonly predict?: boolean;
  /** Where frames go, if there is a page to draw them. */
  readonly feed?: FrameFeed;
}

/** `waiting` for more players; `stalled` while the server is silent, or this client is over a second behind it. */
export type Phase = 'connecting' | 'waiting' | 'playing' | 'stalled' | 'reconnecting' | 'ended';

export interface Confirmed {
  readonly firstTick: number;
  /** For each tick from the first, the hash of the state that it left. */
  readonly hashes: readonly string[];
}

/** Further behind the match than this, a client is not playing it. */
const MAX_BEHIND_SECONDS = 1;
/** So that a client that is far behind still sends and receives while it catches up. */
const MAX_SECONDS_PER_UPDATE = 0.5;

export class Client {
  /** Put this player's changes here, as player 0. Tick 0 means as soon as possible. */
  readonly queue: InputQueue;
  readonly counts = { desyncs: 0, reconnections: 0, rollbacks: 0 };
  readonly commands = new Commands();
  readonly pacing = new Pacing();
  /** Null for a spectator, and before the server has answered. */
  player: number | null = null;
  ended?: wire.LocalEnding;
  /** Pending while a checkpoint loads. */
  loading?: Promise<void>;
  /** The last error that the game threw on guessed inputs. */
  predictionFailure?: GameError;
  /** The next tick to be given an input. */
  inputTick = 0;
  #match?: string;
  #uplink: Uplink;
  /** It outlives its connection, so that there is something to show during a reconnection. */
  #replica?: Replica;
  readonly #retries = new Retries();
  readonly #beganMs: number;
  #dialled = 0;
  #updatedMs: number;
  #flushedMs = -Infinity;

  constructor(
    readonly loaded: LoadedGame,
    readonly setup: ClientSetup,
  ) {
    this.queue = new InputQueue(loaded.game.codec);
    this.#beganMs = this.#updatedMs = setup.clock();
    this.#uplink = this.#dial();
  }

  get timeline(): Timeline | undefined {
    return this.#replica?.timeline;
  }

  /** The hashes that this client has confirmed by itself, since it last loaded a checkpoint. */
  confirmed(): Confirmed {
    const { timeline } = this;
    if (!timeline) return { firstTick: 0, hashes: [] };
    const { firstTick, finalTick } = timeline;
    const hashes = Array.from({ length: finalTick - firstTick }, (_, at) => timeline.hashOf(firstTick + at));
    return { firstTick, hashes };
  }

  /** Whether the match's state is here, with this client's player in it. */
  get hasArrived(): boolean {
    const { timeline, player } = this;
    return timeline !== undefined && (player === null || timeline.engine.roster.present.includes(player));
  }

  /** How many ticks have run past the last confirmed one. */
  get predictedTicks(): number {
    return this.#replica ? Math.max(0, this.#replica.timeline.tick - this.#replica.confirmed) : 0;
  }

  get roundTripMs(): number {
    return this.#uplink.clock.roundTripMs;
  }

  get phase(): Phase {
    const { replica, closed, clock, stalled } = this.#uplink;
    if (this.ended) return 'ended';
    if (closed || !replica) return this.#replica ? 'reconnecting' : 'connecting';
    if (clock.position === undefined && replica.confirmed === 0) return 'waiting';
    // Packets may still arrive, but seconds late, or faster than this host can run them.
    const due = Math.max(replica.confirmed, (clock.position ?? 0) - this.pacing.leastDelayTicks);
    const isBehind = due - replica.timeline.tick > MAX_BEHIND_SECONDS * this.loaded.game.tickRate;
    return stalled || isBehind ? 'stalled' : 'playing';
  }

  #dial(): Uplink {
    const { game, build } = this.loaded;
    const { key, player, token, spectate, seat = this.player ?? undefined } = this.setup;
    const { session } = this.commands;
    const tick = this.timeline?.finalTick ?? MAX_TICKS;
    const link = this.setup.connect();
    const uplink = new Uplink(link, game);
    uplink.send({
      type: 'hello',
      protocol: wire.PROTOCOL,
      game: game.name,
      build,
      key,
      spectate,
      seat,
      player,
      token,
      attempt: { beganMs: this.#beganMs, count: ++this.#dialled },
      resume: session === undefined ? undefined : { match: this.#match, session, tick },
    });
    link.onPacket = (packet) =>
      this.#guard(() => {
        uplink.silentMs = 0;
        this.#retries.heard();
        uplink.stream.receive(packet);
        this.#read();
      });
    link.onClose = () => uplink.close();
    return uplink;
  }

  #guard(work: () => void): void {
    try {
      if (!this.ended) work();
    } catch (error) {
      this.#fail(error);
    }
  }

  #read(): void {
    const uplink = this.#uplink;
    while (!this.loading && !this.ended) {
      const arrival = uplink.next(this.setup.clock());
      if (!arrival) return;
      if (arrival.type === 'end') this.#endedByServer(arrival);
      else if (arrival.type === 'checkpoint') this.loading = this.#resume(uplink, arrival);
      else if (arrival.type === 'applied') this.commands.acknowledge(arrival.count);
      else this.#welcomed(arrival);
    }
  }

  #welcomed(welcome: wire.Welcome): void {
    const { delayTicks, predictTicks, graceSeconds } = readSettings(
      this.loaded.game.tickRate,
      welcome.settings,
    );
    if (!welcome.resumed && this.timeline) this.#takeCommands();
    this.commands.resume(welcome);
    this.player = welcome.player === null ? null : requirePlayer(welcome.player);
    this.#match = welcome.match;
    this.#retries.graceMs = 1000 * graceSeconds;
    this.pacing.leastDelayTicks = delayTicks;
    this.pacing.predictTicks = this.player === null || this.setup.predict === false ? 0 : predictTicks;
  }

  /** Takes the commands that are due out of the queue, for a seat that is lost or given up. */
  #takeCommands(): void {
    const { actions } = this.queue.take(this.inputTick);
    if (this.player !== null) this.commands.add(actions);
  }

  #endedByServer({ cause = 'closed', reason, result }: wire.Ending): void {
    if (cause === 'finished') this.#uplink.replica?.finish();
    this.#end({ cause, reason: String(reason), result });
  }

  async #resume(uplink: Uplink, { bytes, missed }: ReceivedCheckpoint): Promise<void> {
    try {
      const timeline = await resumeTimeline(await this.setup.load(), bytes, {
        keep: 'unconfirmed',
        everyTicks: 1,
      });
      if (this.ended) return timeline.engine.dispose();
      const replica = new Replica(timeline, this.player, this.setup.feed);
      if (uplink.replica) replica.inherit(uplink.replica);
      else {
        uplink.send({ type: 'ready' });
        this.counts.reconnections += this.#replica ? 1 : 0;
        this.inputTick = 0;
        this.#retries.connected();
      }
      this.#replica?.dispose(missed);
      this.#replica = uplink.replica = replica;
      this.setup.feed?.open(timeline);
    } catch (error) {
      this.#fail(error);
    } finally {
      this.loading = undefined;
    }
    this.#guard(() => this.#read());
  }

  /** Call it at least once a tick. */
  update(): void {
    this.#guard(() => {
      const nowMs = this.setup.clock();
      const uplink = this.#uplink;
      const { replica, clock } = uplink;
      const passedMs = Math.min(nowMs - this.#updatedMs, 250);
      // Before the start, the server says nothing to a client that is loading, however long that takes.
      if (!this.loading) uplink.silentMs += passedMs;
      this.#retries.advance(passedMs, clock.roundTripMs);
      this.#updatedMs = nowMs;
      if (uplink.closed) return this.#retry();
      if (uplink.silentMs > this.#retries.patienceMs(uplink.stream.link.reliable)) return uplink.close();
      const elapsed = clock.advance(nowMs);
      const before = this.inputTick;
      if (replica && clock.position !== undefined) this.#sendInputs(replica, clock.position);
      // Inputs leave before the simulation takes its time.
      if (
        this.inputTick > before ||
        nowMs - this.#flushedMs >= Math.min(50, 1500 / this.loaded.game.tickRate)
      ) {
        if (replica) uplink.ping(nowMs);
        uplink.stream.flush();
        this.#flushedMs = nowMs;
      }
      if (replica && !this.loading) this.#simulate(replica, elapsed);
    });
  }

  #retry(): void {
    const ending = this.#retries.ending(this.#replica !== undefined);
    if (this.loading) return;
    if (ending) this.#end(ending);
    else if (this.#retries.isDue()) this.#uplink = this.#dial();
  }

  #sendInputs(replica: Replica, position: number): void {
    const { codec, tickRate } = this.loaded.game;
    const end = Math.min(Math.floor(position), replica.confirmed + wire.windowTicks(tickRate));
    this.inputTick = Math.max(this.inputTick, replica.confirmed);
    while (this.inputTick < end) {
      const tick = this.inputTick++;
      const { inputs, actions } = this.queue.take(tick);
      if (this.player === null) continue;
      const input = inputs[0]?.[1] ?? codec.neutral;
      replica.setOwn(tick, input);
      this.#uplink.sendInput(tick, input);
      this.commands.add(actions);
      this.commands.requireRoom();
      this.commands.send(this.#uplink, tick, this.#updatedMs);
    }
  }

  #simulate(replica: Replica, elapsed: number): void {
    const { timeline } = replica;
    const { restores } = timeline.counts;
    const most = timeline.tick + Math.ceil(MAX_SECONDS_PER_UPDATE * this.loaded.game.tickRate);
    const target = Math.min(this.pacing.advance(this.#uplink, replica.confirmed, elapsed), most);
    replica.guessOwn(this.queue, this.inputTick, target);
    const divergedAt = replica.advance(target);
    this.counts.rollbacks += timeline.counts.restores - restores;
    this.predictionFailure ??= replica.predictor.failure;
    if (divergedAt !== undefined) this.#uplink.reportDesync(timeline, divergedAt, ++this.counts.desyncs);
  }

  /** Gives the seat up at once. The timeline stays readable until `dispose`. */
  leave(): void {
    this.#end({ cause: 'left', reason: 'this client left' });
  }

  #fail(error: unknown): void {
    this.#end({ cause: 'failed', reason: messageOf(error), error });
  }

  #end(ending: wire.LocalEnding): void {
    if (this.ended) return;
    this.ended = ending;
    this.#takeCommands();
    const uplink = this.#uplink;
    if (!uplink.closed) {
      if (ending.cause === 'left' && uplink.replica) this.commands.sendLast(uplink, this.setup.clock());
      uplink.send({ type: 'bye' });
      uplink.stream.flush();
      uplink.close();
    }
    this.commands.giveUp();
  }

  dispose(): void {
    this.leave();
    this.#replica?.dispose();
    this.#replica = undefined;
  }
}
