// The checks that gates are made of. Most are operations of the table, run as the command line would run them.
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { readText } from '../../bindings/node/files.js';
import { TEST_PREFIX } from '../../bindings/test-hooks/status.js';
import { UsageError } from '../../kernel/data/errors.js';
import { unmet } from '../../kernel/tape/expect.js';
import { operationNamed } from '../commands/named.js';
import type { Context } from '../commands/operation.js';
import { BRIEF_HEADINGS } from './phases.js';
import { judgeScorecard } from './scorecard.js';
import { readTestPlan } from './test-plan.js';

/** Returns what is wrong, a line each. */
type Check = ((project: string, context: Context) => Promise<readonly string[]>) & { needsBrowser?: true };

const open = async (project: string) => (await import('../project/project.js')).openProject(project);
const gameIn = async (project: string) => (await open(project)).file.bundle.file;
const winIn = (project: string) => join(project, 'tapes/win.json');

export async function tapesIn(project: string): Promise<string[]> {
  const names = await readdir(join(project, 'tapes'), { recursive: true }).catch(() => []);
  return names
    .filter((name) => name.endsWith('.json'))
    .sort()
    .map((name) => join(project, 'tapes', name));
}

const operation =
  (
    name: string,
    argsFor: (project: string) => object | Promise<object> = (project) => ({ project }),
  ): Check =>
  async (project, context) => {
    const { args, run, format } = operationNamed(name);
    const result: { ok: boolean; problems?: string[] } = await run(
      args.parse(await argsFor(project)),
      context,
    );
    return result.ok ? [] : result.problems?.length ? result.problems : [format(result)];
  };

const inBrowser = (check: Check): Check => Object.assign(check, { needsBrowser: true as const });
const onWinTape = async (project: string) => ({ tape: winIn(project), game: await gameIn(project) });

export const CHECKS = {
  async brief(project) {
    const sections = (await readText(join(project, 'director/brief.md'))).split(/^#+[ \t]*/m).slice(1);
    const isFilled = (heading: string) =>
      sections.some((section) => new RegExp(`^${heading}\\b[^\\n]*\\n\\s*\\S`, 'i').test(section));
    return BRIEF_HEADINGS.filter((heading) => !isFilled(heading)).map(
      (heading) => `director/brief.md has no text under a heading "${heading}"`,
    );
  },
  async win(project) {
    const [opened, { runStraight }] = await Promise.all([open(project), import('../checks/straight-run.js')]);
    const tape = await opened.tape(winIn(project));
    if (
      tape.tape.inputs?.some(
        (entry) => 'state' in entry || ('command' in entry && entry.command.startsWith(TEST_PREFIX)),
      )
    )
      return ['tapes/win.json uses a test set-up; it must win by play alone'];
    let observed: unknown;
    const { error } = await runStraight(opened.file, tape, {
      visit({ tick, engine }) {
        if (tick === tape.ticks) observed = engine.observe();
      },
    });
    const problem = error?.message ?? unmet(observed, { path: 'won', op: '==', value: true });
    return problem ? [`tapes/win.json does not end in a win: ${problem}`] : [];
  },
  'test plan': async (project) =>
    (await readTestPlan(project)).flatMap(({ claim, tape }) =>
      tape && !existsSync(join(project, tape))
        ? [`${tape} is missing; the test plan needs it to show: ${claim}`]
        : [],
    ),
  scorecard: async (project) => (await judgeScorecard(project)).problems,
  replay: operation('replay', async (project) => {
    const tapes = await tapesIn(project);
    if (tapes.length === 0) throw new UsageError('there is no tape in tapes/; record one');
    return { tapes, game: await gameIn(project) };
  }),
  check: operation('check', onWinTape),
  // A count of ticks gives one verdict on every machine. The tape has shown a win, so the bot need not find one.
  explore: operation('explore', (project) => ({ project, ticks: 30_000, until: 'crash' })),
  contract: inBrowser(operation('contract')),
  look: inBrowser(operation('look')),
  budget: inBrowser(operation('budget')),
  playtest: inBrowser(operation('playtest')),
  'phone playtest': inBrowser(operation('playtest', (project) => ({ project, profile: 'phone' }))),
  verify: inBrowser(
    operation('verify', async (project) => ({ ...(await onWinTape(project)), hz: ['30', 'jitter'] })),
  ),
} satisfies Record<string, Check>;

export type CheckName = keyof typeof CHECKS;
