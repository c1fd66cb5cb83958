// The only code that writes director/progress.jsonl. Every record is a transition of the machine.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { z } from 'zod';
import { UsageError, unknownName } from '../../kernel/data/errors.js';
import { append, readJournal } from './journal.js';
import { type DirectorEvent, nextState, STATES } from './machine.js';
import { SPECIALISTS } from './specialists.js';

const schema = z.object({
  revision: z.int().min(0),
  state: z.enum(STATES),
  /** The revision at which this state was entered. */
  entered: z.int(),
  request: z.string(),
  patch: z.object({ file: z.string().optional(), owner: z.enum(SPECIALISTS) }).optional(),
  /** What the brief has asked for at any gate of this build. A later edit of the brief takes nothing back. */
  features: z.array(z.string()).optional(),
  phone: z.boolean().optional(),
  dropped: z.array(z.object({ feature: z.string(), reason: z.string() })).optional(),
  /** What the last gate found. */
  problems: z.array(z.string()),
  id: z.string(),
});

export type ProgressRecord = z.output<typeof schema>;

const IDLE: ProgressRecord = { revision: 0, state: 'idle', entered: 0, request: '', problems: [], id: '' };
const pathIn = (project: string) => join(project, 'director/progress.jsonl');

/** Of the records that claim one revision, the first in the file counts. The others lost a race. */
async function history(project: string): Promise<ProgressRecord[]> {
  const kept = [IDLE];
  for (const record of await readJournal(pathIn(project), schema)) {
    if (record.revision > kept.length)
      throw new UsageError(
        `${pathIn(project)} has lost revision ${kept.length}; restore it from version control, or delete it to start again`,
      );
    if (record.revision === kept.length) kept.push(record);
  }
  return kept;
}

export async function readProgress(project: string): Promise<ProgressRecord> {
  return (await history(project)).at(-1) ?? IDLE;
}

/** Applies an event to the progress that the caller saw. Returns undefined, and changes nothing, if another process moved first. */
export async function send(
  project: string,
  from: ProgressRecord,
  event: DirectorEvent,
  changes: Partial<Pick<ProgressRecord, 'request' | 'patch' | 'problems' | 'features' | 'phone' | 'dropped'>>,
): Promise<ProgressRecord | undefined> {
  const revision = from.revision + 1;
  const state = nextState(from.state, event);
  const entered = state !== from.state || event === 'BUILD' || event === 'PATCH' ? revision : from.entered;
  const record = { ...from, ...changes, revision, state, entered, id: randomUUID() };
  await append(pathIn(project), { event, ...record });
  return (await history(project))[revision]?.id === record.id ? record : undefined;
}

export const droppedLines = ({ dropped = [] }: ProgressRecord): string[] =>
  dropped.map(({ feature, reason }) => `"${feature}" was dropped: ${reason}`);

export async function dropFeature(project: string, feature: string, reason: string): Promise<void> {
  const progress = await readProgress(project);
  const { features = [], dropped = [] } = progress;
  if (features.length === 0)
    throw new UsageError('no approved brief lists a feature; edit director/brief.md instead');
  if (!features.includes(feature)) throw new UsageError(unknownName('feature', feature, features));
  const others = dropped.filter((drop) => drop.feature !== feature);
  if (!(await send(project, progress, 'DROP', { dropped: [...others, { feature, reason }] })))
    throw new UsageError('another process moved the project just now; try again');
}
