import { GameFile } from '../../bindings/node/game-file.js';
import { isPlainObject, type Tree } from '../../kernel/data/data.js';
import { type Difference, describeDifference, diffDumps } from '../../kernel/data/diff.js';
import { UsageError } from '../../kernel/data/errors.js';
import { InputCodec } from '../../kernel/input/input.js';
import { isCompactTape } from '../../kernel/tape/compact/blocks.js';
import { openCompactTape, readCompactTape } from '../../kernel/tape/compact/read.js';
import type { Tape, TapeEntry, TapeSource } from '../../kernel/tape/format.js';
import { readHashes } from '../../kernel/tape/read.js';
import { entriesOf } from '../../kernel/tape/write.js';
import type { Progress } from '../project/progress.js';
import { inFile, openTape, readTapeFile, type TapeFile } from '../project/tapes.js';
import { type Result, resultOf } from './result.js';
import { compareHashes, dumpAfter, runStraight } from './straight-run.js';

export interface DiffResult extends Result {
  readonly firstMismatch: number | null;
  readonly differences: readonly Difference[];
  readonly note?: string;
}

function found(firstMismatch: number | null, differences: Difference[], note?: string): DiffResult {
  const lead = firstMismatch === null ? '' : `tick ${firstMismatch}: `;
  const problems = differences.map((difference) => lead + describeDifference(difference));
  return {
    ...resultOf(problems, note ? [note] : []),
    firstMismatch: differences.length > 0 ? firstMismatch : null,
    differences,
    ...(note && { note }),
  };
}

/** The first entry in which two lists of inputs differ. */
export function compareEntries(
  a: Iterable<TapeEntry>,
  b: Iterable<TapeEntry>,
): (Difference & { tick: number }) | undefined {
  const lists = [a[Symbol.iterator](), b[Symbol.iterator]()];
  for (;;) {
    const steps = lists.map((list) => list.next());
    if (steps.every(({ done }) => done)) return undefined;
    const tick = Math.min(...steps.map(({ value }) => value?.tick ?? Infinity));
    const [left, right] = steps.map(({ value }) => (value?.tick === tick ? value : undefined));
    if (diffDumps({ entry: left }, { entry: right }, 1).length > 0)
      return { tick, path: 'the input', a: left, b: right };
  }
}

/** A tape of either format, with its entries in order. A long one's are never all in memory. */
interface Written {
  readonly head: Partial<Tape>;
  readonly ticks: number;
  readonly entries: Iterable<TapeEntry>;
  readonly hashes: Int32Array | undefined;
}

export function asWritten(tape: TapeSource): Written {
  if (isCompactTape(tape)) {
    const { head, ticks, log, hashes, input } = readCompactTape(openCompactTape(tape));
    return { head, ticks, hashes, entries: entriesOf(log, new InputCodec(input), ticks) };
  }
  const { ticks, inputs, hashes } = tape;
  const entries = (Array.isArray(inputs) ? inputs : []).toSorted((x, y) => x?.tick - y?.tick);
  return { head: tape, ticks, entries, hashes: hashes && readHashes(hashes, ticks) };
}

function compareWritten(a: Written, b: Written): DiffResult {
  const start = ({ game, seed = 1, players = 1, params = {}, saved }: Partial<Tape>) => ({
    game,
    seed,
    players,
    params,
    saved,
  });
  const hint = 'Add --game FILE to name the state that differs.';
  const starts = diffDumps(start(a.head), start(b.head));
  if (starts.length > 0) return found(0, starts);
  const input = compareEntries(a.entries, b.entries);
  const { hashes: left } = a;
  const { hashes: right } = b;
  const tick = left && right ? compareHashes(left, right).firstMismatch : null;
  if (input && input.tick <= (tick ?? Infinity)) return found(input.tick, [input], hint);
  if (tick !== null)
    return found(
      tick,
      [
        { path: 'the recorded hash', a: left?.[tick * 2], b: right?.[tick * 2] },
        ...diffDumps({ build: a.head.build }, { build: b.head.build }),
      ],
      'The inputs are equal up to here.',
    );
  return found(Math.min(a.ticks, b.ticks), diffDumps({ ticks: a.ticks }, { ticks: b.ticks }));
}

const isTape = (contents: object): contents is TapeSource =>
  isCompactTape(contents) || 'sametick' in contents;

export async function diffFiles(
  first: string,
  second: string,
  game: string | undefined,
  progress: Progress,
): Promise<DiffResult> {
  const read = async (path: string): Promise<TapeSource | Tree> => {
    const json = await readTapeFile(path);
    if (isCompactTape(json)) return json;
    // `replay --dump --json` wraps its dump.
    const inner = isPlainObject(json) && isPlainObject(json.dump) ? json.dump : json;
    if (isPlainObject(inner) && ('sametick' in inner || 'entities' in inner)) return inner;
    throw new UsageError(`${path} is neither a tape nor a dump; make a dump with replay --until N --dump`);
  };
  const a = await read(first);
  const b = await read(second);
  if (isTape(a) !== isTape(b)) throw new UsageError('give two tapes or two dumps, not one of each');
  if (!isTape(a) || !isTape(b)) return found(null, diffDumps(a, b));
  if (!game)
    return compareWritten(
      inFile(first, () => asWritten(a)),
      inFile(second, () => asWritten(b)),
    );

  const file = await GameFile.open(game);
  const firstTape = await openTape(first, file.game);
  const secondTape = await openTape(second, file.game);
  const left = await runStraight(file, firstTape, { progress });
  const right = await runStraight(file, secondTape, { progress });
  const tick = compareHashes(left.hashes, right.hashes).firstMismatch;
  if (tick === null) {
    if (left.error ?? right.error) throw left.error ?? right.error;
    const asOpened = ({ tape, start, ticks, log, hashes }: TapeFile): Written => ({
      head: { game: tape.game, ...start, build: tape.build },
      ticks,
      hashes,
      entries: entriesOf(log, file.game.codec, ticks),
    });
    return compareWritten(asOpened(firstTape), asOpened(secondTape));
  }
  return found(
    tick,
    diffDumps(await dumpAfter(file, firstTape, tick), await dumpAfter(file, secondTape, tick)),
  );
}
