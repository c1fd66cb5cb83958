// A client's copy of the match: confirmed ticks from the server, and past them its own inputs and a guess that the
// others hold theirs.
import type { Action } from '../../input/actions.js';
import { type PackedInput, sameInput } from '../../input/input.js';
import type { InputQueue } from '../../input/input-queue.js';
import type { Inputs } from '../../input/input-runs.js';
import { Culler } from '../../timeline/culler.js';
import type { GameEvent } from '../../timeline/events.js';
import { Predictor } from '../../timeline/predictor.js';
import type { Timeline } from '../../timeline/timeline.js';
import type { FrameFeed } from './feed.js';

export class Replica {
  readonly predictor: Predictor;
  /** How many ticks the server has confirmed. */
  confirmed: number;
  /** Each player's input in the last of them. */
  confirmedInputs: Inputs;
  /** Once a hash is not the server's, no more are compared. */
  #diverged = false;
  /** This player's inputs for ticks that are not confirmed. */
  readonly #own = new Map<number, PackedInput>();
  /** Confirmed ticks that are not in the log yet. */
  readonly #arrived: { readonly inputs: Inputs; readonly actions: readonly Action[] }[] = [];
  /** The server's hash bytes, from tick `#checked` on. */
  readonly #hashes: number[] = [];
  #checked: number;

  constructor(
    readonly timeline: Timeline,
    readonly player: number | null,
    readonly feed?: FrameFeed,
  ) {
    if (player !== null && timeline.engine.game.rules.predict)
      timeline.culler = new Culler(timeline.engine, player);
    this.predictor = new Predictor(timeline, feed);
    this.confirmed = this.#checked = timeline.tick;
    this.confirmedInputs = timeline.engine.roster.inputs;
    for (const [seat, input] of this.confirmedInputs.entries())
      if (input) timeline.set(timeline.tick, seat, input);
  }

  setOwn(tick: number, input: PackedInput): void {
    this.#own.set(tick, input);
    this.timeline.set(tick, this.player as number, input);
  }

  /** With no input delay, the tick under way runs before its input is complete. It gets what `queue` holds so far. */
  guessOwn(queue: InputQueue, inputTick: number, target: number): void {
    if (this.player === null || target <= inputTick) return;
    const copy = queue.clone();
    for (let tick = Math.max(inputTick, this.confirmed); tick < target; tick++)
      this.setOwn(tick, copy.take(tick).inputs[0]?.[1] ?? queue.codec.neutral);
  }

  /** Takes the next confirmed tick. */
  confirm(inputs: Inputs, actions: readonly Action[], hashByte: number): void {
    this.confirmed++;
    this.confirmedInputs = inputs;
    this.#arrived.push({ inputs, actions });
    this.#hashes.push(hashByte);
  }

  #writeArrived(): void {
    const { timeline, player } = this;
    const { log } = timeline;
    let tick = this.predictor.confirmed;
    for (const { inputs, actions } of this.#arrived.splice(0)) {
      const overruled = player !== null && !sameInput(log.input(tick, player), inputs[player] ?? log.neutral);
      for (let seat = 0; seat < Math.max(inputs.length, (player ?? 0) + 1); seat++)
        timeline.set(tick, seat, inputs[seat] ?? log.neutral);
      this.#own.delete(tick);
      // An input holds until the next change, so the server's has just overwritten the later ones too.
      if (overruled) for (const [later, input] of this.#own) timeline.set(later, player, input);
      if (actions.length > 0) timeline.setActions(tick, actions);
      tick++;
    }
    this.predictor.confirm(tick);
  }

  /** Runs up to `target`. On first finding a hash that is not the server's, it stops and returns that hash's tick. */
  advance(target: number): number | undefined {
    const { timeline, predictor } = this;
    const { tick } = timeline;
    // This player's own change is not eased in: it must show at once.
    predictor.advance(tick);
    // The server's corrections wait for the next tick, so that no tick holds two deep rollbacks.
    if (target <= tick && this.confirmed < tick) return undefined;
    this.#writeArrived();
    if (predictor.resimulate()) this.feed?.corrected();
    predictor.rewind();
    while (this.#diverged || this.#agrees())
      if (timeline.tick >= target || !predictor.step()) return undefined;
    this.#diverged = true;
    return this.#checked;
  }

  /** The match is over: stops at its last tick, and takes back whatever was predicted past that. */
  finish(): void {
    const { timeline, feed } = this;
    this.#writeArrived();
    timeline.advanceTo(this.confirmed);
    timeline.events.settle(Infinity);
    feed?.close();
    feed?.open(timeline);
  }

  /** Only final ticks are compared, so a rollback that is still to come is never taken for a desync. */
  #agrees(): boolean {
    const { timeline } = this;
    for (; this.#checked < timeline.finalTick; this.#checked++)
      if (((timeline.hashes.get(this.#checked * 2) as number) & 255) !== this.#hashes.shift()) return false;
    return true;
  }

  /** Takes over the inputs that an earlier timeline was still predicting with. */
  inherit(earlier: Replica): void {
    for (const [tick, input] of earlier.#own) if (tick >= this.confirmed) this.setOwn(tick, input);
  }

  /** `missed` is what really happened after its last final tick. Any other event that it predicted is cancelled. */
  dispose(missed: readonly GameEvent[] = []): void {
    const { timeline } = this;
    timeline.events.rollBack(0);
    for (const event of missed)
      if (event.tick >= timeline.finalTick) timeline.events.record(event.tick, [event], false);
    timeline.events.settle(Infinity);
    this.feed?.close();
    timeline.engine.dispose();
  }
}
