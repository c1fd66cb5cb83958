import { join, relative } from 'node:path';
import { z } from 'zod';
import { readText, writeAtomically } from '../../bindings/node/files.js';
import { messageOf, UsageError } from '../../kernel/data/errors.js';
import type { Expectation } from '../../kernel/tape/expect.js';
import type { Tape } from '../../kernel/tape/format.js';
import { formatTape } from '../../kernel/tape/write.js';

const MAX_JSON_BYTES = 4 << 20;

/** Checks data from a caller, and names the place of the first fault. */
export function readAs<Schema extends z.ZodType>(
  schema: Schema,
  data: unknown,
  name: string,
): z.output<Schema> {
  const parsed = schema.safeParse(data);
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues as [z.core.$ZodIssue];
  throw new UsageError(`${name}${path.length > 0 ? `, at ${z.core.toDotPath(path)}` : ''}: ${message}`);
}

export function parseJson(text: string, name: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new UsageError(`${name} is not valid JSON (${messageOf(error)})`);
  }
}

export const readJson = async (path: string): Promise<unknown> =>
  parseJson(await readText(path, MAX_JSON_BYTES), path);

/** The shorter of the two ways to name a file. */
export const shortPath = (path: string): string =>
  relative('.', path).length < path.length ? relative('.', path) : path;

/** Writes one piece of evidence, and returns its path. */
export async function saveEvidence(
  folder: string,
  name: string,
  contents: Tape | Uint8Array | string,
): Promise<string> {
  const path = join(folder, name.replace(/[^\p{L}\p{N}._-]+/gu, '-'));
  await writeAtomically(
    path,
    typeof contents === 'string' || contents instanceof Uint8Array ? contents : formatTape(contents),
  );
  return shortPath(path);
}

/** A recorded tape that says what it shows, and claims at its end what should have held. */
export function annotate(
  { inputs, build, hashes, ...head }: Tape,
  note: string,
  expect?: readonly Expectation[],
): Tape {
  return {
    ...head,
    note,
    inputs,
    expect: expect?.map((claim) => ({ tick: head.ticks, ...claim })),
    build,
    hashes,
  };
}
