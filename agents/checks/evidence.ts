// Each check leaves a record of its result and of the code that it saw, for the report.
import { messageOf } from '../../kernel/data/errors.js';
import { type Digests, digestProject } from '../project/digests.js';
import { saveEvidence } from '../project/files.js';
import type { Project } from '../project/project.js';

export const RECORD_FILE = 'result.json';

export interface CheckRecord<Result = unknown> {
  readonly sametick: 1;
  readonly digests: Digests;
  readonly takenAt: string;
  readonly result?: Result;
  /** Why there is no result. */
  readonly error?: string;
}

/** Runs a check that writes into its own folder. Whatever happens, no older record is left standing for it. */
export async function recorded<Result>(
  project: Project,
  check: string,
  out: string | undefined,
  work: (folder: string) => Promise<Result>,
): Promise<Result> {
  const folder = project.evidence(check, out);
  const head = {
    sametick: 1,
    digests: await digestProject(project, out),
    takenAt: new Date().toISOString(),
  } as const;
  const save = (record: CheckRecord) => saveEvidence(folder, RECORD_FILE, JSON.stringify(record));
  await save({ ...head, error: 'it was stopped before it ended' });
  try {
    const result = await work(folder);
    await save({ ...head, result });
    return result;
  } catch (error) {
    await save({ ...head, error: messageOf(error) });
    throw error;
  }
}
