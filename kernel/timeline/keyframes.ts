import type { Engine, EngineImage } from '../game/engine.js';

/** Which snapshots a timeline keeps, and so how it can go back. */
export type History =
  /** Live play and replay: it cannot go back. */
  | { readonly keep: 'nothing' }
  /** Seeking: keyframes over the whole run, thinned to fit. Events are final at once. */
  | { readonly keep: 'keyframes'; readonly budgetBytes?: number }
  /** Prediction: back to the confirmed tick, with a snapshot at least every `everyTicks`. */
  | { readonly keep: 'unconfirmed'; readonly everyTicks?: number };

const DEFAULT_BUDGET_BYTES = 192 * 1024 * 1024;

/** The timeline's cache of states, oldest first. */
export class Keyframes {
  #images: EngineImage[] = [];
  #everyTicks = 0;
  #budgetBytes = 0;

  constructor(
    readonly engine: Engine,
    readonly history: History,
  ) {
    if (history.keep === 'unconfirmed') this.#everyTicks = history.everyTicks ?? 16;
    if (history.keep === 'keyframes') this.setBudget(history.budgetBytes);
  }

  /** The start is kept whatever the budget. */
  setBudget(bytes = DEFAULT_BUDGET_BYTES): void {
    if (bytes === this.#budgetBytes && this.#everyTicks > 0) return;
    this.#budgetBytes = bytes;
    this.#everyTicks = bytes > 0 ? 32 : Infinity;
  }

  latestAt(tick: number): EngineImage | undefined {
    return this.#images.findLast((image) => image.tick <= tick);
  }

  /** Called before each step. */
  offer(confirmed: number): void {
    const { history, engine } = this;
    if (history.keep === 'nothing') return;
    const last = this.#images.at(-1);
    if (last && last.tick >= engine.tick) return;
    // A snapshot at the confirmed tick is never invalidated, so a rollback that passes it saves there and nowhere else.
    const due =
      history.keep === 'keyframes'
        ? engine.tick % this.#everyTicks === 0
        : engine.tick === confirmed ||
          (engine.tick > confirmed && engine.tick - (last?.tick ?? 0) >= this.#everyTicks);
    if (last && !due) return;
    this.#images.push(engine.save());
    if (history.keep === 'unconfirmed') return;
    const bytes = () => this.#images.reduce((sum, image) => sum + image.bytes.length, 0);
    while (this.#images.length > 1 && bytes() > this.#budgetBytes) {
      this.#everyTicks *= 2;
      this.#retain((image, index) => index === 0 || image.tick % this.#everyTicks === 0);
    }
  }

  dropAfter(tick: number): void {
    if ((this.#images.at(-1)?.tick ?? 0) > tick) this.#retain((image) => image.tick <= tick);
  }

  /** Keeps what is needed to reach `tick` and later. */
  dropBefore(tick: number): void {
    const oldest = this.latestAt(tick);
    if (oldest && oldest !== this.#images[0]) this.#retain((image) => image.tick >= oldest.tick);
  }

  /** Keeps only the start, which every branch shares. */
  dropBranch(): void {
    this.#retain((image) => image.tick === 0);
  }

  #retain(keep: (image: EngineImage, index: number) => boolean): void {
    this.#images = this.#images.filter((image, index) => {
      if (!keep(image, index)) this.engine.release(image);
      return keep(image, index);
    });
  }
}
