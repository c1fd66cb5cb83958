import { toBase64 } from '../data/base64.js';
import type { Build } from '../data/build-info.js';
import { bytesOf } from '../data/bytes.js';
import { UsageError } from '../data/errors.js';
import { digest } from '../data/hasher.js';
import type { Start } from '../game/start.js';
import type { Action } from '../input/actions.js';
import type { InputCodec } from '../input/input.js';
import type { Inputs } from '../input/input-runs.js';
import type { Log } from '../input/log.js';
import type { Timeline } from '../timeline/timeline.js';
import { TAPE_VERSION, type Tape, type TapeEntry, TICKS_PER_LINE } from './format.js';

function actionEntry(tick: number, action: Action): TapeEntry {
  if (!('command' in action)) return { tick, ...action };
  const { command, args, player } = action;
  return { tick, ...(player > 0 && { player }), command, ...(Object.keys(args).length > 0 && { args }) };
}

/** A log's first ticks, as changes. A long log has too many to hold at once. */
export function* entriesOf(log: Log, codec: InputCodec, ticks: number): Generator<TapeEntry> {
  let before: Inputs = [];
  for (let tick = 0; tick < Math.min(ticks, log.length); tick++) {
    const { inputs, actions } = log.at(tick);
    for (let player = 0; inputs !== before && player < inputs.length; player++) {
      const set = codec.unpack(inputs[player] ?? codec.neutral, before[player] ?? codec.neutral);
      if (Object.keys(set).length > 0) yield { tick, ...(player > 0 && { player }), set };
    }
    for (const action of actions) yield actionEntry(tick, action);
    before = inputs;
  }
}

export const listEntries = (log: Log, codec: InputCodec, ticks: number): TapeEntry[] => [
  ...entriesOf(log, codec, ticks),
];

/** Tells a tape that was edited from a game that is not deterministic. */
export function digestLog(start: Start, entries: readonly TapeEntry[]): string {
  return digest([
    JSON.stringify([start.seed, start.players, start.params, entries]),
    ...(start.saved ? [start.saved] : []),
  ]);
}

export function packHashes(hashes: Int32Array): string[] {
  const lines: string[] = [];
  for (let word = 0; word < hashes.length; word += TICKS_PER_LINE * 2)
    lines.push(toBase64(bytesOf(hashes.subarray(word, word + TICKS_PER_LINE * 2))));
  return lines;
}

/** By default, the final ticks and, if one failed, that tick too, so that the tape reproduces the failure. */
export function recordTape(timeline: Timeline, build: Build, length?: number): Tape {
  const { game, start, failure, tick } = timeline.engine;
  const ticks = length ?? (failure ? tick + 1 : timeline.finalTick);
  if (ticks > 0 && timeline.firstTick > 0)
    throw new UsageError(
      `this run has no tape: it began at tick ${timeline.firstTick}, from a checkpoint made with { past: false }`,
    );
  const inputs = listEntries(timeline.log, game.codec, ticks);
  return {
    sametick: TAPE_VERSION,
    game: game.name,
    seed: start.seed,
    players: start.players,
    params: start.params,
    ...(start.saved !== undefined && { saved: start.saved }),
    ticks,
    inputs,
    build: { ...build, log: digestLog(start, inputs) },
    hashes: packHashes(timeline.hashesBetween(0, ticks)),
  };
}

/** JSON with one entry per line, so that a diff shows what changed. */
export function formatTape(tape: Tape): string {
  const format = (value: unknown) =>
    Array.isArray(value) && value.length > 0
      ? `[\n${value.map((item) => `    ${JSON.stringify(item)}`).join(',\n')}\n  ]`
      : JSON.stringify(value);
  const fields = Object.entries(tape).filter(([, value]) => value !== undefined);
  return `{\n${fields.map(([key, value]) => `  ${JSON.stringify(key)}: ${format(value)}`).join(',\n')}\n}\n`;
}
