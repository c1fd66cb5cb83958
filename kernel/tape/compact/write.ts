import { strToU8 } from 'fflate';
import { ByteQueue } from '../../data/bytes.js';
import type { InputSchema } from '../../input/input.js';
import { writeInputRun } from '../../input/input-runs.js';
import type { Log } from '../../input/log.js';
import { END, HEAD, TICKS, writeBlock, writeSignature } from './blocks.js';
import { MAX_BLOCK_TICKS, type Recorded } from './read.js';

/** A run's record. A tick's hash is two words, and only the first `hashedTicks` have one. */
export interface Recording {
  readonly log: Log;
  readonly hashedTicks: number;
  hashWord(index: number): number | undefined;
}

export function writeHead(out: ByteQueue, fields: Recorded['head'], input: InputSchema): void {
  const { sametick: _version, ticks: _ticks, inputs: _inputs, hashes: _hashes, ...head } = fields;
  writeSignature(out);
  writeBlock(out, HEAD, strToU8(JSON.stringify({ ...head, input })));
}

export function writeTicks(out: ByteQueue, recording: Recording, from: number, to: number): void {
  const { log, hashedTicks } = recording;
  for (let first = from; first < to; first += MAX_BLOCK_TICKS) {
    const ticks = Math.min(MAX_BLOCK_TICKS, to - first);
    const hashes = Math.max(0, Math.min(ticks, hashedTicks - first));
    const entries = Array.from({ length: ticks }, (_, index) => log.at(first + index));
    const body = new ByteQueue().uint(first).uint(ticks).uint(hashes);
    for (let word = 0; word < hashes * 2; word++) body.word(recording.hashWord(first * 2 + word) ?? 0);
    writeInputRun(
      body,
      entries.map(({ inputs }) => inputs),
      log.neutral,
    );
    const actions = entries.flatMap((entry, index) => entry.actions.map((action) => [index, action]));
    if (actions.length > 0) body.append(strToU8(JSON.stringify(actions)));
    writeBlock(out, TICKS, body.view());
  }
}

export function writeEnd(out: ByteQueue): void {
  writeBlock(out, END, strToU8('closed'));
}

/** A whole tape at once. */
export function writeCompactTape({ head, ticks, log, hashes }: Recorded, input: InputSchema): Uint8Array {
  const out = new ByteQueue();
  writeHead(out, head, input);
  writeTicks(out, { log, hashedTicks: (hashes?.length ?? 0) / 2, hashWord: (at) => hashes?.[at] }, 0, ticks);
  writeEnd(out);
  return out.view();
}
