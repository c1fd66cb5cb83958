import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../bindings/node/files.js';
import { skillPath } from '../skills/shipped.js';
import { isPhase, type State } from './machine.js';
import { assignment } from './phases.js';
import { droppedLines, readProgress } from './progress.js';
import { readTestPlan, testLines } from './test-plan.js';

const RESTING = {
  idle: 'Nothing is under way. Begin with: sametick director start "what to build or change"',
  released: 'The game is released. For a change: sametick director start "what to change"',
  patched: 'The patch passed its smoke test. For another: sametick director start "what to change"',
};

const SCORING =
  'After any change, run `sametick director pictures`, study them, and give ten scores with `sametick director score`.';

export const section = (heading: string, lines: readonly string[]) =>
  lines.length > 0 ? ['', `${heading}:`, ...lines] : [];

/** The present task, and where to find the one skill and page of the manual that it needs. */
export async function nextTask(
  project: string,
  isScoredApart = false,
): Promise<{ state: State; owner: string | null; text: string }> {
  const progress = await readProgress(project);
  const { state, request, problems } = progress;
  if (!isPhase(state))
    return { state, owner: null, text: [RESTING[state], ...droppedLines(progress)].join('\n') };
  const { owner, task, page, checks } = assignment(state, progress);
  const skill = skillPath(`sametick-${owner}`);
  const lines = [
    `Phase: ${state}. Owner: ${owner}.`,
    state === 'brief' || state === 'patch' ? `Request: ${request}` : 'Brief: director/brief.md',
    `Task: ${task}`,
    ...(checks.includes('scorecard') && !isScoredApart ? [SCORING] : []),
    `Then run sametick director gate, which checks: ${checks.join(', ')}.`,
    ...section(
      'The last gate found',
      problems.map((problem) => `- ${problem}`),
    ),
    ...section('Test plan', checks.includes('test plan') ? testLines(await readTestPlan(project)) : []),
    ...(page ? section('Read once, if you have not', [skill, join(PACKAGE_ROOT, 'docs', page)]) : []),
  ];
  return { state, owner, text: lines.join('\n') };
}
