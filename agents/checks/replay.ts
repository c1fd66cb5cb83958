import { writeAtomically } from '../../bindings/node/files.js';
import type { GameFile } from '../../bindings/node/game-file.js';
import { compareBuilds } from '../../kernel/data/build-info.js';
import { describeDifference, diffDumps } from '../../kernel/data/diff.js';
import { UsageError } from '../../kernel/data/errors.js';
import type { Dump } from '../../kernel/game/dump.js';
import { writeCompactTape } from '../../kernel/tape/compact/write.js';
import { unmet } from '../../kernel/tape/expect.js';
import { digestLog, formatTape, listEntries } from '../../kernel/tape/write.js';
import type { Progress } from '../project/progress.js';
import { type TapeFile, TORN } from '../project/tapes.js';
import { errorField, type Outcome, resultOf } from './result.js';
import { compareHashes, dumpAfter, runStraight, type StraightRun } from './straight-run.js';

export interface ReplayOptions {
  /** Records the hashes again into the tape's file, if its expectations hold. */
  update?: boolean | undefined;
  /** Stops once this many ticks have run. */
  until?: number | undefined;
  dump?: boolean | undefined;
  progress?: Progress | undefined;
}

type MismatchCause = 'engine changed' | 'game changed' | 'tape edited' | 'not deterministic';

export interface ReplayResult extends Outcome {
  readonly cause: MismatchCause | null;
  /** How many expectations were tried. */
  readonly expectations: number;
  readonly observed: unknown;
  readonly updated: boolean;
  readonly dump?: Dump;
}

const NO_HASHES = 'the tape has no hashes, so two fresh runs were compared; --update records them';
const ACCEPT = 'if that is intended, record the hashes again with replay --update';

/** Why a run differs from its tape, given that a second fresh run agrees with it. */
function explainMismatch(file: GameFile, tape: TapeFile, run: StraightRun): [MismatchCause, string] {
  const { log, ...build } = tape.tape.build ?? {};
  const changes = compareBuilds(build, run.build);
  const details = changes.map(({ detail }) => detail).join(', and ');
  if (log !== undefined && log !== digestLog(tape.start, listEntries(tape.log, file.game.codec, tape.ticks)))
    return [
      'tape edited',
      `the tape's inputs, seed or params were edited after its hashes were recorded; ${ACCEPT}`,
    ];
  if (changes.some(({ part }) => part === 'engine'))
    return ['engine changed', `the engine changed: ${details}; ${ACCEPT}`];
  if (changes.length > 0) return ['game changed', `the game changed: ${details}; ${ACCEPT}`];
  if (!build.game)
    return [
      'game changed',
      `the tape does not say which code recorded it, so most likely the game changed; ${ACCEPT}`,
    ];
  return [
    'not deterministic',
    'the game is not deterministic: the same build and inputs gave another result where the tape was recorded. Run sametick check and sametick verify',
  ];
}

async function explainDisagreement(file: GameFile, tape: TapeFile, tick: number): Promise<string> {
  const [difference] = diffDumps(await dumpAfter(file, tape, tick), await dumpAfter(file, tape, tick), 1);
  const where = difference ? ` (${describeDifference(difference)})` : '';
  return `the game is not deterministic: two fresh runs differ${where}. It reads something from outside the world, such as a global`;
}

/** The tape in its own format, with the run's hashes. */
function recordAgain(file: GameFile, tape: TapeFile, run: StraightRun): string | Uint8Array {
  const { note, expect } = tape.tape;
  const head = { game: file.game.name, note, ...tape.start };
  if (tape.compact)
    return writeCompactTape(
      { head: { ...head, expect, build: run.build }, ticks: tape.ticks, log: tape.log, hashes: run.hashes },
      file.game.input,
    );
  const { sametick, ticks, build, hashes } = run.record();
  return formatTape({ sametick, ...head, ticks, inputs: tape.tape.inputs ?? [], expect, build, hashes });
}

export async function replayTape(
  file: GameFile,
  tape: TapeFile,
  { update = false, until = tape.ticks, dump, progress }: ReplayOptions = {},
): Promise<ReplayResult> {
  if (!(until >= 0 && until <= tape.ticks))
    throw new UsageError(`--until ${until} is outside the tape, which has ${tape.ticks} ticks`);
  if (update && (until !== tape.ticks || !tape.path))
    throw new UsageError('--update rewrites a whole tape file; give a path, and leave --until out');
  if (update && tape.torn)
    throw new UsageError('this tape may still be written to; copy it with convert, and update the copy');
  const problems: string[] = [];
  let expectations = 0;
  let observed: unknown;
  const run = await runStraight(file, tape, {
    until,
    progress,
    label: `replaying ${tape.path}`,
    dump: dump ? 'plain' : undefined,
    visit({ tick, engine }) {
      if (tick === until || tape.expect[expectations]?.tick === tick) observed = engine.observe();
      for (let next = tape.expect[expectations]; next?.tick === tick; next = tape.expect[++expectations]) {
        const problem = unmet(observed, next);
        if (problem) problems.push(`tick ${tick}: ${problem}`);
      }
    },
  });
  if (run.error) problems.push(run.error.message);

  const stored = update ? undefined : tape.hashes;
  let { compared, firstMismatch } = stored
    ? compareHashes(stored, run.hashes)
    : { compared: 0, firstMismatch: null };
  let cause: MismatchCause | null = null;
  if (stored ? firstMismatch !== null : !run.error) {
    const again = await runStraight(file, tape, {
      until: firstMismatch === null ? until : firstMismatch + 1,
      progress,
      label: 'running it again',
    });
    const disagreement =
      compareHashes(run.hashes, again.hashes).firstMismatch ?? (again.error ? again.ticks : null);
    let explanation: string | undefined;
    if (disagreement !== null) {
      cause = 'not deterministic';
      explanation = await explainDisagreement(file, tape, disagreement);
    } else if (stored) [cause, explanation] = explainMismatch(file, tape, run);
    firstMismatch ??= disagreement;
    if (explanation) problems.unshift(`tick ${firstMismatch}: ${explanation}`);
  }

  const ok = problems.length === 0;
  if (update && ok) await writeAtomically(tape.path, recordAgain(file, tape, run));
  const { ticks, hash } = run;
  const isUnrecorded = ok && !update && compared === 0 && ticks > 0;
  return {
    ...resultOf(problems, [...(isUnrecorded ? [NO_HASHES] : []), ...(tape.torn ? [TORN] : [])]),
    ticks,
    hash,
    compared,
    firstMismatch,
    cause,
    expectations,
    observed,
    updated: update && ok,
    ...errorField(run.error),
    ...(run.dump && { dump: run.dump }),
  };
}
