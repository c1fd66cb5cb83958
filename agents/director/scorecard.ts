// Ten scores that a model gives to pictures of the game. They are an opinion; the director checks only that it is about this build.
import { readFile } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import { z } from 'zod';
import { writeAtomically } from '../../bindings/node/files.js';
import { UsageError } from '../../kernel/data/errors.js';
import { digest } from '../../kernel/data/hasher.js';
import type { Context } from '../commands/command.js';
import { look } from '../commands/look.js';
import { digestsOf } from './digests.js';
import { append, readJournal } from './journal.js';
import { type Scores, scoresSchema } from './score-parts.js';

const LEAST_SCORE = 2;
const LEAST_MEAN = 2.3;

const recordSchema = z.object({
  /** Of the code and assets in the pictures. */
  digest: z.string(),
  /** Each picture's digest, by its path in the project. */
  pictures: z.record(z.string(), z.string()),
  card: z.object({ labelledBy: z.string(), scores: scoresSchema }).optional(),
});

type ScorecardRecord = z.output<typeof recordSchema>;

const pathIn = (project: string) => join(project, 'director/results/scorecard.jsonl');

export async function takePictures(
  project: string,
  context: Context,
): Promise<{ ok: boolean; pictures: string[]; report: string }> {
  const before = (await digestsOf(project)).game;
  const result = await look.run({ project }, context);
  const pictures: Record<string, string> = {};
  // Copies, because the next `look` replaces its own.
  for (const [index, path] of (look.pictures?.(result) ?? []).entries()) {
    const name = `.sametick/director/picture-${index + 1}.png`;
    const bytes = await readFile(path);
    await writeAtomically(join(project, name), bytes);
    pictures[name] = digest([bytes]);
  }
  if (result.ok) await append(pathIn(project), { digest: before, pictures });
  const paths = Object.keys(pictures).map((name) => relative('.', resolve(project, name)));
  return { ok: result.ok, pictures: paths, report: look.format(result) };
}

async function areFresh(project: string, { digest: pictured, pictures }: ScorecardRecord): Promise<boolean> {
  if (pictured !== (await digestsOf(project)).game) return false;
  for (const [name, expected] of Object.entries(pictures))
    if (digest([await readFile(join(project, name)).catch(() => '')]) !== expected) return false;
  return Object.keys(pictures).length > 0;
}

export async function recordScores(project: string, labelledBy: string, scores: Scores): Promise<void> {
  const last = (await readJournal(pathIn(project), recordSchema)).at(-1);
  if (!last || !(await areFresh(project, last)))
    throw new UsageError(
      'there are no pictures of the game as it is now; run sametick director pictures, and score those',
    );
  await append(pathIn(project), { ...last, card: { labelledBy, scores } });
}

export function shortfalls(scores: Scores): string[] {
  const parts = Object.entries(scores);
  const mean = parts.reduce((sum, [, score]) => sum + score, 0) / parts.length;
  return [
    ...parts.flatMap(([part, score]) =>
      score < LEAST_SCORE ? [`${part} is ${score}, below ${LEAST_SCORE}`] : [],
    ),
    ...(mean < LEAST_MEAN ? [`the mean is ${mean.toFixed(1)}, below ${LEAST_MEAN}`] : []),
  ];
}

export async function judgeScorecard(
  project: string,
): Promise<{ isFresh: boolean; isLow: boolean; problems: string[] }> {
  const last = (await readJournal(pathIn(project), recordSchema)).findLast(({ card }) => card);
  if (!last?.card || !(await areFresh(project, last))) {
    const cause = last
      ? 'the scores are stale: the game or its pictures changed since'
      : 'there are no scores';
    return {
      isFresh: false,
      isLow: false,
      problems: [`${cause}; run sametick director pictures, then sametick director score`],
    };
  }
  const { scores, labelledBy } = last.card;
  const problems = shortfalls(scores).map((problem) => `${problem} (model-labelled, by ${labelledBy})`);
  return { isFresh: true, isLow: problems.length > 0, problems };
}
