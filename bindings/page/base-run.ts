import type { StateValue } from 'xstate';
import type { Tree } from '../../kernel/data/data.js';
import { UsageError } from '../../kernel/data/errors.js';
import { SLOT_MASK } from '../../kernel/data/limits.js';
import { ActionSender } from '../../kernel/game/action-sender.js';
import type { Dump } from '../../kernel/game/dump.js';
import type { GameDescription } from '../../kernel/game/game.js';
import { readAction } from '../../kernel/input/actions.js';
import type { InputChange, StampedChange } from '../../kernel/input/input-queue.js';
import type { Tape } from '../../kernel/tape/format.js';
import type { ColumnName } from '../../kernel/timeline/frames.js';
import { Pacer, toMicroseconds } from '../../kernel/timeline/pacer.js';
import type { StartOptions } from '../../kernel/timeline/start.js';
import type { Entity, Part, Parts } from '../../kernel/world/world.js';
import type { HostStats, Opened, Update } from '../worker/base-host.js';
import type { NumberedPoses } from '../worker/outbox.js';
import type { Bindings } from './bindings.js';
import type { Connection } from './connection.js';
import { Controls } from './controls.js';
import type { EntityView } from './entity-view.js';
import { toRunError } from './failure.js';
import { FrameClock } from './frame-clock.js';
import { type EventHandler, EventListeners, safely } from './listeners.js';
import { Mirror } from './mirror.js';

/** A change, at the timestamp of the event that caused it. */
export type TimedChange = InputChange & { readonly timeMs: number };

export interface RunStats extends HostStats {
  readonly tick: number;
  readonly frames: number;
  /** The worker's time per tick, of late. */
  readonly tickMs: number;
  /** By how many ticks the poses on screen trail the clock. Online, see the match's status. */
  readonly delayTicks: number;
  /** Time given up after stalls. */
  readonly droppedTicks: number;
}

export interface RunSetup {
  readonly columns: readonly ColumnName[];
  readonly controls: readonly Bindings[] | false;
  readonly paused: boolean;
  readonly delayTicks?: number | undefined;
  /** A match keeps its own time, and takes changes at once. */
  readonly online?: { readonly pacer: Pacer; feed(changes: readonly TimedChange[]): void };
}

/** With this many corrections unanswered, later changes wait for a reply. */
const MAX_GUESSES = 3;
const MAX_PENDING = 256;

/** What every run has, local or online: frames, input and events. */
export class BaseRun<P extends Parts, Observed> extends ActionSender<P> {
  readonly game: GameDescription;
  readonly input: Controls<Part<P, 'input'>>;
  /** @internal */
  readonly mirror: Mirror;
  /** The newest final tick that has arrived. `tick` is up to two behind it. */
  latest!: { readonly tick: number; readonly observed: Observed };
  /** The run pauses when it gets here. */
  stopAt = Infinity;
  /** How often `frame` has been called. */
  frames = 0;
  protected readonly connection: Connection;
  protected readonly setup: RunSetup;
  protected readonly pacer: Pacer;
  readonly #sink: (changes: readonly TimedChange[]) => void;
  readonly #clock = new FrameClock();
  readonly #life = new AbortController();
  readonly #events = new EventListeners();
  readonly #subscribers = new Set<(observed: Observed) => void>();
  readonly #errorHandlers = new Set<(error: Error) => void>();
  protected startedWith: StartOptions = {};
  protected pending: TimedChange[] = [];
  protected scriptedUntil = 0;
  #frameMs = 0;
  #tickMs = 0;
  /** What the last frame wanted, and the horizon that the host has been given. */
  #target = 0;
  #horizon = 0;
  /** Whether the host has yet to see some of the pending changes. */
  #unguessed = false;
  readonly #guesses = new Set<Promise<void>>();
  /** How many pose frames of the worker's stream have arrived. */
  #poseCount = 0;
  #advancing = false;
  #late = false;
  #calls = 0;
  #lastCall: Promise<unknown> = Promise.resolve();

  /** @internal */
  constructor(connection: Connection, opened: Opened, setup: RunSetup) {
    super();
    this.game = opened.game as GameDescription;
    this.connection = connection;
    this.setup = setup;
    this.#sink = setup.online?.feed ?? ((changes) => this.#hold(changes));
    this.pacer = setup.online?.pacer ?? new Pacer(this.game.tickRate, setup.delayTicks);
    this.pacer.reset(0, setup.paused);
    this.mirror = new Mirror(this.game, setup.columns);
    this.input = new Controls(
      this.game.input,
      setup.controls,
      (timeMs, player, set) => this.#sink([{ timeMs, player, set }]),
      this.signal,
    );
    // Setup's events wait for the first frame, by when the page has its handlers.
    let early = opened.frames.flatMap(({ events }) => events);
    this.opened(opened);
    connection.onPoses = (poses) => this.#acceptPoses(poses);
    connection.onUpdate = (update) => this.receive(update).catch((error) => this.#report(error));
    this.mirror.listeners.add({
      ticked: (observed, events) => {
        for (const event of [...early, ...events]) this.#events.dispatch(event);
        early = [];
        for (const subscriber of this.#subscribers) safely(subscriber, observed as Observed);
      },
    });
  }

  /** Aborts when the run is disposed of. */
  get signal(): AbortSignal {
    return this.#life.signal;
  }

  /** The tick on screen. */
  get tick(): number {
    return this.mirror.tick;
  }

  /** Game time on screen. It stands still in a pause. */
  get seconds(): number {
    return this.mirror.time / this.game.tickRate;
  }

  /** What `observe` returned for the tick on screen. */
  get observed(): Observed {
    return this.mirror.observed as Observed;
  }

  /** The state value of the game's own chart. */
  get chart(): StateValue | undefined {
    return this.mirror.charts[0]?.value;
  }

  entity(entity: Entity): EntityView | undefined {
    const view = this.mirror.views[entity & SLOT_MASK];
    return view?.entity === entity ? view : undefined;
  }

  entities(kind?: string): EntityView[] {
    return this.mirror.views.filter(
      (view): view is EntityView => view !== undefined && (kind === undefined || view.kind === kind),
    );
  }

  /** Pass the timestamp from `requestAnimationFrame`, then draw. */
  frame(nowMs: number): void {
    this.#clock.check(nowMs);
    if (this.signal.aborted) return;
    this.frames++;
    this.#frameMs = nowMs;
    this.input.poll(nowMs);
    this.#target = this.pacer.frame(toMicroseconds(nowMs), this.latest.tick);
    this.#request();
    this.#show();
  }

  #show(): void {
    const { paused, shown, present } = this.pacer;
    if (paused) this.mirror.show(Infinity, this.latest.tick);
    else this.mirror.show(shown, Math.min(present, this.stopAt));
  }

  /** Asks for the ticks that are due. While the worker is busy, changes wait here and keep their timestamps. */
  #request(late = false): void {
    const { paused } = this.pacer;
    const { tick } = this.latest;
    const target = paused ? tick : Math.min(this.#target, this.stopAt);
    const horizon = Math.max(tick, Math.min(this.pacer.horizon, this.stopAt));
    const wanted =
      target > tick || horizon !== Math.max(tick, this.#horizon) || this.pending.length > MAX_PENDING;
    if (this.#calls > 0 || !wanted || this.signal.aborted) return;
    this.call(() => this.#advanceOnce(target, horizon, late)).catch((error) => this.#report(error));
  }

  async #advanceOnce(target: number, horizon: number, late: boolean): Promise<void> {
    this.#advancing = true;
    this.#late = late;
    try {
      await this.advance(target, horizon);
    } finally {
      this.#advancing = false;
    }
  }

  /** Stops or starts the clock at the newest final tick. In a pause, the guessed poses are taken back. */
  protected setPaused(paused: boolean): void {
    if (this.setup.online) return;
    this.pacer.reset(this.latest.tick, paused);
    this.#target = 0;
    if (paused) this.#request();
  }

  #hold(changes: readonly TimedChange[]): void {
    this.pending.push(...changes);
    // One event often changes several inputs.
    if (!this.#unguessed) queueMicrotask(() => this.#guess());
    this.#unguessed = true;
  }

  /** Has the guessed poses corrected now. The changes stay pending, so the tape does not depend on this. */
  #guess(): void {
    const controlled = this.#calls > Number(this.#advancing);
    const guessing = !this.pacer.paused && this.#horizon > this.latest.tick;
    if (!this.#unguessed || !guessing || controlled || this.#guesses.size >= MAX_GUESSES) return;
    this.#unguessed = false;
    const reply = this.connection
      .call('guess', this.#stamped())
      .then((update) => this.receive(update))
      .catch((error) => this.#report(error))
      .then(() => {
        this.#guesses.delete(reply);
        this.#guess();
      });
    this.#guesses.add(reply);
  }

  /** Settles once the worker has answered every call made so far. */
  async idle(): Promise<void> {
    do await Promise.all([this.#lastCall, ...this.#guesses]);
    while (this.#calls > 0 || this.#guesses.size > 0);
  }

  /** Calls reach the host one at a time, in order. */
  protected call<T>(work: () => Promise<T>): Promise<T> {
    const result = (this.#calls++ === 0 ? work() : this.#lastCall.then(work)).then(
      (value) => {
        this.#calls--;
        // What had to wait for this reply goes now. Only once a frame, or a slow worker would never be idle.
        if (!this.setup.online && (!this.#late || this.pacer.paused)) this.#request(true);
        this.#guess();
        return value;
      },
      (error) => {
        this.#calls--;
        throw error;
      },
    );
    this.#lastCall = result.catch(() => {});
    return result;
  }

  #stamped(): StampedChange[] {
    return this.pending.map(({ timeMs, ...change }) => ({
      ...change,
      tick: this.pacer.tickAt(toMicroseconds(timeMs)),
    }));
  }

  protected async advance(target: number, horizon = target): Promise<void> {
    const changes = this.#stamped();
    const askedMs = performance.now();
    this.pending = [];
    this.#unguessed = false;
    this.#horizon = horizon;
    const update = await this.connection.call(
      'advance',
      target,
      changes,
      this.mirror.spares.splice(0),
      horizon,
    );
    if (update.present !== undefined) this.pacer.sync?.(askedMs, update.present);
    await this.receive(update);
  }

  /** Poses may come twice, by two ways. Those that come before their turn are left to their second coming. */
  #acceptPoses({ poses, end }: NumberedPoses): void {
    const fresh = end === undefined ? poses.length : end - this.#poseCount;
    if (fresh <= 0 || fresh > poses.length) return;
    this.#poseCount = end ?? this.#poseCount;
    this.mirror.receive({ frames: [], poses: poses.slice(-fresh) });
  }

  #accept(update: Update): void {
    const { frames, scriptedUntil, stepMs, failure } = update;
    const last = frames.at(-1);
    this.mirror.receive({ frames, poses: [] });
    this.#acceptPoses(update);
    this.scriptedUntil = scriptedUntil;
    if (stepMs !== undefined && !last?.cut) {
      this.#tickMs += (stepMs - this.#tickMs) / 16;
      this.pacer.noteStep(stepMs);
    }
    if (last) this.latest = { tick: last.tick, observed: last.observed as Observed };
    const stopped = failure !== undefined || this.latest.tick >= this.stopAt;
    if (this.latest.tick >= this.stopAt) this.stopAt = Infinity;
    if (last?.cut || failure) this.#horizon = 0;
    if (!stopped && !last?.cut && !this.pacer.paused) return;
    this.pacer.reset(this.latest.tick, stopped || this.pacer.paused);
    this.#target = 0;
    this.mirror.show(Infinity, this.latest.tick);
  }

  protected async receive(update: Update): Promise<void> {
    this.#accept(update);
    if (update.failure) throw await toRunError(update.failure);
  }

  protected opened(opened: Opened): void {
    this.startedWith = opened.start ?? this.startedWith;
    this.stopAt = opened.scriptedUntil || Infinity;
    this.#accept(opened);
  }

  #report(error: Error): void {
    if (this.signal.aborted) return;
    this.pacer.reset(this.latest.tick, true);
    this.#horizon = 0;
    if (this.#errorHandlers.size === 0) reportError(error);
    for (const handler of this.#errorHandlers) safely(handler, error);
  }

  /** Queues changes as devices do. Each belongs to the tick of its timestamp. */
  feed(changes: readonly TimedChange[]): void {
    this.#sink(changes);
  }

  protected override queue(action: Tree): void {
    this.#sink([{ timeMs: this.#frameMs, action: readAction(this.game, action) }]);
  }

  /** Handles the game's events of a type, or `'*'`, as their tick comes on screen. Returns a function that unsubscribes. */
  on<Data = unknown>(type: string, handler: EventHandler<Data>, { confirmed = false } = {}): () => void {
    return this.#events.add({ type, handler, confirmedOnly: confirmed });
  }

  /** Calls `listener` now, and for each tick that comes on screen. */
  subscribe(listener: (observed: Observed) => void): () => void {
    this.#subscribers.add(listener);
    listener(this.observed);
    return () => this.#subscribers.delete(listener);
  }

  /** With no handler, a failure is reported as an uncaught error. */
  onError(handler: (error: Error) => void): () => void {
    this.#errorHandlers.add(handler);
    return () => this.#errorHandlers.delete(handler);
  }

  tape(): Promise<Tape> {
    return this.call(() => this.connection.call('tape'));
  }

  /** Like `tape`, with the ticks ahead after a seek, and without hashes. */
  script(): Promise<Tape> {
    return this.call(() => this.connection.call('script'));
  }

  dump(): Promise<Dump> {
    return this.call(() => this.connection.call('dump'));
  }

  async stats(): Promise<RunStats> {
    const host = await this.call(() => this.connection.call('stats'));
    return {
      ...host,
      tick: this.latest.tick,
      frames: this.frames,
      tickMs: this.#tickMs,
      delayTicks: this.pacer.delayTicks,
      droppedTicks: Math.round(this.pacer.droppedTicks),
    };
  }

  /** Ends the worker, the device listeners and every scene binding. Calls under way are rejected. */
  dispose(): void {
    this.#life.abort();
    this.connection.close(new UsageError('this run was disposed of; start another'));
  }
}
