import { join } from 'node:path';
import { z } from 'zod';
import { UsageError } from '../../kernel/data/errors.js';
import { defineCommand } from '../commands/command.js';
import { table } from '../commands/format.js';
import { featureName } from './brief.js';
import { digestsOf } from './digests.js';
import { appendResult, VERDICTS } from './results.js';
import { scoresSchema } from './score-parts.js';
import { SPECIALISTS } from './specialists.js';

import { planTest, readTestPlan, testLines } from './test-plan.js';

const project = z.string().default('.').describe("the project's folder");
const text = (what: string) => z.string().trim().min(1).max(4000).describe(what);
const nextTask = async (project: string) => ({
  ok: true,
  ...(await (await import('./next.js')).nextTask(project)),
});

const start = defineCommand({
  name: 'director start',
  summary: 'begin a fresh build, or a patch to a working game',
  positional: ['request'],
  args: z.object({
    request: text('what to build or change'),
    file: z
      .string()
      .optional()
      .describe('the file to patch (default: the first that the request names, if any)'),
    fresh: z.boolean().optional().describe('begin a build from the brief, whatever is under way'),
    project,
  }),
  async run({ project, request, ...options }) {
    await (await import('./start.js')).start(project, request, options);
    return nextTask(project);
  },
  format: ({ text }) => text,
});

const next = defineCommand({
  name: 'director next',
  summary: 'print the present task, and where its reference is',
  args: z.object({ project }),
  run: ({ project }) => nextTask(project),
  format: ({ text }) => text,
});

const report = defineCommand({
  name: 'director report',
  summary: "append a specialist's result, which the next gate weighs",
  positional: ['specialist', 'note'],
  args: z.object({
    specialist: z.enum(SPECIALISTS).describe('who reports'),
    note: text('what was done or found'),
    verdict: z.enum(VERDICTS).default('APPROVE').describe('the verdict'),
    project,
  }),
  async run({ project, specialist, note, verdict }) {
    const { readProgress } = await import('./progress.js');
    const { entered, state } = await readProgress(project);
    if (state === 'idle') throw new UsageError('nothing is under way; begin with sametick director start');
    await appendResult(project, specialist, {
      verdict,
      note,
      entered,
      digest: (await digestsOf(project)).whole,
    });
    return { ok: true, specialist, verdict, state };
  },
  format: ({ specialist, verdict, state }) => `recorded for ${state}: ${specialist} says ${verdict}`,
});

const test = defineCommand({
  name: 'director test',
  summary: 'add a claim to the test plan, and print the plan',
  positional: ['claim'],
  args: z.object({
    claim: text('what must hold of the game').optional(),
    tape: z
      .string()
      .optional()
      .describe('the tape in tapes/ whose expectations show it; gates fail while it is missing'),
    project,
  }),
  async run({ project, claim, tape }) {
    const { projectPath, requireProject } = await import('./start.js');
    requireProject(project);
    const path = tape && projectPath(project, tape);
    if (path && !(claim && /^tapes\/.+\.(json|tape)$/.test(path)))
      throw new UsageError(
        '--tape needs a claim, and a .json or .tape file in tapes/, where gates replay it',
      );
    if (claim) await planTest(project, { claim, tape: path });
    const tests = await readTestPlan(project);
    return { ok: true, tests, text: testLines(tests).join('\n') };
  },
  format: ({ text }) => text || 'The test plan is empty.',
});

const drop = defineCommand({
  name: 'director drop',
  summary: 'record the decision to leave out a feature of the brief; the release names it',
  positional: ['feature', 'reason'],
  args: z.object({ feature: text("the feature's name in the brief"), reason: text('why'), project }),
  async run({ project, feature, reason }) {
    const name = featureName(feature);
    await (await import('./progress.js')).dropFeature(project, name, reason);
    return { ok: true, feature: name, reason };
  },
  format: ({ feature }) => `recorded: "${feature}" is dropped, and the release will say so`,
});

const pictures = defineCommand({
  name: 'director pictures',
  summary: 'take the pictures that the scorecard is about',
  args: z.object({ project }),
  async run({ project }, context) {
    const taken = await (await import('./scorecard.js')).takePictures(project, context);
    return { ...taken, pictures: taken.pictures.map((path) => join(project, path)) };
  },
  format: ({ ok, pictures, report }) =>
    ok ? ['Study these, then run sametick director score:', ...pictures].join('\n') : report,
  pictures: ({ pictures }) => pictures,
});

const score = defineCommand({
  name: 'director score',
  summary:
    'record ten model-labelled scores for the latest pictures; the pass mark is 2 in each and a mean of 2.3',
  args: z.object({ model: text('the model that gives the scores'), ...scoresSchema.shape, project }),
  async run({ project, model, ...scores }) {
    const { recordScores, shortfalls } = await import('./scorecard.js');
    await recordScores(project, { labelledBy: model, scores });
    const problems = shortfalls(scores);
    return { ok: problems.length === 0, model, problems };
  },
  format: ({ ok, model, problems }) =>
    [`${ok ? 'at or above' : 'BELOW'} the pass mark (model-labelled, by ${model})`, ...problems].join('\n'),
});

const gate = defineCommand({
  name: 'director gate',
  summary: "run the present phase's checks, print the verdict, and move on unless it is REJECT",
  args: z.object({ project }),
  run: async ({ project }, context) => (await import('./gate.js')).runGate(project, context),
  format: ({ gate, verdict, findings, skipped, state }) =>
    [
      `[${gate}]: ${verdict}`,
      ...findings.flatMap(({ source, verdict, notes }) => [
        `${source === 'scorecard' ? 'scorecard (model-labelled)' : source}: ${verdict}`,
        ...notes.map((note) => note.replace(/^/gm, '  ')),
      ]),
      ...(skipped.length > 0 ? [`not run: ${skipped.join(', ')}`] : []),
      `Now: ${state}. See sametick director next.`,
    ].join('\n'),
});

const run = defineCommand({
  name: 'director run',
  summary: 'take an idea through rounds of brief, scope, plan, execute and validate with a coding agent',
  mcp: false,
  args: z.object({
    idea: z.string().describe('a text file or, with --transcriber, a recording'),
    transcriber: z
      .string()
      .min(1)
      .optional()
      .describe('a shell command that prints the words of the file named by SAMETICK_RECORDING'),
    agent: z
      .string()
      .min(1)
      .describe('a shell command that reads a prompt on standard input, works in the project and ends'),
    scorer: z
      .string()
      .min(1)
      .optional()
      .describe(
        'the command that scores, in a folder with only the brief and the pictures (default: the agent)',
      ),
    rounds: z.int().min(1).max(1000).default(8).describe('stop after this many rounds'),
    minutes: z.number().positive().max(1440).default(60).describe('the time allowed for one step'),
    fresh: z.boolean().optional().describe('begin from the brief, whatever is under way'),
    project,
  }),
  run: async (options, context) => (await import('./run.js')).runDirector(options, context),
  format: ({ ok, state, rounds }) =>
    [
      ok ? 'released' : `not released: stopped in ${state}; the same command goes on from here`,
      table([
        ['round', 'tests', 'gates'],
        ...rounds.map(({ gates, tests }, index) => [
          index + 1,
          tests,
          gates.map(({ gate, verdict }) => `[${gate}]: ${verdict}`).join('  '),
        ]),
      ]),
      ...(rounds.at(-1)?.gates.at(-1)?.problems ?? []),
    ].join('\n'),
});

export const DIRECTOR = [start, next, report, test, drop, pictures, score, gate, run];
