// The checks that gates are made of. Most are commands of the table, run as the command line would run them.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { z } from 'zod';
import { UsageError } from '../../kernel/data/errors.js';
import type { Profile } from '../browser/device.js';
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
import { readBrief } from './brief.js';
import { judgeScorecard } from './scorecard.js';
import { tapesIn } from './tapes.js';
import { readTestPlan } from './test-plan.js';

/** Returns what is wrong, a line each. */
type GateCheck = (project: string, context: Context) => Promise<readonly string[]>;

const open = async (project: string) => (await import('../project/project.js')).openProject(project);
const gameIn = async (project: string) => (await open(project)).file.bundle.file;
const winIn = (project: string) => join(project, 'tapes/win.json');

function running<Schema extends z.ZodObject>(
  command: Pick<Command<Schema, Result>, 'args' | 'run'>,
  argsFor: (project: string) => z.input<Schema> | Promise<z.input<Schema>>,
): GateCheck {
  return async (project, context) =>
    (await command.run(command.args.parse(await argsFor(project)), context)).problems;
}

const onProject = (project: string) => ({ project });
const onWinTape = async (project: string) => ({ tape: winIn(project), game: await gameIn(project) });

const byHand =
  (profile: Profile): GateCheck =>
  async (project, context) =>
    (await (await import('./features.js')).playFeatures(project, profile, context)).problems;

const NODE_CHECKS = {
  brief: async (project) => (await readBrief(project)).problems,
  features: async (project) => (await import('./features.js')).checkFeatures(project),
  readme: async (project) => (await import('./template.js')).checkReadme(project),
  async win(project) {
    const { runStraight } = await import('../checks/straight-run.js');
    const opened = await open(project);
    const tape = await opened.tape(winIn(project));
    let observed: unknown;
    const { error } = await runStraight(opened.file, tape, {
      visit({ tick, engine }) {
        if (tick === tape.ticks) observed = engine.observe();
      },
    });
    const { whyNoWin } = await import('../checks/playthrough/playthrough.js');
    const problem = error ? `does not end in a win: ${error.message}` : whyNoWin(tape.tape, observed);
    return problem ? [`tapes/win.json ${problem}`] : [];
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
} satisfies Record<string, GateCheck>;

export const BROWSER_CHECKS = {
  contract: running(contract, onProject),
  look: running(look, onProject),
  budget: running(budget, onProject),
  playtest: running(playtest, onProject),
  'phone playtest': running(playtest, (project) => ({ project, profile: 'phone' as const })),
  playthrough: byHand('desktop'),
  'phone playthrough': byHand('phone'),
  verify: running(verify, async (project) => ({ ...(await onWinTape(project)), hz: ['30', 'jitter'] })),
};

export const CHECKS = { ...NODE_CHECKS, ...BROWSER_CHECKS };

export type CheckName = keyof typeof CHECKS;
