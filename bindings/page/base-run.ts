import type { StateValue } from 'xstate';
import type { Tree } from '../../kernel/data/data.js';
import { show, UsageError } from '../../kernel/data/errors.js';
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
import type { Bindings } from './bindings.js';
import type { Connection } from './connection.js';
import { Controls } from './controls.js';
import type { EntityView } from './entity-view.js';
import { toRunError } from './failure.js';
import { type EventHandler, EventListeners, safely } from './listeners.js';
import { Mirror } from './mirror.js';

/** A change, at the timestamp of the event that caused it. */
export type TimedChange = InputChange & { readonly timeMs: number };

export interface RunStats extends HostStats {
  readonly tick: number;
  readonly frames: number;
  /** The worker's time per tick, of late. */
  readonly tickMs: number;
  /** Time given up after stalls. */
  readonly droppedTicks: number;
}

export interface RunSetup {
  readonly columns: readonly ColumnName[];
  readonly controls: readonly Bindings[] | false;
  readonly paused: boolean;
  /** A match keeps its own time, and takes changes at once. */
  readonly online?: { readonly pacer: Pacer; feed(changes: readonly TimedChange[]): void };
}

/** What every run has, local or online: frames, input and events. */
export class BaseRun<P extends Parts, Observed> extends ActionSender<P> {
  readonly game: GameDescription;
  readonly input: Controls<Part<P, 'input'>>;
  /** @internal */
  readonly mirror: Mirror;
  /** The newest tick that has arrived. The screen is about two behind it. */
  latest!: { readonly tick: number; readonly observed: Observed };
  /** The run pauses when it gets here. */
  stopAt = Infinity;
  /** How often `frame` has been called. */
  frames = 0;
  protected readonly connection: Connection;
  protected readonly setup: RunSetup;
  protected readonly pacer: Pacer;
  readonly #sink: (changes: readonly TimedChange[]) => void;
  readonly #life = new AbortController();
  readonly #events = new EventListeners();
  readonly #subscribers = new Set<(observed: Observed) => void>();
  readonly #errorHandlers = new Set<(error: Error) => void>();
  protected startedWith: StartOptions = {};
  protected pending: TimedChange[] = [];
  protected scriptedUntil = 0;
  #frameMs = 0;
  #tickMs = 0;
  #calls = 0;
  #lastCall: Promise<unknown> = Promise.resolve();

  /** @internal */
  constructor(connection: Connection, opened: Opened, setup: RunSetup) {
    super();
    this.game = opened.game as GameDescription;
    this.connection = connection;
    this.setup = setup;
    this.#sink = setup.online?.feed ?? ((changes) => this.pending.push(...changes));
    this.pacer = setup.online?.pacer ?? new Pacer(this.game.tickRate);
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
    if (!Number.isFinite(nowMs))
      throw new UsageError(`frame needs the timestamp that requestAnimationFrame gives, got ${show(nowMs)}`);
    if (this.signal.aborted) return;
    this.frames++;
    this.#frameMs = nowMs;
    this.input.poll(nowMs);
    const target = Math.min(this.pacer.frame(toMicroseconds(nowMs), this.latest.tick), this.stopAt);
    // While the worker is busy, changes wait here with their timestamps, so they still land on their own ticks.
    if (this.#calls === 0 && (target > this.latest.tick || this.pending.length > 256))
      this.call(() => this.advance(this.pacer.paused ? this.latest.tick : target)).catch((error) =>
        this.#report(error),
      );
    this.mirror.show(this.pacer.paused ? Infinity : this.pacer.shown);
  }

  /** Settles once the worker has answered every call made so far. */
  async idle(): Promise<void> {
    while (this.#calls > 0) await this.#lastCall;
  }

  /** Calls reach the host one at a time, in order. */
  protected call<T>(work: () => Promise<T>): Promise<T> {
    const result = (this.#calls++ === 0 ? work() : this.#lastCall.then(work)).finally(() => this.#calls--);
    this.#lastCall = result.catch(() => {});
    return result;
  }

  protected async advance(target: number): Promise<void> {
    const changes = this.pending.map(
      ({ timeMs, ...change }): StampedChange => ({
        ...change,
        tick: this.pacer.tickAt(toMicroseconds(timeMs)),
      }),
    );
    this.pending = [];
    const update = await this.connection.call('advance', target, changes, this.mirror.spares.splice(0));
    if (update.frames.length > 0) this.#tickMs += (update.busyMs / update.frames.length - this.#tickMs) / 16;
    await this.receive(update);
  }

  #accept({ frames, scriptedUntil, failure }: Update): void {
    const last = frames.at(-1);
    this.mirror.receive(frames);
    this.scriptedUntil = scriptedUntil;
    if (last) this.latest = { tick: last.tick, observed: last.observed as Observed };
    const stopped = failure !== undefined || this.latest.tick >= this.stopAt;
    if (this.latest.tick >= this.stopAt) this.stopAt = Infinity;
    if (!stopped && !last?.cut && !this.pacer.paused) return;
    this.pacer.reset(this.latest.tick, stopped || this.pacer.paused);
    this.mirror.show(Infinity);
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
      droppedTicks: Math.round(this.pacer.droppedTicks),
    };
  }

  /** Ends the worker, the device listeners and every scene binding. Calls under way are rejected. */
  dispose(): void {
    this.#life.abort();
    this.connection.close(new UsageError('this run was disposed of; start another'));
  }
}
