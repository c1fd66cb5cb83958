// State is a function of the log, and snapshots are a cache of it. This is the only caller of step and restore.

import { UsageError } from '../data/errors.js';
import { hashToHex } from '../data/hasher.js';
import { MAX_TICKS } from '../data/limits.js';
import { Table, type TableSnapshot } from '../data/table.js';
import type { Engine } from '../game/engine.js';
import type { Encoder, EngineSnapshot } from '../game/snapshots.js';
import type { Action } from '../input/actions.js';
import type { PackedInput } from '../input/input.js';
import { Log, type LogSnapshot } from '../input/log.js';
import type { Culler } from './culler.js';
import { EventLedger } from './events.js';
import { type History, Keyframes } from './keyframes.js';

/** A point on a timeline, with the branch that led to it. */
export interface Mark {
  readonly snapshot: EngineSnapshot;
  readonly log: LogSnapshot;
  readonly hashes: TableSnapshot<number>;
}

export class Timeline {
  readonly log: Log;
  readonly events = new EventLedger();
  /** Two words for each tick: the hash of the state that it left. */
  readonly hashes = new Table<number>();
  /** How often the past has been restored, and how many ticks have been stepped in all. */
  readonly counts = { restores: 0, steps: 0 };
  readonly keyframes: Keyframes;
  /** With one, ticks that are not confirmed leave far bodies out. They are neither hashed nor saved, and all run again. */
  culler: Culler | undefined;
  /** The first tick whose entry changed after it ran. */
  #stale = Infinity;
  #confirmed = 0;
  #firstTick = 0;
  /** Events of ticks before this one have been confirmed, so running those ticks again stays silent. */
  #announced = 0;

  constructor(
    readonly engine: Engine,
    readonly history: History = { keep: 'nothing' },
  ) {
    this.log = new Log(engine.game.codec.neutral);
    this.keyframes = new Keyframes(engine, history);
    this.events.record(0, engine.takeEvents(), true);
  }

  /** How many ticks have run. */
  get tick(): number {
    return this.engine.tick;
  }

  /** Where its record begins: 0, unless it went on from an export without a past. */
  get firstTick(): number {
    return this.#firstTick;
  }

  /** Ticks before this one have run with the inputs that the log now holds. */
  get validTick(): number {
    return Math.min(this.tick, this.#stale);
  }

  /** Ticks before this one have their last inputs and have run with them: their hashes can be compared. */
  get finalTick(): number {
    return Math.min(this.validTick, this.history.keep === 'unconfirmed' ? this.#confirmed : Infinity);
  }

  /** The hash of the state that `tick` left. */
  hashOf(tick: number): string {
    return hashToHex(this.hashes.get(tick * 2) ?? 0, this.hashes.get(tick * 2 + 1) ?? 0);
  }

  /** Two words for each of these ticks that has run. */
  hashesBetween(from: number, to: number): Int32Array {
    const ticks = Math.max(0, Math.min(to, this.tick) - from);
    return new Int32Array(ticks * 2).map((_, word) => this.hashes.get(from * 2 + word) ?? 0);
  }

  /** Holds from `tick` to the player's next change. Write each player's ticks in order. */
  set(tick: number, player: number, input: PackedInput): void {
    this.#requireOpen(tick);
    if (this.log.set(tick, player, input)) this.#invalidate(tick);
  }

  add(tick: number, action: Action): void {
    this.#requireOpen(tick);
    this.log.add(tick, action);
    this.#invalidate(tick);
  }

  setActions(tick: number, actions: readonly Action[]): void {
    this.#requireOpen(tick);
    this.log.setActions(tick, actions);
    this.#invalidate(tick);
  }

  /** Forgets the log from the present or a later tick on, to play on from there. */
  dropFuture(tick = this.tick): void {
    this.log.truncate(tick);
    this.keyframes.dropAfter(tick);
  }

  /** For a run that never goes back, and whose tape so far is kept elsewhere. */
  forgetPast(): void {
    const lastTick = Math.max(0, this.tick - 1);
    this.log.forgetBefore(lastTick);
    this.hashes.dropPagesBefore(lastTick * 2);
  }

  #requireOpen(tick: number): void {
    const first = this.history.keep === 'nothing' ? this.tick : this.#confirmed;
    if (tick < first || tick >= MAX_TICKS)
      throw new UsageError(`tick ${tick} cannot be changed; ticks from ${first} to ${MAX_TICKS - 1} can`);
  }

  #invalidate(tick: number): void {
    this.keyframes.dropAfter(tick);
    if (tick < this.tick) this.#stale = Math.min(this.#stale, tick);
  }

  /**
   * Promises that no tick before this one will change. Call it before `advanceTo`, which can then save less.
   * A run that can seek may take the promise back.
   */
  confirm(tick: number): void {
    if (this.culler && tick > this.#confirmed) this.#invalidate(this.#confirmed);
    if (this.history.keep === 'keyframes') this.keyframes.guessFrom = tick;
    else this.#confirmed = Math.max(this.#confirmed, tick);
    this.#finalise();
  }

  #finalise(): void {
    // One more is kept, because a pause runs the last final tick again to show it.
    this.keyframes.dropRecentBefore(Math.min(this.#stale, this.keyframes.guessFrom) - 1);
    if (this.history.keep !== 'unconfirmed') return;
    this.#announced = Math.max(this.#announced, this.finalTick);
    this.events.settle(this.finalTick);
    this.keyframes.dropBefore(this.finalTick);
  }

  /** Makes the state that of `target`, going back first if it must. */
  advanceTo(target: number): void {
    const { engine } = this;
    if (target > MAX_TICKS) throw new UsageError(`a run holds at most ${MAX_TICKS} ticks; restart it`);
    const mustGoBack =
      target < this.tick || this.#stale < this.tick || (engine.failure && this.history.keep !== 'nothing');
    const keyframe = this.keyframes.latestAt(Math.min(target, this.#stale));
    if (mustGoBack && !keyframe)
      throw new UsageError(`cannot go back to tick ${target}: this run keeps no history that far`);
    // The very next tick is stepped even if it has a keyframe, so that its events happen.
    if (keyframe && (mustGoBack || keyframe.tick > this.tick + 1)) {
      this.#restore(keyframe);
      this.events.rollBack(keyframe.tick);
    }
    while (this.tick < target) this.#step();
    this.#finalise();
  }

  #restore(snapshot: EngineSnapshot): void {
    this.engine.restore(snapshot);
    this.#stale = Infinity;
    this.counts.restores++;
  }

  #step(): void {
    const { engine, tick, culler } = this;
    engine.requireWhole();
    if (!culler || tick <= this.#confirmed) this.keyframes.offer(this.#confirmed);
    this.log.extendTo(tick + 1);
    if (culler) culler.step(this.log.at(tick), this.#confirmed);
    else engine.step(this.log.at(tick));
    this.counts.steps++;
    if (!culler || tick < this.#confirmed) {
      this.hashes.set(tick * 2, engine.hash[0]);
      this.hashes.set(tick * 2 + 1, engine.hash[1]);
    }
    const events = engine.takeEvents();
    if (tick >= this.#announced) this.events.record(tick, events, this.history.keep !== 'unconfirmed');
  }

  mark(): Mark {
    this.advanceTo(this.tick);
    return { snapshot: this.engine.save(), log: this.log.save(), hashes: this.hashes.save() };
  }

  /** Returns to a mark's state and to its log, whatever branch has run since. */
  rewind({ snapshot, log, hashes }: Mark): void {
    this.#restore(snapshot);
    this.log.restore(log);
    this.hashes.restore(hashes);
    this.#resumed();
  }

  /** The engine and the log have been replaced together. */
  #resumed(): void {
    this.keyframes.dropBranch(this.#firstTick);
    this.events.rollBack(0);
    this.events.settle(Infinity);
    this.#confirmed = this.#announced = this.history.keep === 'unconfirmed' ? this.tick : 0;
  }

  export(encode: Encoder): Uint8Array {
    this.advanceTo(this.tick);
    return this.engine.export(encode);
  }

  /** Goes on from another timeline's export, with or without the past that led to it. */
  import(data: Uint8Array, past?: { readonly log: Log; readonly hashes: Int32Array | undefined }): void {
    // A run that can seek needs a keyframe of its start.
    if (past && this.history.keep === 'keyframes') this.keyframes.offer(0);
    this.events.take();
    this.engine.import(data);
    if (past) {
      this.log.restore(past.log.save());
      past.hashes?.forEach((word, index) => this.hashes.set(index, word));
    } else {
      this.#firstTick = this.tick;
      this.log.skipTo(this.tick);
    }
    this.#resumed();
  }
}
