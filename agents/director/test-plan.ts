// What must hold of the game. The plan only grows, and a gate fails while a tape that it names is missing.
import { join } from 'node:path';
import { z } from 'zod';
import { append, readJournal } from './journal.js';

const schema = z.object({ claim: z.string(), tape: z.string().optional() });

type PlannedTest = z.output<typeof schema>;

const pathIn = (project: string) => join(project, 'director/test-plan.jsonl');

/** A claim that was added again keeps its place, and takes the newer tape. */
export async function readTestPlan(project: string): Promise<PlannedTest[]> {
  const tests = new Map<string, PlannedTest>();
  for (const test of await readJournal(pathIn(project), schema))
    if (test.tape || !tests.has(test.claim)) tests.set(test.claim, test);
  return [...tests.values()];
}

export const planTest = (project: string, test: PlannedTest) => append(pathIn(project), test);

export const testLines = (tests: readonly PlannedTest[]) =>
  tests.map(({ claim, tape }) => `- ${claim}${tape ? ` (${tape})` : ''}`);
