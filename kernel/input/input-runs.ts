// A run of ticks' inputs as bytes. Compact tapes store these, so the encoding is fixed: see docs/tapes.md.
import { type ByteQueue, type ByteReader, setBits } from '../data/bytes.js';
import { MAX_PLAYERS } from '../data/limits.js';
import { type PackedInput, sameInput } from './input.js';

/** By player. A missing one is neutral. */
export type Inputs = readonly (PackedInput | undefined)[];

/** For each group of eight values, a bit for each that changed, and then those changes. */
function writeChanges(out: ByteQueue, input: PackedInput, before: PackedInput): void {
  for (let first = 0; first < input.length; first += 8) {
    const end = Math.min(input.length, first + 8);
    let changed = 0;
    for (let at = first; at < end; at++) if (input[at] !== before[at]) changed |= 1 << (at - first);
    out.byte(changed);
    for (let at = first; at < end; at++)
      if (input[at] !== before[at]) out.int((input[at] as number) - (before[at] as number));
  }
}

function readChanges(reader: ByteReader, before: PackedInput): PackedInput {
  const input = before.slice();
  let changed = 0;
  for (let at = 0; at < input.length; at++) {
    if (at % 8 === 0) changed = reader.byte();
    if (changed & (1 << (at % 8))) input[at] = (before[at] as number) + reader.int();
  }
  return input;
}

/** A run begins from neutral inputs, so each can be read by itself. */
export function writeInputRun(out: ByteQueue, run: readonly Inputs[], neutral: PackedInput): void {
  let before: Inputs = [];

  for (const inputs of run) {
    let changed = 0;
    const players = inputs === before ? 0 : Math.max(inputs.length, before.length);
    for (let player = 0; player < players; player++)
      if (!sameInput(inputs[player] ?? neutral, before[player] ?? neutral)) changed |= 1 << player;
    out.uint(changed >>> 0);
    for (const player of setBits(changed))
      writeChanges(out, inputs[player] ?? neutral, before[player] ?? neutral);
    before = inputs;
  }
}

/** Ticks with no change share one list. */
export function readInputRun(reader: ByteReader, ticks: number, neutral: PackedInput): Inputs[] {
  const run: Inputs[] = [];
  let inputs: Inputs = [];
  for (let tick = 0; tick < ticks; tick++) {
    const changed = reader.uint();
    if (changed >= 2 ** MAX_PLAYERS) throw new RangeError('an input names no player');
    if (changed > 0) {
      const next = inputs.slice();
      for (const player of setBits(changed)) next[player] = readChanges(reader, inputs[player] ?? neutral);
      inputs = next;
    }
    run.push(inputs);
  }
  return run;
}
