// The entry of a job's thread. It loads the game from the main thread's bundle, and answers each job. A throw ends it.
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import { type Desync, reportDesync } from '../../../kernel/net/server/desync.js';
import { writeAtomically } from '../../node/files.js';
import { GameFile } from '../../node/game-file.js';
import { judge, type Submission, type Verdict } from './judge.js';

interface DesyncJob {
  readonly kind: 'desync';
  readonly desync: Desync;
  readonly tapeFile: string;
  /** Of the report. */
  readonly path: string;
}

export type Job = DesyncJob | ({ readonly kind: 'referee' } & Submission);

export interface Answers {
  /** The report's summary. */
  desync: string;
  referee: Verdict;
}

async function saveReport(file: GameFile, { desync, tapeFile, path }: DesyncJob): Promise<string> {
  const report = await reportDesync(await file.load(), await readFile(tapeFile), desync);
  await writeAtomically(path, JSON.stringify({ ...report, tape: basename(tapeFile) }));
  return report.summary;
}

const file = new GameFile(workerData);
parentPort?.on('message', async (job: Job) =>
  parentPort?.postMessage(await (job.kind === 'desync' ? saveReport(file, job) : judge(file, job))),
);
