import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../bindings/node/files.js';
import { readSkill } from '../skills/shipped.js';
import { isPhase, type State } from './machine.js';
import { assignment } from './phases.js';
import { readProgress } from './progress.js';
import { readTestPlan, testLines } from './test-plan.js';

const RESTING = {
  idle: 'Nothing is under way. Begin with: sametick director start "what to build or change"',
  released: 'The game is released. For a change: sametick director start "what to change" --file FILE',
  patched:
    'The patch passed its smoke test. For another: sametick director start "what to change" --file FILE',
};

export const section = (heading: string, lines: readonly string[]) =>
  lines.length > 0 ? ['', `${heading}:`, ...lines] : [];

/** The present task, and the one skill and page of the manual that it needs. */
export async function nextTask(
  project: string,
): Promise<{ state: State; owner: string | null; text: string }> {
  const progress = await readProgress(project);
  const { state, request, problems } = progress;
  if (!isPhase(state)) return { state, owner: null, text: RESTING[state] };
  const { owner, task, page, checks } = assignment(state, progress);
  const skill = (await readSkill(`sametick-${owner}`)).replace(/^---\n.*?\n---\n/s, '').trim();
  const lines = [
    `Phase: ${state}. Owner: ${owner}.`,
    state === 'brief' || state === 'patch' ? `Request: ${request}` : 'Brief: director/brief.md',
    `Task: ${task}`,
    `Then run sametick director gate, which checks: ${checks.join(', ')}.`,
    ...section(
      'The last gate found',
      problems.map((problem) => `- ${problem}`),
    ),
    ...section('Test plan', checks.includes('test plan') ? testLines(await readTestPlan(project)) : []),
    ...(page ? section(`Reference (more in ${join(PACKAGE_ROOT, 'docs', page)})`, ['', skill]) : []),
  ];
  return { state, owner, text: lines.join('\n') };
}
