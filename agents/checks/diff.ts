import { GameFile } from '../../bindings/node/game-file.js';
import { isPlainObject, type Tree } from '../../kernel/data/data.js';
import { type Difference, describeDifference, diffDumps } from '../../kernel/data/diff.js';
import { UsageError } from '../../kernel/data/errors.js';
import { isCompactTape } from '../../kernel/tape/compact/blocks.js';
import { openCompactTape, readCompactTape } from '../../kernel/tape/compact/read.js';
import type { Tape, TapeEntry } from '../../kernel/tape/format.js';
import { listTape } from '../../kernel/tape/list.js';
import { readHashes } from '../../kernel/tape/read.js';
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
  a: readonly TapeEntry[],
  b: readonly TapeEntry[],
): (Difference & { tick: number }) | undefined {
  for (let index = 0; index < Math.max(a.length, b.length); index++) {
    const tick = Math.min(a[index]?.tick ?? Infinity, b[index]?.tick ?? Infinity);
    const [left, right] = [a[index], b[index]].map((entry) => (entry?.tick === tick ? entry : undefined));
    if (diffDumps({ entry: left }, { entry: right }, 1).length > 0)
      return { tick, path: 'the input', a: left, b: right };
  }
  return undefined;
}

function compareWritten(a: Tape, b: Tape, paths: readonly [string, string]): DiffResult {
  const start = ({ game, seed = 1, players = 1, params = {}, saved }: Tape) => ({
    game,
    seed,
    players,
    params,
    saved,
  });
  const hint = 'Add --game FILE to name the state that differs.';
  const starts = diffDumps(start(a), start(b));
  if (starts.length > 0) return found(0, starts);
  const sorted = ({ inputs }: Tape) =>
    (Array.isArray(inputs) ? inputs : []).toSorted((x, y) => x?.tick - y?.tick);
  const input = compareEntries(sorted(a), sorted(b));
  const [left, right] = [a, b].map(
    ({ hashes, ticks }, index) => hashes && inFile(paths[index] as string, () => readHashes(hashes, ticks)),
  );
  const tick = left && right ? compareHashes(left, right).firstMismatch : null;
  if (input && input.tick <= (tick ?? Infinity)) return found(input.tick, [input], hint);
  if (tick !== null)
    return found(
      tick,
      [
        { path: 'the recorded hash', a: left?.[tick * 2], b: right?.[tick * 2] },
        ...diffDumps({ build: a.build }, { build: b.build }),
      ],
      'The inputs are equal up to here.',
    );
  return found(Math.min(a.ticks, b.ticks), diffDumps({ ticks: a.ticks }, { ticks: b.ticks }));
}

function listCompact(bytes: Uint8Array): Tree {
  const compact = openCompactTape(bytes);
  return listTape(readCompactTape(compact), compact.input) as unknown as Tree;
}

export async function diffFiles(
  first: string,
  second: string,
  game: string | undefined,
  progress: Progress,
): Promise<DiffResult> {
  const read = async (path: string): Promise<Tree> => {
    const json = await readTapeFile(path);
    if (isCompactTape(json)) return inFile(path, () => listCompact(json));
    // `replay --dump --json` wraps its dump.
    const inner = isPlainObject(json) && isPlainObject(json.dump) ? json.dump : json;
    if (isPlainObject(inner) && ('sametick' in inner || 'entities' in inner)) return inner;
    throw new UsageError(`${path} is neither a tape nor a dump; make a dump with replay --until N --dump`);
  };
  const a = await read(first);
  const b = await read(second);
  if ('sametick' in a !== 'sametick' in b)
    throw new UsageError('give two tapes or two dumps, not one of each');
  if (!('sametick' in a)) return found(null, diffDumps(a, b));
  if (!game) return compareWritten(a as unknown as Tape, b as unknown as Tape, [first, second]);

  const file = await GameFile.open(game);
  const firstTape = await openTape(first, file.game);
  const secondTape = await openTape(second, file.game);
  const left = await runStraight(file, firstTape, { progress });
  const right = await runStraight(file, secondTape, { progress });
  const tick = compareHashes(left.hashes, right.hashes).firstMismatch;
  if (tick === null) {
    if (left.error ?? right.error) throw left.error ?? right.error;
    const asWritten = (run: Tape, { tape: { build, hashes } }: TapeFile): Tape => ({ ...run, build, hashes });
    return compareWritten(asWritten(left.record(), firstTape), asWritten(right.record(), secondTape), [
      first,
      second,
    ]);
  }
  return found(
    tick,
    diffDumps(await dumpAfter(file, firstTape, tick), await dumpAfter(file, secondTape, tick)),
  );
}
