import { GameError, UsageError } from '../../kernel/data/errors.js';
import type { Context } from '../commands/command.js';
import { readBrief } from './brief.js';
import { BROWSER_CHECKS, CHECKS, type CheckName } from './checks.js';
import { digestsOf, nameChanges } from './digests.js';
import { isPhase, type State } from './machine.js';
import { assignment } from './phases.js';
import { droppedLines, type ProgressRecord, readProgress, send } from './progress.js';
import { type GateVerdict, readResults, strictest } from './results.js';
import { judgeScorecard } from './scorecard.js';
import { SPECIALISTS } from './specialists.js';

const MAX_PROBLEMS = 8;
/** These also read the brief, the README or the director's records, which are not in the digest. */
const READ_OTHER_FILES: readonly CheckName[] = [
  'brief',
  'features',
  'readme',
  'test plan',
  'scorecard',
  'playthrough',
  'phone playthrough',
];

interface GateFinding {
  readonly source: string;
  readonly verdict: GateVerdict;
  readonly notes: readonly string[];
}

export interface GateResult {
  readonly ok: boolean;
  readonly gate: string;
  readonly verdict: GateVerdict;
  readonly findings: readonly GateFinding[];
  /** Checks that a rejection made needless. */
  readonly skipped: readonly string[];
  readonly problems: readonly string[];
  /** Where the project is now. */
  readonly state: State;
}

/** For each check, the digest of the project that it passed on. Kept in memory only, so no file can stand in for a run. */
export type Passed = Map<CheckName, string>;

async function runCheck(name: CheckName, project: string, context: Context): Promise<readonly string[]> {
  // With no browser the harness is at fault, and the game gets no verdict.
  if (name in BROWSER_CHECKS) await (await import('../browser/find-browser.js')).findBrowser();
  try {
    return await CHECKS[name](project, context);
  } catch (error) {
    if (error instanceof UsageError || error instanceof GameError) return [error.message];
    throw error;
  }
}

/** Each specialist's last word in this phase. One about an older project is only a concern, or nothing if it approved. */
async function opinions(
  project: string,
  { entered }: ProgressRecord,
  digest: string,
): Promise<GateFinding[]> {
  const findings: GateFinding[] = [];
  for (const source of SPECIALISTS) {
    const last = (await readResults(project, source)).findLast((result) => result.entered === entered);
    if (last?.digest === digest) findings.push({ source, verdict: last.verdict, notes: [last.note] });
    else if (last && last.verdict !== 'APPROVE')
      findings.push({ source, verdict: 'CONCERNS', notes: [`said before the last change: ${last.note}`] });
  }
  return findings;
}

/** All that the brief asks for now, or did at an earlier gate. */
async function askedFor(project: string, { features = [], phone }: ProgressRecord) {
  // A check reports a brief that cannot be read.
  const brief = await readBrief(project).catch(() => undefined);
  const names = brief?.features.map(({ name }) => name) ?? [];
  return { features: [...new Set([...features, ...names])], phone: Boolean(phone || brief?.asksForPhone) };
}

/** Where a release falls short of its brief. */
function shortOfBrief(progress: ProgressRecord): GateFinding[] {
  const notes = progress.features?.length
    ? droppedLines(progress)
    : ['it lists no features, so none was checked'];
  return notes.length > 0 ? [{ source: 'brief', verdict: 'CONCERNS', notes }] : [];
}

/** Runs the present phase's checks, and moves the project as their verdict says. */
export async function runGate(
  project: string,
  context: Context,
  passed: Passed = new Map(),
): Promise<GateResult> {
  const progress = await readProgress(project);
  const { state } = progress;
  if (!isPhase(state))
    throw new UsageError(
      `there is no gate to pass: the project is ${state}; begin with sametick director start`,
    );
  const { whole: digest, files } = await digestsOf(project);
  const asked = state === 'patch' ? {} : await askedFor(project, progress);
  const findings: GateFinding[] = [];
  const waiting = [...assignment(state, { ...progress, ...asked }).checks];
  for (let name = waiting.shift(); name; name = waiting.shift()) {
    const notes = passed.get(name) === digest ? [] : await runCheck(name, project, context);
    findings.push({
      source: name,
      verdict: notes.length > 0 ? 'REJECT' : 'APPROVE',
      notes: notes.slice(0, MAX_PROBLEMS),
    });
    if (notes.length > 0) break;
    if (!READ_OTHER_FILES.includes(name)) passed.set(name, digest);
  }
  const scoredLow = findings.at(-1)?.source === 'scorecard' && (await judgeScorecard(project)).isLow;
  findings.push(...(await opinions(project, progress, digest)));
  if (state === 'release') findings.push(...shortOfBrief({ ...progress, ...asked }));
  const changed = nameChanges(files, (await digestsOf(project)).files);
  if (changed) {
    passed.clear();
    findings.push({
      source: 'evidence',
      verdict: 'REJECT',
      notes: [`${changed} changed while the checks ran; run the gate again`],
    });
  }
  const verdict = strictest(findings.map((finding) => finding.verdict));
  const ok = verdict !== 'REJECT';
  const problems = findings.flatMap(({ source, verdict, notes }) =>
    verdict === 'APPROVE' ? [] : notes.map((note) => `${source}: ${note}`),
  );
  // If another gate moved the project meanwhile, this verdict is about a phase that is over, and moves nothing.
  const failure = scoredLow ? 'LOW_SCORE' : 'FAIL';
  let from = progress;
  while (
    from.entered === progress.entered &&
    !(await send(project, from, ok ? 'PASS' : failure, { problems, ...((ok || state !== 'brief') && asked) }))
  )
    from = await readProgress(project);
  return {
    ok,
    gate: state.toUpperCase(),
    verdict,
    findings,
    skipped: waiting,
    problems,
    state: (await readProgress(project)).state,
  };
}
