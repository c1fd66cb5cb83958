// A tape leaves neutral inputs out, and an edit to a range or to a list of choices may move the neutral value.
import { isObject } from '../data/errors.js';
import { countPlayers, type Start } from '../game/start.js';
import { describeField, InputCodec, type InputSchema, type InputValue, isSelector } from '../input/input.js';
import type { Tape } from './format.js';

/** The neutral value of an integer or a choice, from what `describeField` wrote of it. */
function neutralOf(description: unknown): InputValue | undefined {
  const [, min, max, first] =
    /^(?:integer (-?\d+) to (-?\d+)$|choice of (.*?)(?:, |$))/s.exec(String(description)) ?? [];
  return min ? Math.max(Number(min), Math.min(Number(max), 0)) : first;
}

/** Spells out, at tick 0, each neutral value that was another when the tape was recorded. */
export function withRecordedNeutrals(tape: Tape, start: Start, schema: InputSchema): Tape {
  const codec = new InputCodec(schema);
  const set: Record<string, InputValue> = {};
  for (const [name, neutral] of Object.entries(codec.unpack(codec.neutral))) {
    const described = tape.build?.input?.[name];
    const was = neutralOf(described);
    if (
      isSelector(schema[name]) &&
      described !== describeField(schema[name]) &&
      was !== undefined &&
      was !== neutral
    )
      set[name] = was;
  }
  const { inputs = [], ticks } = tape;
  if (Object.keys(set).length === 0 || ticks === 0 || !Array.isArray(inputs)) return tape;
  const joining = inputs.flatMap((entry) =>
    isObject(entry) && typeof entry.join === 'number' ? entry.join : [],
  );
  const players = new Set([...new Array(countPlayers(start)).keys(), ...joining]);
  return { ...tape, inputs: [...Array.from(players, (player) => ({ tick: 0, player, set })), ...inputs] };
}
