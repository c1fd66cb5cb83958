import { strToU8 } from 'fflate';
import { ByteQueue, bytesOf } from '../../data/bytes.js';
import type { Tree } from '../../data/data.js';
import type { InputSchema } from '../../input/input.js';
import { writeInputRun } from '../../input/input-runs.js';
import type { Log } from '../../input/log.js';
import { END, HEAD, TICKS, writeBlock, writeSignature } from './blocks.js';
import { MAX_BLOCK_TICKS, type Recording } from './read.js';

export function writeHead(out: ByteQueue, fields: Readonly<Tree>, input: InputSchema): void {
  const { sametick: _version, ticks: _ticks, inputs: _inputs, hashes: _hashes, ...head } = fields;
  writeSignature(out);
  writeBlock(out, HEAD, strToU8(JSON.stringify({ ...head, input })));
}

/** `hashes` begin at tick `from`, and may end early. */
export function writeTicks(
  out: ByteQueue,
  log: Log,
  from: number,
  to: number,
  hashes: Int32Array = new Int32Array(),
): void {
  for (let first = from; first < to; first += MAX_BLOCK_TICKS) {
    const ticks = Math.min(MAX_BLOCK_TICKS, to - first);
    const words = hashes.subarray((first - from) * 2, (first - from + ticks) * 2);
    const entries = Array.from({ length: ticks }, (_, index) => log.at(first + index));
    const body = new ByteQueue()
      .uint(first)
      .uint(ticks)
      .uint(words.length / 2)
      .append(bytesOf(words));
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
export function writeCompactTape({ head, ticks, log, hashes }: Recording, input: InputSchema): Uint8Array {
  const out = new ByteQueue();
  writeHead(out, head, input);
  writeTicks(out, log, 0, ticks, hashes);
  writeEnd(out);
  return out.view();
}
