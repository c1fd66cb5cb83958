// A player or spectator: it connects, loads the server's checkpoint, runs ahead of the server, and comes back after a drop.
import { strToU8 } from 'fflate';
import { type GameError, messageOf, requireInteger } from '../../data/errors.js';
import { requirePlayer } from '../../input/actions.js';
import { InputQueue } from '../../input/input-queue.js';
import { resumeTimeline } from '../../tape/checkpoint.js';
import type { LoadedGame } from '../../timeline/start.js';
import type { Timeline } from '../../timeline/timeline.js';
import type { Link } from '../protocol/link.js';
import * as wire from '../protocol/wire.js';
import type { FrameFeed } from './feed.js';
import { Replica } from './replica.js';
import { Retries } from './retries.js';
import { Uplink } from './uplink.js';

interface ClientSetup {
  /** A fresh load of the game, so that a recovery leaves behind whatever made it diverge. */
  load(): Promise<LoadedGame>;
  /** Called again after each drop, with the id of the match that it was in. */
  connect(match: string | undefined): Link;
  /** Milliseconds. */
  clock(): number;
  /** A secret of 8 to 128 characters. Whoever brings it gets this player's seat back. */
  readonly key: string;
  readonly spectate?: boolean | undefined;
  /** The player number to ask for. */
  readonly seat?: number | undefined;
  /** The data that this player joins with. */
  readonly player?: object | undefined;
  /** For the server's `onJoin`. */
  readonly token?: string | undefined;
  /** `false` follows the confirmed ticks only. */
  readonly predict?: boolean | undefined;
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
/** Per tick: the input delay grows while at the prediction limit, and shrinks otherwise. */
const DELAY_RISE = 0.25;
const DELAY_FALL = 0.01;

export class Client {
  /** Put this player's changes here, as player 0. Tick 0 means as soon as possible. */
  readonly queue: InputQueue;
  readonly counts = { desyncs: 0, reconnections: 0, rollbacks: 0, stalledTicks: 0 };
  /** Null for a spectator, and before the server has answered. */
  player: number | null = null;
  /** Why it is over. `error` is there if the fault was on this side. */
  ended: (wire.Ending & { readonly error?: unknown }) | undefined;
  /** Pending while a checkpoint loads. */
  loading: Promise<void> | undefined;
  /** The input delay in use: the match's setting, or more if the round trip exceeds the prediction limit. */
  delayTicks = 0;
  /** The last error that the game threw on guessed inputs. */
  predictionFailure: GameError | undefined;
  /** The moment, in ticks, that the simulation keeps up with: the match's clock less the input delay. */
  present = 0;
  /** The next tick to be given an input. */
  inputTick = 0;
  #prediction: wire.Prediction = { delayTicks: 0, predictTicks: 0 };
  #match: string | undefined;
  #uplink: Uplink;
  /** It outlives its connection, so that there is something to show during a reconnection. */
  #replica: Replica | undefined;
  #reported: Replica | undefined;
  readonly #retries = new Retries();
  #updatedMs: number;
  #flushedMs = -Infinity;

  constructor(
    readonly loaded: LoadedGame,
    readonly setup: ClientSetup,
  ) {
    this.queue = new InputQueue(loaded.game.codec);
    this.#updatedMs = setup.clock();
    this.#uplink = this.#dial();
  }

  get timeline(): Timeline | undefined {
    return this.#replica?.timeline;
  }

  /** The hashes that this client has confirmed by itself, since it last loaded a checkpoint. */
  confirmed(): Confirmed {
    const { timeline, firstTick = 0 } = this.#replica ?? {};
    const hashes = timeline
      ? Array.from({ length: timeline.finalTick - firstTick }, (_, at) => timeline.hashOf(firstTick + at))
      : [];
    return { firstTick, hashes };
  }

  /** Whether the match's state is here, with this client's player in it. */
  get hasArrived(): boolean {
    const { timeline, player } = this;
    return timeline !== undefined && (player === null || timeline.engine.roster.present.includes(player));
  }

  /** Whether its log goes back to the start of the match. */
  get hasPast(): boolean {
    return this.#replica?.firstTick === 0;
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
    const due = Math.max(replica.confirmed, (clock.position ?? 0) - this.#prediction.delayTicks);
    const isBehind = due - replica.timeline.tick > MAX_BEHIND_SECONDS * this.loaded.game.tickRate;
    return stalled || isBehind ? 'stalled' : 'playing';
  }

  #dial(): Uplink {
    const { game, build } = this.loaded;
    const { key, player, token, spectate = false, seat = this.player ?? undefined } = this.setup;
    const link = this.setup.connect(this.#match);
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
    });
    link.onPacket = (packet) =>
      this.#guard(() => {
        uplink.silentMs = 0;
        this.#retries.heard();
        uplink.stream.receive(packet);
        this.#read();
      });
    link.onClose = () => this.#hangUp();
    return uplink;
  }

  #hangUp(): void {
    this.#uplink.close();
    this.#uplink.silentMs = 0;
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
      else if (arrival.type === 'checkpoint') this.loading = this.#resume(uplink, arrival.bytes);
      else {
        const ticks = (name: keyof wire.Prediction) =>
          requireInteger(name, arrival[name], 0, this.loaded.game.tickRate);
        this.player = arrival.player === null ? null : requirePlayer(arrival.player);
        this.#match = arrival.match;
        this.#retries.graceMs = 1000 * requireInteger('graceSeconds', arrival.graceSeconds, 1, 3600);
        this.#prediction = {
          delayTicks: ticks('delayTicks'),
          predictTicks: this.player === null || this.setup.predict === false ? 0 : ticks('predictTicks'),
        };
      }
    }
  }

  #endedByServer({ cause = 'closed', reason, result }: wire.Ending): void {
    if (cause === 'finished') this.#uplink.replica?.finish();
    this.#end({ cause, reason: String(reason), ...(result && { result }) });
  }

  async #resume(uplink: Uplink, checkpoint: Uint8Array): Promise<void> {
    try {
      const timeline = await resumeTimeline(await this.setup.load(), checkpoint, {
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
      this.#replica?.dispose();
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
      uplink.silentMs += passedMs;
      this.#retries.advance(passedMs, clock.roundTripMs);
      this.#updatedMs = nowMs;
      if (uplink.closed) return this.#retry();
      if (uplink.silentMs > this.#retries.patienceMs(uplink.stream.link.reliable)) return this.#hangUp();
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
    for (
      this.inputTick = Math.max(this.inputTick, replica.confirmed);
      this.inputTick < end;
      this.inputTick++
    ) {
      const tick = this.inputTick;
      const { inputs, actions } = this.queue.take(tick);
      if (this.player === null) continue;
      const input = inputs[0]?.[1] ?? codec.neutral;
      replica.setOwn(tick, input);
      this.#uplink.sendInput(tick, input);
      for (const action of actions)
        if ('command' in action)
          this.#uplink.send({ type: 'command', tick, command: action.command, args: action.args });
    }
  }

  /** The tick to run to. A connection too slow for the prediction limit gets more input delay, which is smoother than stalling. */
  #target(replica: Replica, elapsed: number): number {
    const { clock, silentMs } = this.#uplink;
    const { tickRate } = this.loaded.game;
    const { delayTicks, predictTicks } = this.#prediction;
    this.present = replica.confirmed;
    if (clock.position === undefined) return replica.confirmed;
    const limit = replica.confirmed + predictTicks;
    const least = Math.max(
      delayTicks,
      Math.min(tickRate, (clock.roundTripMs * tickRate) / 1000) - predictTicks,
    );
    const atLimit = clock.position - this.delayTicks >= limit;
    const step = Math.min(elapsed, 2);
    if (atLimit) this.counts.stalledTicks += elapsed;
    this.delayTicks += !atLimit ? -DELAY_FALL * step : silentMs < 100 ? DELAY_RISE * step : 0;
    this.delayTicks = Math.max(least, Math.min(this.delayTicks, least + tickRate / 4));
    this.present = Math.min(clock.position - this.delayTicks, limit);
    return Math.min(Math.floor(this.present) + 1, limit);
  }

  /** With no input delay, the tick under way runs before its input is complete. */
  #guessOwn(replica: Replica, target: number): void {
    if (this.player === null || target <= this.inputTick) return;
    const queue = this.queue.clone();
    for (let tick = Math.max(this.inputTick, replica.confirmed); tick < target; tick++)
      replica.setOwn(tick, queue.take(tick).inputs[0]?.[1] ?? queue.codec.neutral);
  }

  #simulate(replica: Replica, elapsed: number): void {
    const { timeline } = replica;
    const { restores } = timeline.counts;
    const most = timeline.tick + Math.ceil(MAX_SECONDS_PER_UPDATE * this.loaded.game.tickRate);
    const target = Math.min(this.#target(replica, elapsed), most);
    this.#guessOwn(replica, target);
    replica.advance(target);
    this.counts.rollbacks += timeline.counts.restores - restores;
    this.predictionFailure ??= replica.predictor.failure;
    if (replica.divergedAt === undefined || this.#reported === replica) return;
    this.#reported = replica;
    this.counts.desyncs++;
    const state = replica.atFinalTick(({ engine }) => engine.dump());
    const bytes = strToU8(JSON.stringify(state));
    // A game that keeps diverging would otherwise spend this connection's allowance on dumps.
    if (bytes.length <= wire.MAX_DUMP_BYTES && (this.counts.desyncs === 1 || bytes.length < 32_768))
      wire.writeSized(this.#uplink.stream.out, wire.BLOB, bytes);
    this.#uplink.send({ type: 'desync', tick: replica.divergedAt, stateTick: state.tick });
  }

  /** Gives the seat up at once. The timeline stays readable until `dispose`. */
  leave(): void {
    this.#end({ cause: 'left', reason: 'this client left' });
  }

  #fail(error: unknown): void {
    this.#end({ cause: 'failed', reason: messageOf(error), error });
  }

  #end(ending: NonNullable<Client['ended']>): void {
    if (this.ended) return;
    this.ended = ending;
    if (this.#uplink.closed) return;
    this.#uplink.send({ type: 'bye' });
    this.#uplink.stream.flush();
    this.#uplink.close();
  }

  dispose(): void {
    this.leave();
    this.#replica?.dispose();
    this.#replica = undefined;
  }
}
