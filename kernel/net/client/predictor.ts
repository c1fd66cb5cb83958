// A client's timeline: confirmed ticks from the server, and past them its own inputs and a guess that the others hold theirs.

import { GameError } from '../../data/errors.js';
import type { Action } from '../../input/actions.js';
import { type PackedInput, sameInput } from '../../input/input.js';
import type { Timeline } from '../../timeline/timeline.js';
import type { FrameFeed } from './feed.js';

export class Predictor {
  /** The tick of its checkpoint. It knows nothing of earlier ones. */
  readonly firstTick: number;
  /** How many ticks the server has confirmed. */
  confirmed: number;
  /** Each player's input in the last of them. */
  readonly confirmedInputs: (PackedInput | undefined)[];
  /** The first tick whose hash is not the server's. */
  divergedAt: number | undefined;
  /** The last error that the game threw in a predicted tick. */
  predictionFailure: GameError | undefined;
  /** This player's inputs for ticks that are not confirmed. */
  readonly #own = new Map<number, PackedInput>();
  /** The server's hash bytes, from tick `#checked` on. */
  readonly #hashes: number[] = [];
  #checked: number;
  /** A guess made this tick throw, so it waits to be confirmed. */
  #blockedAt = -1;

  constructor(
    readonly timeline: Timeline,
    readonly player: number | null,
    readonly feed?: FrameFeed,
  ) {
    this.confirmed = this.#checked = this.firstTick = timeline.tick;
    this.confirmedInputs = timeline.engine.roster.inputs.slice();
    for (const [seat, input] of this.confirmedInputs.entries())
      if (input) timeline.set(timeline.tick, seat, input);
  }

  setOwn(tick: number, input: PackedInput): void {
    this.#own.set(tick, input);
    this.timeline.set(tick, this.player as number, input);
  }

  /** Takes the next confirmed tick, once `confirmedInputs` holds its inputs. */
  confirm(actions: readonly Action[], hashByte: number): void {
    const { timeline, player, confirmedInputs } = this;
    const { log } = timeline;
    const tick = this.confirmed++;
    const overruled =
      player !== null && !sameInput(log.input(tick, player), confirmedInputs[player] ?? log.neutral);
    for (let seat = 0; seat < Math.max(confirmedInputs.length, (player ?? 0) + 1); seat++)
      timeline.set(tick, seat, confirmedInputs[seat] ?? log.neutral);
    this.#own.delete(tick);
    // An input holds until the next change, so the server's has just overwritten the later ones too.
    if (overruled) for (const [later, input] of this.#own) timeline.set(later, player, input);
    if (actions.length > 0) timeline.setActions(tick, actions);
    this.#hashes.push(hashByte);
  }

  /** Rolls back if it must, then runs up to `target`. It stops on finding a hash that is not the server's. */
  advance(target: number): void {
    const { timeline, feed } = this;
    const { restores } = timeline.counts;
    timeline.confirm(this.confirmed);
    this.#run(timeline.tick);
    if (timeline.counts.restores > restores) feed?.corrected();
    while (
      this.#agrees() &&
      timeline.tick < target &&
      !(timeline.tick === this.#blockedAt && timeline.tick >= this.confirmed)
    )
      if (this.#run(timeline.tick + 1)) feed?.ticked(timeline);
  }

  #run(target: number): boolean {
    const { timeline } = this;
    try {
      timeline.advanceTo(target);
      return true;
    } catch (error) {
      // Inputs that were only guessed must not end a match.
      if (!(error instanceof GameError) || timeline.tick < this.confirmed) throw error;
      this.predictionFailure = error;
      this.#blockedAt = timeline.tick;
      timeline.advanceTo(timeline.tick);
      return false;
    }
  }

  /** Only final ticks are compared, so a rollback that is still to come is never taken for a desync. */
  #agrees(): boolean {
    const { timeline } = this;
    if (this.divergedAt !== undefined) return true;
    for (; this.#checked < timeline.finalTick; this.#checked++) {
      if (((timeline.hashes.get(this.#checked * 2) as number) & 255) === this.#hashes.shift()) continue;
      this.divergedAt = this.#checked;
      return false;
    }
    return true;
  }

  /** Reads the last final state, and comes back. */
  atFinalTick<T>(read: (timeline: Timeline) => T): T {
    const { timeline } = this;
    const { tick } = timeline;
    timeline.advanceTo(timeline.finalTick);
    const seen = read(timeline);
    this.#run(tick);
    return seen;
  }

  /** The inputs that an earlier timeline was still predicting with. */
  inherit(earlier: Predictor): void {
    for (const [tick, input] of earlier.#own) if (tick >= this.confirmed) this.setOwn(tick, input);
  }

  dispose(): void {
    const { timeline } = this;
    timeline.events.rollBack(0);
    timeline.events.settle(Infinity);
    this.feed?.close(timeline);
    timeline.engine.dispose();
  }
}
