// Takes an idea to a release, by asking a coding agent for one step at a time. Only the gates move the project.
import { join } from 'node:path';
import { readText, writeAtomically } from '../../bindings/node/files.js';
import { UsageError } from '../../kernel/data/errors.js';
import type { Context } from '../commands/command.js';
import { Agent } from './agent.js';
import { type GateResult, type Passed, runGate } from './gate.js';
import { type IdeaOptions, readIdea } from './idea.js';
import { isPhase, type State } from './machine.js';
import { nextTask, section } from './next.js';
import { assignment } from './phases.js';
import { readProgress } from './progress.js';
import { judgeScorecard, takePictures } from './scorecard.js';
import { scoreApart } from './scorer.js';
import { requireProject, start } from './start.js';
import { planTest, readTestPlan, testLines } from './test-plan.js';

const REQUEST = 'the idea in director/idea.md';

const STEPS = {
  brief:
    'Read director/idea.md. It may ramble or be a transcript: where it changes its mind, the later wish counts. Do only the task below.',
  scope: 'Write director/scope.md: what this round will add or fix, and what it leaves out. Change no code.',
  plan: 'Write director/plan.md: the steps for director/scope.md, by file. Add each thing that must hold to the test plan, with `npx sametick director test "claim" --tape tapes/NAME.json`. Change no code.',
  execute:
    'Carry out director/plan.md, and write the tapes that the test plan names. The director runs the gates when you end.',
};

interface RunOptions extends IdeaOptions {
  readonly agent: string;
  readonly scorer?: string | undefined;
  readonly rounds: number;
  readonly fresh?: boolean | undefined;
}

export interface RunResult {
  readonly ok: boolean;
  readonly state: State;
  /** For each round, its gates and the size of the test plan at its end. */
  readonly rounds: readonly { readonly gates: readonly GateResult[]; readonly tests: number }[];
}

/** Begins a build, unless the one for this same idea is under way. */
async function begin(options: RunOptions): Promise<void> {
  const { project, fresh } = options;
  requireProject(project);
  const text = await readIdea(options);
  const kept = join(project, 'director/idea.md');
  const { state, request } = await readProgress(project);
  const isSameIdea =
    request === REQUEST && (await readText(kept).catch(() => '')).replaceAll('\r\n', '\n') === text;
  if (!fresh && isSameIdea) return;
  if (!fresh && state !== 'idle')
    throw new UsageError(`the project is in ${state}, for another request; build it again with --fresh`);
  await writeAtomically(kept, text);
  await start(project, REQUEST, { fresh: true });
}

export async function runDirector(options: RunOptions, context: Context): Promise<RunResult> {
  const { project } = options;
  await begin(options);
  const agent = new Agent(options.agent, project, options.minutes);
  const scorer = options.scorer ? new Agent(options.scorer, project, options.minutes) : agent;
  const passed: Passed = new Map();
  const rounds: RunResult['rounds'][number][] = [];
  const stateNow = async () => (await readProgress(project)).state;

  async function ask(step: keyof typeof STEPS): Promise<void> {
    context.say(`round ${rounds.length + 1}: ${step}`);
    const { text } = await nextTask(project, true);
    const plan =
      step === 'brief' || text.includes('\nTest plan:\n')
        ? []
        : section('Test plan', testLines(await readTestPlan(project)));
    const lines = [
      `You are building a sametick game in this folder. Step: ${step}.`,
      STEPS[step],
      '',
      text,
      ...plan,
    ];
    await agent.ask(rounds.length + 1, step, `${lines.join('\n')}\n`);
  }

  async function gate(gates: GateResult[]): Promise<boolean> {
    const progress = await readProgress(project);
    if (!isPhase(progress.state)) return false;
    if (
      assignment(progress.state, progress).checks.includes('scorecard') &&
      !(await judgeScorecard(project)).isApart
    ) {
      const { ok, pictures, report } = await takePictures(project, context).catch((error) => {
        // The gate names what is wrong with the project, and the agent gets another round.
        if (!(error instanceof UsageError)) throw error;
        return { ok: false, pictures: [], report: error.message };
      });
      context.say(ok ? `round ${rounds.length + 1}: score` : report);
      if (ok) await scoreApart(scorer, rounds.length + 1, pictures);
    }
    const result = await runGate(project, context, passed);
    gates.push(result);
    context.say(`[${result.gate}]: ${result.verdict}`);
    if (!result.ok)
      await planTest(project, {
        claim: `${result.gate} must not find again: ${result.problems[0]?.split('\n')[0]}`,
      });
    return result.ok;
  }

  while (rounds.length < options.rounds && isPhase(await stateNow())) {
    const gates: GateResult[] = [];
    if ((await stateNow()) === 'brief') {
      await ask('brief');
      if ((await stateNow()) === 'brief') await gate(gates);
    }
    if ((await stateNow()) !== 'brief') {
      for (const step of ['scope', 'plan', 'execute'] as const) await ask(step);
      for (let isPassing = true; isPassing; ) isPassing = await gate(gates);
    }
    rounds.push({ gates, tests: (await readTestPlan(project)).length });
  }
  const state = await stateNow();
  return { ok: state === 'released', state, rounds };
}
