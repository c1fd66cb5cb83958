import { ByteQueue, ByteReader } from '../data/bytes.js';
import { PAGE_SIZE, Table, type TableSnapshot } from '../data/table.js';
import type { Action } from './actions.js';
import { type PackedInput, sameInput } from './input.js';
import { type Inputs, readInputRun, writeInputRun } from './input-runs.js';

/** All that one tick takes from outside. */
export interface TickEntry {
  readonly inputs: Inputs;
  readonly actions: readonly Action[];
}

/** A page of old ticks, at about a twentieth of the memory of their entries. */
interface PackedPage {
  readonly inputs: Uint8Array;
  /** By tick, with holes for those that have none. */
  readonly actions: (readonly Action[])[];
}

export interface LogSnapshot {
  readonly entries: TableSnapshot<TickEntry>;
  readonly packed: TableSnapshot<PackedPage>;
  readonly packedTicks: number;
  readonly length: number;
}

/** Ticks this near the end may still change, so they are not packed. */
const LOOSE_TICKS = 2048;
const NO_ACTIONS: readonly Action[] = [];
const EMPTY: TickEntry = { inputs: [], actions: NO_ACTIONS };

/** Inputs and actions by tick. Past its end, the last inputs hold. Ticks that repeat share one entry. */
export class Log {
  /** The newest ticks, and any that changed after they were packed. */
  readonly #entries = new Table<TickEntry>();
  readonly #packed = new Table<PackedPage>();
  #packedTicks = 0;
  /** The pages that were read last. A rollback may go to and fro between two. */
  readonly #unpacked = new Map<PackedPage, readonly TickEntry[]>();
  #length = 0;
  /** The list that `add` made last. No snapshot shares it, so it can grow in place. */
  #growing: Action[] | undefined;

  constructor(readonly neutral: PackedInput) {}

  get length(): number {
    return this.#length;
  }

  at(tick: number): TickEntry {
    if (tick < this.#length) return this.#stored(tick);
    const last = this.#length > 0 ? this.#stored(this.#length - 1) : EMPTY;
    return last.actions.length === 0 ? last : { inputs: last.inputs, actions: NO_ACTIONS };
  }

  #stored(tick: number): TickEntry {
    const entry = this.#entries.get(tick);
    if (entry) return entry;
    const page = this.#packed.get(Math.floor(tick / PAGE_SIZE));
    return (page && (this.#unpacked.get(page) ?? this.#unpack(page))[tick % PAGE_SIZE]) ?? EMPTY;
  }

  #unpack(page: PackedPage): TickEntry[] {
    const run = readInputRun(new ByteReader(page.inputs), PAGE_SIZE, this.neutral);
    const entries = run.map((inputs, index) => ({ inputs, actions: page.actions[index] ?? NO_ACTIONS }));
    const [oldest, newest] = this.#unpacked.keys();
    if (oldest && newest) this.#unpacked.delete(oldest);
    this.#unpacked.set(page, entries);
    return entries;
  }

  #packNextPage(): void {
    const first = this.#packedTicks;
    const run: Inputs[] = [];
    const actions: PackedPage['actions'] = [];
    for (let index = 0; index < PAGE_SIZE; index++) {
      const entry = this.#stored(first + index);
      run.push(entry.inputs);
      if (entry.actions.length > 0) actions[index] = entry.actions;
    }
    const out = new ByteQueue();
    writeInputRun(out, run, this.neutral);
    this.#packed.set(first / PAGE_SIZE, { inputs: out.take(), actions });
    this.#entries.dropPage(first);
    this.#packedTicks += PAGE_SIZE;
  }

  #append(entry: TickEntry): void {
    this.#entries.set(this.#length++, entry);
    if (this.#length - this.#packedTicks >= LOOSE_TICKS + PAGE_SIZE) this.#packNextPage();
  }

  /** Adds a tick at the end. */
  push(inputs: Inputs): void {
    this.#append({ inputs, actions: NO_ACTIONS });
  }

  input(tick: number, player: number): PackedInput {
    return this.at(tick).inputs[player] ?? this.neutral;
  }

  extendTo(length: number): void {
    const held = this.at(this.#length);
    while (this.#length < length) this.#append(held);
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
    this.#packedTicks = Math.min(this.#packedTicks, length - (length % PAGE_SIZE));
  }

  /** For a log that is kept elsewhere. Ticks before this one may read as empty from now on. */
  forgetBefore(tick: number): void {
    this.#entries.dropPagesBefore(tick);
    this.#packedTicks = Math.max(this.#packedTicks, tick - (tick % PAGE_SIZE));
  }

  /** Begins an empty log at this tick. */
  skipTo(tick: number): void {
    this.#length = tick;
    this.forgetBefore(tick);
  }

  save(): LogSnapshot {
    this.#growing = undefined;
    return {
      entries: this.#entries.save(),
      packed: this.#packed.save(),
      packedTicks: this.#packedTicks,
      length: this.#length,
    };
  }

  restore({ entries, packed, packedTicks, length }: LogSnapshot): void {
    this.#entries.restore(entries);
    this.#packed.restore(packed);
    this.#packedTicks = packedTicks;
    this.#length = length;
  }
}
