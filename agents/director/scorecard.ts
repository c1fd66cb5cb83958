// Ten scores that a model gives to pictures of the game. They are an opinion; the director checks only that it is about this build.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { UsageError } from '../../kernel/data/errors.js';
import { digest } from '../../kernel/data/hasher.js';
import type { Context } from '../commands/command.js';
import type { Project } from '../project/project.js';
import { digestsOf, nameChanges } from './digests.js';
import { append, readJournal } from './journal.js';
import { type Scores, scoresSchema } from './score-parts.js';

const LEAST_SCORE = 2;
const LEAST_MEAN = 2.3;

/** `apart`: given by a call that saw only the brief and the pictures. */
const cardSchema = z.object({ labelledBy: z.string(), scores: scoresSchema, apart: z.boolean().optional() });

const recordSchema = z.object({
  /** Of the project's files but its tests, together and each by its path, and of the site that they build to. */
  digest: z.string(),
  files: z.record(z.string(), z.string()).optional(),
  build: z.string().optional(),
  /** Each picture's digest, by its path in the project. */
  pictures: z.record(z.string(), z.string()),
  card: cardSchema.optional(),
});

type ScorecardRecord = z.output<typeof recordSchema>;

const pathIn = (project: string) => join(project, 'director/results/scorecard.jsonl');

const withProject = async <T>(project: string, work: (opened: Project) => Promise<T>) =>
  (await import('../project/project.js')).withProject(project, work);

/** The pictures' paths are from the project's folder. */
export function takePictures(
  project: string,
  { progress }: Context,
): Promise<{ ok: boolean; pictures: string[]; report: string }> {
  return withProject(project, async (opened) => {
    const { digestBuild, shoot } = await import('./pictures.js');
    const { game, gameFiles: files } = await digestsOf(project);
    const { paths, problems } = await shoot(opened, progress);
    const pictures: Record<string, string> = {};
    for (const path of paths) pictures[path] = digest([await readFile(join(project, path))]);
    const ok = problems.length === 0;
    if (ok)
      await append(pathIn(project), { digest: game, files, build: await digestBuild(opened), pictures });
    return { ok, pictures: paths, report: problems.join('\n') };
  });
}

/** Names what has changed since the pictures were taken, if anything that they show has. */
async function changedSince(project: string, record: ScorecardRecord): Promise<string | undefined> {
  for (const [name, expected] of Object.entries(record.pictures))
    if (digest([await readFile(join(project, name)).catch(() => '')]) !== expected) return name;
  const { game, gameFiles } = await digestsOf(project);
  if (record.digest === game) return undefined;
  const { digestBuild } = await import('./pictures.js');
  // A project that no longer builds has changed too.
  const build = record.build && (await withProject(project, digestBuild).catch(() => undefined));
  if (build && build === record.build) return undefined;
  return record.files ? nameChanges(record.files, gameFiles) : 'the game';
}

export async function recordScores(project: string, card: z.output<typeof cardSchema>): Promise<void> {
  const last = (await readJournal(pathIn(project), recordSchema)).at(-1);
  const changed = last && (await changedSince(project, last));
  if (!last || changed)
    throw new UsageError(
      `there are no pictures of the game as it is now${changed ? ` (${changed} changed)` : ''}; run sametick director pictures, and score those`,
    );
  await append(pathIn(project), { ...last, card });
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
): Promise<{ isLow: boolean; isApart?: boolean; problems: string[] }> {
  const last = (await readJournal(pathIn(project), recordSchema)).findLast(({ card }) => card);
  const changed = last && (await changedSince(project, last));
  if (!last?.card || changed) {
    const cause = changed ? `the scores are stale: ${changed} changed since` : 'there are no scores';
    return {
      isLow: false,
      problems: [`${cause}; run sametick director pictures, then sametick director score`],
    };
  }
  const { scores, labelledBy, apart = false } = last.card;
  const problems = shortfalls(scores).map((problem) => `${problem} (model-labelled, by ${labelledBy})`);
  return { isApart: apart, isLow: problems.length > 0, problems };
}
