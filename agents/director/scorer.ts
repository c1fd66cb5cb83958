// Has the pictures scored by a call that knows nothing of how the game was made.
import { copyFile, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { readAs, readJson } from '../project/files.js';
import type { Agent } from './agent.js';
import { scoresSchema } from './score-parts.js';
import { recordScores } from './scorecard.js';

const answerSchema = scoresSchema.extend({ model: z.string().min(1).max(200) });

const promptFor = (pictures: readonly string[]) => `You are judging a game that you did not make. Step: score.
Read brief.md, and study these pictures of the game. Use nothing outside this folder.

${pictures.map((path) => `- ${basename(path)}`).join('\n')}

Write scores.json: one JSON object with "model", your name, and a whole number for each key below.
Give 0 for absent, 1 for a placeholder, 2 for deliberate and 3 for excellent.

${Object.entries(scoresSchema.shape)
  .map(([key, { description }]) => `"${key}": ${description}`)
  .join('\n')}
`;

/** `pictures` are paths from the project's folder. */
export async function scoreApart(scorer: Agent, round: number, pictures: readonly string[]): Promise<void> {
  const { project } = scorer;
  const folder = await mkdtemp(join(tmpdir(), 'sametick-score-'));
  try {
    for (const path of ['director/brief.md', ...pictures])
      await copyFile(join(project, path), join(folder, basename(path)));
    await scorer.ask(round, 'score', promptFor(pictures), folder);
    const answer = await readJson(join(folder, 'scores.json'));
    const { model, ...scores } = readAs(answerSchema, answer, "the scorer's scores.json");
    await recordScores(project, { labelledBy: model, scores, apart: true });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
