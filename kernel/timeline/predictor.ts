// Runs a timeline past its confirmed ticks on guessed inputs, and again when a guess was wrong. Local and online play
// differ only in who confirms a tick: the page's clock, or the server.
import { GameError } from '../data/errors.js';
import type { Timeline } from './timeline.js';

/** Reads the engine between a predictor's steps, to make the page's frames. */
export interface Feed {
  /** A tick has run. */
  ticked(): void;
  /** The engine has gone back. The ticks that follow replace those that the page has. */
  rewound(): void;
}

export class Predictor {
  /** The last error that the game threw on guessed inputs. */
  failure: GameError | undefined;
  #confirmed: number;
  /** The last tick that the feed has seen. */
  #fed: number;
  /** A guess made this tick throw, so it waits to be confirmed. */
  #blockedAt = -1;

  constructor(
    readonly timeline: Timeline,
    readonly feed?: Feed,
  ) {
    this.#confirmed = this.#fed = timeline.tick;
  }

  /** Ticks before this one have their last inputs in the log. */
  get confirmed(): number {
    return this.#confirmed;
  }

  confirm(tick: number): void {
    this.#confirmed = tick;
    this.timeline.confirm(tick);
  }

  /** Runs up to `target`, from the first tick whose inputs have changed. */
  advance(target: number): void {
    this.rewind(target);
    while (this.timeline.tick < target && this.step());
  }

  /** Goes back to the first tick whose inputs have changed, or to `target` if that is earlier. */
  rewind(target = Infinity): void {
    const { timeline } = this;
    let tick = Math.min(timeline.validTick, target);
    if (tick >= this.#fed) return;
    // The page takes velocities from the last tick's two poses, so that tick is sent again.
    if (tick === target && timeline.keyframes.latestAt(tick - 1)?.tick === tick - 1) tick--;
    timeline.advanceTo(tick);
    this.#fed = tick;
    this.#blockedAt = -1;
    this.feed?.rewound();
  }

  /** Runs the changed ticks again up to the present, without showing them to the feed. Returns whether it did. */
  resimulate(): boolean {
    const { timeline } = this;
    const { tick } = timeline;
    return timeline.validTick < tick && this.#guard(() => timeline.advanceTo(tick));
  }

  /** Runs one tick. Returns false if it has to wait for that tick to be confirmed. */
  step(): boolean {
    const { timeline } = this;
    const { tick } = timeline;
    if (tick === this.#blockedAt && tick >= this.#confirmed) return false;
    return this.#guard(() => {
      timeline.advanceTo(tick + 1);
      this.feed?.ticked();
      this.#fed = tick + 1;
    });
  }

  /** Inputs that were only guessed must not end a run. */
  #guard(work: () => void): boolean {
    const { timeline } = this;
    try {
      work();
      return true;
    } catch (error) {
      // If the tick itself is whole, it was `observe` that threw after it.
      const tick = timeline.engine.failure ? timeline.tick : timeline.tick - 1;
      if (!(error instanceof GameError) || tick < this.#confirmed) throw error;
      this.failure = error;
      this.#blockedAt = tick;
      timeline.advanceTo(tick);
      return false;
    }
  }
}
