// The page's side of the conversation with a host: it asks for the ticks that the clock calls for, has guesses
// corrected when an input changes, and puts the replies in the mirror.
import type { InputChange, StampedChange } from '../../kernel/input/input-queue.js';
import { type Pacer, toMicroseconds } from '../../kernel/timeline/pacer.js';
import type { TimelineStart } from '../../kernel/timeline/start.js';
import type { Opened, Update } from '../worker/base-host.js';
import type { NumberedPoses } from '../worker/outbox.js';
import type { Connection } from './connection.js';
import { toRunError } from './failure.js';
import type { Mirror } from './mirror.js';

/** A change, at the timestamp of the event that caused it. */
export type TimedChange = InputChange & { readonly timeMs: number };

/** With this many corrections unanswered, later changes wait for a reply. */
const MAX_GUESSES = 3;
const MAX_PENDING = 256;
/** A held key usually repeats no faster than this. */
const KEY_REPEAT_MS = 30;

export class Playback {
  latest: { readonly tick: number; readonly observed: unknown } = { tick: 0, observed: undefined };
  stopAt = Infinity;
  scriptedUntil = 0;
  startedWith: TimelineStart = {};
  tickMs = 0;
  /** See `BaseRun.starved`. */
  starved = false;
  /** When the last frame began, by the real clock. */
  #frameMs = 0;
  /** Changes wait here with their timestamps until a frame makes them final, so they land on their own ticks. */
  #pending: TimedChange[] = [];
  /** Whether some of them have not been sent with a guess yet. */
  #unguessed = false;
  /** The tick that the last frame wanted. */
  #target = 0;
  /** The tick up to which the host has been told to guess. */
  #horizon = 0;
  /** How many pose frames of the worker's stream have arrived. */
  #poseCount = 0;
  readonly #guesses = new Set<Promise<void>>();
  #calls = 0;
  #lastCall: Promise<unknown> = Promise.resolve();
  /** Whether the call under way is a frame's, which a guess may follow at once. */
  #advancing = false;
  /** How many callers wait in `idle`. */
  #idlers = 0;

  constructor(
    private readonly connection: Connection,
    readonly pacer: Pacer,
    readonly mirror: Mirror,
    readonly onError: (error: Error) => void,
  ) {
    connection.onPoses = (poses) => this.#acceptPoses(poses);
    connection.onUpdate = (update) => this.receive(update).catch(this.#fail);
  }

  frame(nowMs: number): void {
    const { pacer, mirror } = this;
    const lastMs = this.#frameMs;
    this.#frameMs = performance.now();
    const isSlow = this.#frameMs - lastMs > KEY_REPEAT_MS;
    this.starved = !this.starved && isSlow && this.#calls > 0 && this.connection.keyRepeatMs >= lastMs;
    this.#target = pacer.frame(toMicroseconds(nowMs), this.latest.tick);
    this.#request();
    if (pacer.paused) mirror.show(Infinity, this.latest.tick);
    else mirror.show(pacer.shown, Math.min(pacer.present, this.stopAt));
  }

  /** Asks for the ticks that are due, unless the host is busy. */
  #request(): void {
    const { tick } = this.latest;
    const target = this.pacer.paused ? tick : Math.min(this.#target, this.stopAt);
    const horizon = Math.max(tick, Math.min(this.pacer.horizon, this.stopAt));
    const wanted =
      target > tick || horizon !== Math.max(tick, this.#horizon) || this.#pending.length > MAX_PENDING;
    if (this.#calls > 0 || !wanted) return;
    this.#advancing = true;
    const work = () =>
      this.advance(target, horizon).finally(() => {
        this.#advancing = false;
      });
    this.call(work).catch(this.#fail);
  }

  /** Stops or starts the clock at the newest final tick. In a pause, the guessed poses are taken back. */
  setPaused(paused: boolean): void {
    this.pacer.reset(this.latest.tick, paused);
    this.#target = 0;
    this.#request();
  }

  feed(changes: readonly TimedChange[]): void {
    this.#pending.push(...changes);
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
      .catch(this.#fail)
      .then(() => {
        this.#guesses.delete(reply);
        this.#guess();
      });
    this.#guesses.add(reply);
  }

  async idle(): Promise<void> {
    this.#idlers++;
    do await Promise.all([this.#lastCall, ...this.#guesses]);
    while (this.#calls > 0 || this.#guesses.size > 0);
    this.#idlers--;
  }

  /** Calls reach the host one at a time, in order. */
  call<T>(work: () => Promise<T>): Promise<T> {
    const result = (this.#calls++ === 0 ? work() : this.#lastCall.then(work)).then(
      (value) => {
        this.#calls--;
        this.#catchUp();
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

  /**
   * Sends what had to wait for a reply. If that waited for the next frame, a heavy game would then run two ticks at
   * once, miss the frame after it, and so stay late for ever.
   */
  #catchUp(): void {
    // A match's ticks come by themselves, and a worker that cannot keep up must still become idle.
    if (this.#target !== Infinity && (this.#idlers === 0 || this.pacer.paused)) this.#request();
    this.#guess();
  }

  /** Wraps a seek, rewind or restart. Earlier changes go to the host first, which keeps held inputs and drops taps. */
  jump(work: () => Promise<void>): () => Promise<void> {
    const before = new Set(this.#pending);
    return async () => {
      const changes = this.#pending.filter((change) => before.has(change));
      this.#pending = this.#pending.filter((change) => !before.has(change));
      if (changes.length > 0) await this.connection.call('queue', changes);
      await work();
    };
  }

  #stamped(): StampedChange[] {
    return this.#pending.map(({ timeMs, ...change }) => ({
      ...change,
      tick: this.pacer.tickAt(toMicroseconds(timeMs)),
    }));
  }

  async advance(target: number, horizon = target): Promise<void> {
    const changes = this.#stamped();
    const spares = this.mirror.spares.splice(0);
    const askedMs = performance.now();
    this.#pending = [];
    this.#unguessed = false;
    this.#horizon = horizon;
    const update = await this.connection.call('advance', target, changes, spares, horizon);
    if (update.present !== undefined) this.pacer.sync?.(askedMs, update.present);
    await this.receive(update);
  }

  /** Urgent poses arrive twice: by the channel and with their update. Duplicates and batches after a gap are ignored. */
  #acceptPoses({ poses, end }: NumberedPoses): void {
    const fresh = end === undefined ? poses.length : end - this.#poseCount;
    if (fresh <= 0 || fresh > poses.length) return;
    this.#poseCount = end ?? this.#poseCount;
    this.mirror.receive({ poses: poses.slice(-fresh) });
  }

  #accept(update: Update): void {
    const { frames, scriptedUntil, stepMs, failure } = update;
    const last = frames.at(-1);
    this.mirror.receive({ frames });
    this.#acceptPoses(update);
    this.scriptedUntil = scriptedUntil;
    if (stepMs !== undefined && !last?.cut) {
      this.tickMs += (stepMs - this.tickMs) / 16;
      this.pacer.noteStep(stepMs);
    }
    if (last) this.latest = { tick: last.tick, observed: last.observed };
    const stopped = failure !== undefined || this.latest.tick >= this.stopAt;
    if (this.latest.tick >= this.stopAt) this.stopAt = Infinity;
    if (last?.cut || failure) this.#horizon = 0;
    if (!stopped && !last?.cut && !this.pacer.paused) return;
    this.pacer.reset(this.latest.tick, stopped || this.pacer.paused);
    this.#target = 0;
    this.mirror.show(Infinity, this.latest.tick);
  }

  async receive(update: Update): Promise<void> {
    this.#accept(update);
    if (update.failure) throw await toRunError(update.failure);
  }

  opened(opened: Opened): void {
    this.startedWith = opened.start ?? this.startedWith;
    this.stopAt = opened.scriptedUntil || Infinity;
    this.#accept(opened);
  }

  readonly #fail = (error: Error) => {
    this.pacer.reset(this.latest.tick, true);
    this.#horizon = 0;
    this.onError(error);
  };
}
