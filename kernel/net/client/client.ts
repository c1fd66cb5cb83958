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
import { Uplink } from './uplink.js';

interface ClientSetup {
  /** A fresh load of the game, so that a recovery leaves behind whatever made it diverge. */
  load(): Promise<LoadedGame>;
  /** Called again after each drop. */
  connect(): Link;
  /** Milliseconds. */
  clock(): number;
  /** A secret of 8 to 128 characters. Whoever brings it gets this player's seat back. */
  readonly key: string;
  readonly spectate?: boolean | undefined;
  /** The player number to ask for. */
  readonly seat?: number | undefined;
  /** Where frames go, if there is a page to draw them. */
  readonly feed?: FrameFeed;
}

/** `waiting` for more players; `stalled` at the prediction limit, until the server is heard from. */
export type Phase = 'connecting' | 'waiting' | 'playing' | 'stalled' | 'reconnecting' | 'ended';

export interface Confirmed {
  readonly firstTick: number;
  /** For each tick from the first, the hash of the state that it left. */
  readonly hashes: readonly string[];
}

const SILENCE_MS = 6000;
/** The waits before each new attempt to connect. */
const RETRIES_MS = [0, 250, 500, 1000, 2000, 2000, 4000, 4000, 8000, 8000];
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
  ended: { readonly reason: string; readonly error?: unknown } | undefined;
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
  #uplink: Uplink;
  /** It outlives its connection, so that there is something to show during a reconnection. */
  #replica: Replica | undefined;
  #reported: Replica | undefined;
  #attempts = 0;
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
    return stalled ? 'stalled' : 'playing';
  }

  #dial(): Uplink {
    const { game, build } = this.loaded;
    const { key, spectate = false, seat = this.player ?? undefined } = this.setup;
    const link = this.setup.connect();
    const uplink = new Uplink(link, game);
    uplink.send({
      type: 'hello',
      protocol: wire.PROTOCOL,
      game: game.name,
      build,
      key,
      spectate,
      ...(seat !== undefined && { seat }),
    });
    link.onPacket = (packet) =>
      this.#guard(() => {
        uplink.silentMs = 0;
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
      this.leave(messageOf(error), error);
    }
  }

  #read(): void {
    const uplink = this.#uplink;
    while (!this.loading && !this.ended) {
      const arrival = uplink.next(this.setup.clock());
      if (!arrival) return;
      if (arrival.type === 'end') this.leave(String(arrival.reason));
      else if (arrival.type === 'checkpoint') this.loading = this.#resume(uplink, arrival.bytes);
      else {
        const ticks = (name: keyof wire.Prediction) =>
          requireInteger(name, arrival[name], 0, this.loaded.game.tickRate);
        this.player = arrival.player === null ? null : requirePlayer(arrival.player);
        this.#prediction = {
          delayTicks: ticks('delayTicks'),
          predictTicks: this.player === null ? 0 : ticks('predictTicks'),
        };
      }
    }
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
        this.inputTick = this.#attempts = 0;
      }
      this.#replica?.dispose();
      this.#replica = uplink.replica = replica;
      this.setup.feed?.open(timeline);
    } catch (error) {
      this.leave(messageOf(error), error);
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
      uplink.silentMs += Math.min(nowMs - this.#updatedMs, 250);
      this.#updatedMs = nowMs;
      if (uplink.closed) return this.#retry();
      if (uplink.silentMs > SILENCE_MS) return this.#hangUp();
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
    const waitMs = RETRIES_MS[this.#attempts];
    if (this.loading) return;
    if (waitMs === undefined || (!this.#replica && this.#attempts > 3))
      this.leave(
        this.#replica
          ? 'the connection to the match was lost'
          : 'the server did not answer, or refused this page',
      );
    else if (this.#uplink.silentMs >= waitMs) {
      this.#attempts++;
      this.#uplink = this.#dial();
    }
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
  leave(reason = 'this client left', error?: unknown): void {
    if (this.ended) return;
    this.ended = { reason, ...(error !== undefined && { error }) };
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
