import { writeAtomically } from '../../bindings/node/files.js';
import { GameFile } from '../../bindings/node/game-file.js';
import { UsageError } from '../../kernel/data/errors.js';
import { MAX_TAPE_BYTES } from '../../kernel/data/limits.js';
import type { Start } from '../../kernel/game/start.js';
import type { InputSchema } from '../../kernel/input/input.js';
import { isCompactTape } from '../../kernel/tape/compact/blocks.js';
import { openCompactTape, type Recording, readCompactTape } from '../../kernel/tape/compact/read.js';
import { writeCompactTape } from '../../kernel/tape/compact/write.js';
import type { Tape } from '../../kernel/tape/format.js';
import { listTape } from '../../kernel/tape/list.js';
import { readTape } from '../../kernel/tape/read.js';
import { digestLog, formatTape } from '../../kernel/tape/write.js';
import { inFile, readTapeFile } from './tapes.js';

interface SourceTape extends Recording {
  readonly input: InputSchema;
  readonly torn: boolean;
}

/** A compact tape carries its own input schema, so only format 1 needs the game. */
async function openSource(path: string, gameFile: string): Promise<SourceTape> {
  const source = await readTapeFile(path);
  if (isCompactTape(source)) return inFile(path, () => readCompactTape(openCompactTape(source)));
  const { game } = await GameFile.open(gameFile);
  const { tape, ticks, log, hashes } = inFile(path, () => readTape(source, game));
  const { inputs: _inputs, hashes: _hashes, ...head } = tape;
  return { head, ticks, log, hashes, input: game.input, torn: false };
}

function cut(source: SourceTape, ticks: number): SourceTape {
  if (ticks > source.ticks)
    throw new UsageError(`--until ${ticks} is outside the tape, which has ${source.ticks} ticks`);
  if (ticks === source.ticks) return source;
  const { expect, build }: Partial<Tape> = source.head;
  const head = {
    ...source.head,
    expect: expect?.filter(({ tick }) => tick <= ticks),
    build: build && { ...build, log: undefined },
  };
  return { ...source, head, ticks, hashes: source.hashes?.subarray(0, ticks * 2) };
}

function toFormat1(source: SourceTape): string {
  const tape = { ...listTape(source, source.input) };
  const { build, hashes, inputs = [] } = tape;
  // Text can be edited, and this digest lets `replay` say so.
  if (build && hashes) tape.build = { ...build, log: build.log ?? digestLog(tape as Start, inputs) };
  const text = formatTape(tape);
  if (text.length > MAX_TAPE_BYTES)
    throw new UsageError(
      `format 1 holds at most ${MAX_TAPE_BYTES >>> 20} MB; cut this tape short with --until`,
    );
  return text;
}

export async function convertTape(from: string, to: string, gameFile: string, until?: number) {
  const whole = await openSource(from, gameFile);
  const source = cut(whole, until ?? whole.ticks);
  const contents = /\.json$/i.test(to) ? toFormat1(source) : writeCompactTape(source, source.input);
  await writeAtomically(to, contents);
  return { ticks: source.ticks, bytes: Buffer.byteLength(contents), torn: source.torn };
}
