// Turns timed changes into one input per tick, the same way at any frame rate.
import type { Action } from './actions.js';
import { INPUT_RANGES, type InputCodec, type InputValues, type PackedInput } from './input.js';

export type InputChange =
  { readonly player: number; readonly set: InputValues } | { readonly action: Action };

/** A change belongs to its tick or, if that has run, to the next that has not. */
export type StampedChange = InputChange & { readonly tick: number };

/** Taps made during a pause would otherwise play out long after it. */
const MAX_WAITING_EDGES = 8;

interface PlayerInput {
  held: number[];
  /** By a button's offset: how many times it has yet to flip. */
  readonly edges: Map<number, number>;
}

export class InputQueue {
  readonly #waiting: StampedChange[] = [];
  readonly #players = new Map<number, PlayerInput>();

  constructor(readonly codec: InputCodec) {}

  push(changes: readonly StampedChange[]): void {
    let inOrder = true;
    for (const change of changes) {
      inOrder &&= change.tick >= (this.#waiting.at(-1)?.tick ?? 0);
      this.#waiting.push(change);
    }
    // The sort is stable, so changes within a tick keep their order.
    if (!inOrder) this.#waiting.sort((a, b) => a.tick - b.tick);
  }

  /** After a restart or a jump in time, what is held stays held. Taps, deltas and commands from before it are dropped. */
  rebase(): void {
    for (const change of this.#waiting.splice(0)) if ('set' in change) this.#apply(change.player, change.set);
    for (const { held, edges } of this.#players.values()) {
      for (const [offset, flips] of edges) held[offset] = ((held[offset] as number) + flips) % 2;
      edges.clear();
      this.#clearDeltas(held);
    }
  }

  #clearDeltas(held: number[]): void {
    for (const { kind, offset } of this.codec.fields.values()) if (kind === 'delta') held[offset] = 0;
  }

  /** To guess what later ticks will get, without using anything up. */
  clone(): InputQueue {
    const copy = new InputQueue(this.codec);
    copy.push(this.#waiting);
    for (const [player, { held, edges }] of this.#players)
      copy.#players.set(player, { held: held.slice(), edges: new Map(edges) });
    return copy;
  }

  #apply(player: number, set: InputValues): void {
    const input = this.#players.get(player) ?? {
      held: this.codec.neutral.slice(),
      edges: new Map<number, number>(),
    };
    this.#players.set(player, input);
    const packed = this.codec.pack(set, input.held).slice();
    for (const name in set) {
      const { kind, offset } = this.codec.field(name);
      const held = input.held[offset] as number;
      const wanted = packed[offset] as number;
      if (kind === 'delta')
        packed[offset] = Math.max(-INPUT_RANGES.delta.most, Math.min(INPUT_RANGES.delta.most, held + wanted));
      if (kind !== 'button') continue;
      const flips = input.edges.get(offset) ?? 0;
      if ((held + flips) % 2 !== wanted)
        input.edges.set(offset, flips < MAX_WAITING_EDGES ? flips + 1 : flips - 1);
      packed[offset] = held;
    }
    input.held = packed;
  }

  /** What `tick` gets. Call it once for each tick, in order. */
  take(tick: number): { inputs: [player: number, input: PackedInput][]; actions: Action[] } {
    const actions: Action[] = [];
    const later = this.#waiting.findIndex((change) => change.tick > tick);
    for (const change of this.#waiting.splice(0, later < 0 ? Infinity : later)) {
      if ('action' in change) actions.push(change.action);
      else this.#apply(change.player, change.set);
    }
    const inputs = Array.from(this.#players, ([player, { held, edges }]): [number, PackedInput] => {
      // One edge a tick keeps a tap that was shorter than a tick.
      for (const [offset, flips] of edges) {
        if (flips > 0) held[offset] = 1 - (held[offset] as number);
        edges.set(offset, Math.max(0, flips - 1));
      }
      const input = held.slice();
      this.#clearDeltas(held);
      return [player, input];
    });
    return { inputs, actions };
  }
}
