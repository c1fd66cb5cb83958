import { Table, type TableSnapshot } from '../data/table.js';
import type { Action } from './actions.js';
import { type PackedInput, sameInput } from './input.js';

/** All that one tick takes from outside. */
export interface TickEntry {
  /** By player. A missing one is neutral. */
  readonly inputs: readonly (PackedInput | undefined)[];
  readonly actions: readonly Action[];
}

export interface LogSnapshot {
  readonly entries: TableSnapshot<TickEntry>;
  readonly length: number;
}

const NO_ACTIONS: readonly Action[] = [];
const EMPTY: TickEntry = { inputs: [], actions: NO_ACTIONS };

/** Inputs and actions by tick. Past its end, the last inputs hold. Ticks that repeat share one entry. */
export class Log {
  readonly #entries = new Table<TickEntry>();
  #length = 0;
  /** The list that `add` made last. No snapshot shares it, so it can grow in place. */
  #growing: Action[] | undefined;

  constructor(readonly neutral: PackedInput) {}

  get length(): number {
    return this.#length;
  }

  at(tick: number): TickEntry {
    if (tick < this.#length) return this.#entries.get(tick) ?? EMPTY;
    const last = this.#entries.get(this.#length - 1) ?? EMPTY;
    return last.actions.length === 0 ? last : { inputs: last.inputs, actions: NO_ACTIONS };
  }

  input(tick: number, player: number): PackedInput {
    return this.at(tick).inputs[player] ?? this.neutral;
  }

  extendTo(length: number): void {
    const held = this.at(this.#length);
    for (; this.#length < length; this.#length++) this.#entries.set(this.#length, held);
  }

  /** The input holds from this tick up to the player's next change. Returns whether anything changed. */
  set(tick: number, player: number, input: PackedInput): boolean {
    const old = this.input(tick, player);
    if (sameInput(old, input)) return false;
    this.extendTo(tick + 1);
    for (let at = tick; at < this.#length && sameInput(this.input(at, player), old); at++) {
      const { inputs, actions } = this.at(at);
      const changed = inputs.slice();
      changed[player] = input;
      this.#entries.set(at, { inputs: changed, actions });
    }
    return true;
  }

  setActions(tick: number, actions: readonly Action[]): void {
    this.extendTo(tick + 1);
    this.#entries.set(tick, { inputs: this.at(tick).inputs, actions });
  }

  add(tick: number, action: Action): void {
    const { actions } = this.at(tick);
    if (actions !== this.#growing) {
      this.#growing = [...actions];
      this.setActions(tick, this.#growing);
    }
    this.#growing?.push(action);
  }

  truncate(length: number): void {
    this.#length = Math.min(this.#length, length);
  }

  save(): LogSnapshot {
    this.#growing = undefined;
    return { entries: this.#entries.save(), length: this.#length };
  }

  restore({ entries, length }: LogSnapshot): void {
    this.#entries.restore(entries);
    this.#length = length;
  }
}
