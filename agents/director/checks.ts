// The checks that gates are made of. Most are commands of the table, run as the command line would run them.
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { z } from 'zod';
import { readText } from '../../bindings/node/files.js';
import { TEST_PREFIX } from '../../bindings/test-hooks/status.js';
import { UsageError } from '../../kernel/data/errors.js';
import { unmet } from '../../kernel/tape/expect.js';
import type { Result } from '../checks/result.js';
import { budget } from '../commands/budget.js';
import { check } from '../commands/check.js';
import type { Command, Context } from '../commands/command.js';
import { contract } from '../commands/contract.js';
import { explore } from '../commands/explore.js';
import { look } from '../commands/look.js';
import { playtest } from '../commands/playtest.js';
import { replay } from '../commands/replay.js';
import { verify } from '../commands/verify.js';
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

function running<Schema extends z.ZodObject>(
  command: Pick<Command<Schema, Result>, 'args' | 'run'>,
  argsFor: (project: string) => z.input<Schema> | Promise<z.input<Schema>>,
): Check {
  return async (project, context) =>
    (await command.run(command.args.parse(await argsFor(project)), context)).problems;
}

const onProject = (project: string) => ({ project });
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
  replay: running(replay, async (project) => {
    const tapes = await tapesIn(project);
    if (tapes.length === 0) throw new UsageError('there is no tape in tapes/; record one');
    return { tapes, game: await gameIn(project) };
  }),
  check: running(check, onWinTape),
  // A count of ticks gives one verdict on every machine. The tape has shown a win, so the bot need not find one.
  explore: running(explore, (project) => ({ project, ticks: 30_000, until: 'crash' as const })),
  contract: inBrowser(running(contract, onProject)),
  look: inBrowser(running(look, onProject)),
  budget: inBrowser(running(budget, onProject)),
  playtest: inBrowser(running(playtest, onProject)),
  'phone playtest': inBrowser(running(playtest, (project) => ({ project, profile: 'phone' as const }))),
  verify: inBrowser(
    running(verify, async (project) => ({ ...(await onWinTape(project)), hz: ['30', 'jitter'] })),
  ),
} satisfies Record<string, Check>;

export type CheckName = keyof typeof CHECKS;
