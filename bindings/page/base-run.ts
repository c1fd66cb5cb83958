import type { StateValue } from 'xstate';
import type { Tree } from '../../kernel/data/data.js';
import { UsageError } from '../../kernel/data/errors.js';
import { SLOT_MASK } from '../../kernel/data/limits.js';
import { ActionSender } from '../../kernel/game/action-sender.js';
import type { Dump } from '../../kernel/game/dump.js';
import type { GameDescription } from '../../kernel/game/game.js';
import { readAction } from '../../kernel/input/read-action.js';
import type { Tape } from '../../kernel/tape/format.js';
import type { ColumnName } from '../../kernel/timeline/frames.js';
import { Pacer } from '../../kernel/timeline/pacer.js';
import type { CellsOf } from '../../kernel/world/buffer-schema.js';
import type { BufferName, Entity, Part, Parts } from '../../kernel/world/world.js';
import type { HostStats, Opened } from '../worker/base-host.js';
import type { Bindings } from './bindings.js';
import type { BufferView, createViews } from './buffer-view.js';
import type { Connection } from './connection.js';
import { Controls } from './controls.js';
import type { EntityView } from './entity-view.js';
import { FrameClock } from './frame-clock.js';
import { type EventHandler, EventListeners, safely } from './listeners.js';
import { Mirror } from './mirror.js';
import { Playback, type TimedChange } from './playback.js';

export type { TimedChange };

export interface RunStats extends HostStats {
  readonly tick: number;
  readonly frames: number;
  /** A moving average of the worker's time per tick. */
  readonly tickMs: number;
  /** By how many ticks the poses on screen trail the clock. Online, see the match's status. */
  readonly delayTicks: number;
  /** Ticks that were skipped after stalls, instead of being caught up. */
  readonly droppedTicks: number;
}

export interface RunSetup {
  readonly columns: readonly ColumnName[];
  readonly buffers: readonly string[];
  /** Loaded only if `buffers` names any. */
  readonly createViews?: typeof createViews;
  readonly controls: readonly Bindings[] | false;
  readonly paused: boolean;
  readonly delayTicks?: number;
  /** A match keeps its own time, and takes changes at once. */
  readonly online?: { readonly pacer: Pacer; feed(changes: readonly TimedChange[]): void };
}

/** What every run has, local or online: frames, input and events. */
export class BaseRun<P extends Parts, Observed> extends ActionSender<P> {
  readonly game: GameDescription;
  readonly input: Controls<Part<P, 'input'>>;
  /** @internal */
  readonly mirror: Mirror;
  /** How often `frame` has been called. */
  frames = 0;
  /** @internal */
  protected readonly playback: Playback;
  readonly #clock = new FrameClock();
  readonly #life = new AbortController();
  readonly #events = new EventListeners();
  readonly #errorHandlers = new Set<(error: Error) => void>();
  #frameMs = 0;

  /** @internal */
  constructor(
    protected readonly connection: Connection,
    opened: Opened,
    protected readonly setup: RunSetup,
  ) {
    super();
    this.game = opened.game as GameDescription;
    this.mirror = new Mirror(this.game, setup.columns, setup.createViews?.(this.game.buffers, setup.buffers));
    const pacer = setup.online?.pacer ?? new Pacer(this.game.tickRate, setup.delayTicks);
    pacer.reset(0, setup.paused);
    this.playback = new Playback(connection, pacer, this.mirror, (error) => this.#report(error));
    this.input = new Controls(this.game.input, setup.controls, (change) => this.feed([change]), this.signal);
    // Setup's events wait for the first frame, by when the page has its handlers.
    let early = opened.frames.flatMap(({ events }) => events);
    this.playback.opened(opened);
    this.mirror.listen({
      ticked: (_, events) => {
        for (const event of [...early, ...events]) this.#events.dispatch(event);
        early = [];
      },
    });
  }

  /** Aborts when the run is disposed of. */
  get signal(): AbortSignal {
    return this.#life.signal;
  }

  /** The newest final tick that has arrived. `tick` is up to two behind it. */
  get latest(): { readonly tick: number; readonly observed: Observed } {
    return this.playback.latest as this['latest'];
  }

  /** The run pauses when it gets here. */
  get stopAt(): number {
    return this.playback.stopAt;
  }

  set stopAt(tick: number) {
    this.playback.stopAt = tick;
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

  /** A buffer chosen in `start`. */
  buffer<Name extends BufferName<P>>(name: Name): BufferView<CellsOf<Part<P, 'buffers'>[Name]>> {
    const view = this.mirror.buffers[this.setup.buffers.indexOf(name)];
    if (!view)
      throw new UsageError(`the page does not get "${name}"; add it to start({ buffers: ['${name}'] })`);
    return view as never;
  }

  entities(kind?: string): EntityView[] {
    const all = this.mirror.views.filter((view) => view !== undefined);
    return kind === undefined ? all : all.filter((view) => view.kind === kind);
  }

  /** Pass the timestamp from `requestAnimationFrame`, then draw. */
  frame(nowMs: number): void {
    this.#clock.check(nowMs);
    if (this.signal.aborted) return;
    this.frames++;
    this.#frameMs = nowMs;
    this.input.poll(nowMs);
    this.playback.frame(nowMs);
  }

  /**
   * Whether to skip drawing in this frame. While a held key repeats faster than frames are drawn, Chrome runs nothing
   * but input and frames, so the worker's replies never arrive and the game stands still. A cheap frame lets them in.
   */
  get starved(): boolean {
    return this.playback.starved;
  }

  /** Settles once the worker has answered every call made so far. */
  idle(): Promise<void> {
    return this.playback.idle();
  }

  #report(error: Error): void {
    if (this.signal.aborted) return;
    if (this.#errorHandlers.size === 0) reportError(error);
    for (const handler of this.#errorHandlers) safely(handler, error);
  }

  /** Queues changes as devices do. Each belongs to the tick of its timestamp. */
  feed(changes: readonly TimedChange[]): void {
    (this.setup.online ?? this.playback).feed(changes);
  }

  protected override queue(action: Tree): void {
    this.feed([{ timeMs: this.#frameMs, action: readAction(this.game, action) }]);
  }

  /** Handles the game's events of a type, or `'*'`, as their tick comes on screen. Returns a function that unsubscribes. */
  on<Data = unknown>(type: string, handler: EventHandler<Data>, { confirmed = false } = {}): () => void {
    return this.#events.add({ type, handler, confirmedOnly: confirmed });
  }

  /** Calls `listener` now, and for each tick that comes on screen. */
  subscribe(listener: (observed: Observed) => void): () => void {
    listener(this.observed);
    return this.mirror.listen({ ticked: () => safely(listener, this.observed) });
  }

  /** With no handler, a failure is reported as an uncaught error. */
  onError(handler: (error: Error) => void): () => void {
    this.#errorHandlers.add(handler);
    return () => this.#errorHandlers.delete(handler);
  }

  tape(): Promise<Tape> {
    return this.playback.call(() => this.connection.call('tape'));
  }

  /** Like `tape`, with the ticks ahead after a seek, and without hashes. */
  script(): Promise<Tape> {
    return this.playback.call(() => this.connection.call('script'));
  }

  dump(): Promise<Dump> {
    return this.playback.call(() => this.connection.call('dump'));
  }

  async stats(): Promise<RunStats> {
    const host = await this.playback.call(() => this.connection.call('stats'));
    return {
      ...host,
      tick: this.latest.tick,
      frames: this.frames,
      tickMs: this.playback.tickMs,
      delayTicks: this.playback.pacer.delayTicks,
      droppedTicks: Math.round(this.playback.pacer.droppedTicks),
    };
  }

  /** Ends the worker, the device listeners and every scene binding. Calls under way are rejected. */
  dispose(): void {
    this.#life.abort();
    this.connection.close(new UsageError('this run was disposed of; start another'));
  }
}
