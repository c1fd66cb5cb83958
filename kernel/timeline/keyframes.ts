import type { Engine } from '../game/engine.js';
import type { EngineSnapshot } from '../game/snapshots.js';

/** Which snapshots a timeline keeps, and so how it can go back. */
export type History =
  /** Live play and replay: it cannot go back. */
  | { readonly keep: 'nothing' }
  /** Seeking: keyframes over the whole run, thinned to fit. Events are final at once. */
  | { readonly keep: 'keyframes'; readonly budgetBytes?: number }
  /** Prediction: back to the confirmed tick, with a snapshot at least every `everyTicks`. */
  | { readonly keep: 'unconfirmed'; readonly everyTicks?: number };

type Keep = (snapshot: EngineSnapshot) => boolean;

const DEFAULT_BUDGET_BYTES = 192 * 1024 * 1024;

/** The timeline's cache of states, oldest first. */
export class Keyframes {
  #snapshots: EngineSnapshot[] = [];
  readonly #sizes = new WeakMap<EngineSnapshot, { previousTick: number | undefined; bytes: number }>();
  #everyTicks = 0;
  /** In local play, ticks from this one on are guesses. Each has a snapshot in `#recent`, outside the budget. */
  guessFrom = Infinity;
  #recent: EngineSnapshot[] = [];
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

  latestAt(tick: number): EngineSnapshot | undefined {
    const isEarlier = (snapshot: EngineSnapshot) => snapshot.tick <= tick;
    const kept = this.#snapshots.findLast(isEarlier);
    const recent = this.#recent.findLast(isEarlier);
    return recent && recent.tick > (kept?.tick ?? -1) ? recent : kept;
  }

  /** Called before each step. */
  offer(confirmed: number): void {
    const { history, engine } = this;
    if (history.keep === 'nothing') return;
    if (engine.tick >= this.guessFrom && engine.tick > (this.#recent.at(-1)?.tick ?? -1))
      this.#recent.push(engine.save());
    const last = this.#snapshots.at(-1);
    if (last && last.tick >= engine.tick) return;
    // A snapshot at the confirmed tick is never invalidated, so a rollback that passes it saves there and nowhere else.
    const due =
      history.keep === 'keyframes'
        ? engine.tick % this.#everyTicks === 0
        : engine.tick === confirmed ||
          (engine.tick > confirmed && engine.tick - (last?.tick ?? 0) >= this.#everyTicks);
    if (last && !due) return;
    this.#snapshots.push(engine.save());
    if (history.keep === 'unconfirmed') return;
    const first = this.#snapshots[0]?.tick;
    while (this.#snapshots.length > 1 && this.#bytes() > this.#budgetBytes) {
      this.#everyTicks *= 2;
      this.#retain(({ tick }) => tick === first || tick % this.#everyTicks === 0);
    }
  }

  #bytes(): number {
    let bytes = 0;
    for (const [index, snapshot] of this.#snapshots.entries()) {
      const previous = this.#snapshots[index - 1];
      let known = this.#sizes.get(snapshot);
      if (!known || known.previousTick !== previous?.tick) {
        known = { previousTick: previous?.tick, bytes: this.engine.sizeOf(snapshot, previous) };
        this.#sizes.set(snapshot, known);
      }
      bytes += known.bytes;
    }
    return bytes;
  }

  dropAfter(tick: number): void {
    this.#recent = this.#filter(this.#recent, (snapshot) => snapshot.tick <= tick);
    if ((this.#snapshots.at(-1)?.tick ?? 0) > tick) this.#retain((snapshot) => snapshot.tick <= tick);
  }

  /** Keeps what is needed to reach `tick` and later. */
  dropBefore(tick: number): void {
    const oldest = this.latestAt(tick);
    if (oldest && oldest !== this.#snapshots[0]) this.#retain((snapshot) => snapshot.tick >= oldest.tick);
  }

  dropRecentBefore(tick: number): void {
    this.#recent = this.#filter(this.#recent, (snapshot) => snapshot.tick >= tick);
  }

  /** Keeps only the start, which every branch shares. */
  dropBranch(firstTick: number): void {
    this.dropRecentBefore(Infinity);
    this.#retain((snapshot) => snapshot.tick === firstTick);
  }

  #retain(keep: Keep): void {
    this.#snapshots = this.#filter(this.#snapshots, keep);
  }

  #filter(snapshots: EngineSnapshot[], keep: Keep): EngineSnapshot[] {
    for (const snapshot of snapshots) if (!keep(snapshot)) this.engine.release(snapshot);
    return snapshots.filter(keep);
  }
}
