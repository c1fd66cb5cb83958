// What specialists tell the director. Each appends to a file of its own.
import { join } from 'node:path';
import { z } from 'zod';
import { append, readJournal } from './journal.js';
import type { Specialist } from './specialists.js';

export const VERDICTS = ['APPROVE', 'CONCERNS', 'REJECT'] as const;

export type GateVerdict = (typeof VERDICTS)[number];

const schema = z.object({
  verdict: z.enum(VERDICTS),
  note: z.string(),
  /** The progress's `entered`, which names one visit to a phase. */
  entered: z.number(),
  /** Of the project that was judged. */
  digest: z.string(),
});

const pathOf = (project: string, specialist: Specialist) =>
  join(project, `director/results/${specialist}.jsonl`);

export const appendResult = (project: string, specialist: Specialist, result: z.output<typeof schema>) =>
  append(pathOf(project, specialist), result);

export const readResults = (project: string, specialist: Specialist) =>
  readJournal(pathOf(project, specialist), schema);

export const strictest = (verdicts: readonly GateVerdict[]): GateVerdict =>
  VERDICTS.findLast((verdict) => verdicts.includes(verdict)) ?? 'APPROVE';
