import { ARRAYS, type Column } from '../../kernel/world/arrays.js';
import type { BufferField, BufferSchema } from '../../kernel/world/buffer-schema.js';
import { applyPatch, type BufferPatch } from '../../kernel/world/buffers/patch.js';
import type { safely } from './listeners.js';

/** Cells from `start` up to, and not including, `end`. */
export type CellRange = readonly [start: number, end: number];

/** A buffer as it is in the tick on screen. */
export class BufferView<Cells extends Column = Column> {
  /** The same array for the run's life, restarts included. Only read it. */
  readonly cells: Cells;
  readonly #listeners = new Set<(ranges: readonly CellRange[]) => void>();
  #changed: CellRange[] = [];

  /** @internal */
  constructor({ type, length }: BufferField) {
    this.cells = new ARRAYS[type](length) as Cells;
  }

  /**
   * Calls `listener` now with the whole buffer, and then with ranges that cover every cell that has changed, by a
   * tick, a seek, a rollback or a restart. Returns a function that unsubscribes.
   */
  subscribe(listener: (ranges: readonly CellRange[]) => void): () => void {
    this.#listeners.add(listener);
    listener([[0, this.cells.length]]);
    return () => this.#listeners.delete(listener);
  }

  /** @internal */
  apply(patch: BufferPatch | undefined, isStart: boolean): void {
    const { buffer, length, BYTES_PER_ELEMENT: size } = this.cells;
    if (isStart) this.cells.fill(0);
    if (patch)
      applyPatch(new Uint8Array(buffer), patch, (start, end) =>
        this.#changed.push([start / size, end / size]),
      );
    if (isStart) this.#changed = [[0, length]];
  }

  /** @internal `call` is given, because importing it would split a chunk off every page. */
  announce(call: typeof safely): void {
    const ranges = this.#changed;
    if (ranges.length === 0) return;
    this.#changed = [];
    for (const listener of this.#listeners) call(listener, ranges);
  }
}

export function createViews(schema: BufferSchema, names: readonly string[]): BufferView[] {
  return names.map((name) => new BufferView(schema[name] as BufferField));
}
