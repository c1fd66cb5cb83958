// A contract's digest is kept outside the project, where whoever edits the game does not edit it in passing.
import { createHash } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { writeAtomically } from '../../../bindings/node/files.js';
import { isPlainObject } from '../../../kernel/data/data.js';
import { UsageError } from '../../../kernel/data/errors.js';
import { readAs, readJson } from '../../project/files.js';

const lockSchema = z.object({ sametick: z.literal(1), sha256: z.string() });
const sha256 = (text: string) => createHash('sha256').update(text).digest('hex');

/** Written by hand, because an object puts keys that are numbers first whatever their order. */
function sortedJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(sortedJson)}]`;
  if (!isPlainObject(value)) return JSON.stringify(value);
  return `{${Object.keys(value)
    .sort()
    .map((key) => `${JSON.stringify(key)}:${sortedJson(value[key])}`)}}`;
}

export const digestContract = (json: unknown): string => sha256(sortedJson(json));

export interface LockOptions {
  /** Accept the contract as it is now. */
  relock?: boolean | undefined;
  /** The digest that it must have, for a machine that keeps no locks. */
  sha256?: string | undefined;
}

function lockOf(contract: string): string {
  const folder = process.env.SAMETICK_LOCKS || join(homedir(), '.sametick', 'locks');
  return join(folder, `${sha256(realpathSync(contract)).slice(0, 32)}.json`);
}

/** Refuses a contract that has changed since it was locked. */
export async function isLocked(path: string, digest: string, options: LockOptions): Promise<boolean> {
  const lock = lockOf(path);
  const locked =
    options.sha256 ??
    (!options.relock && existsSync(lock) ? readAs(lockSchema, await readJson(lock), lock).sha256 : undefined);
  if (locked === undefined || locked.toLowerCase() === digest) return locked !== undefined;
  throw new UsageError(
    `${path} was edited after it was locked (its SHA-256 is ${digest}, not ${locked}); undo the edit or, if its owner agrees, ${options.sha256 ? 'change --sha256' : 'pass --relock'}`,
  );
}

/** Locks a contract, unless it is locked already. */
export async function requireLock(
  path: string,
  digest: string,
  options: LockOptions,
): Promise<'held' | 'made'> {
  if (await isLocked(path, digest, options)) return 'held';
  await writeAtomically(
    lockOf(path),
    JSON.stringify({ sametick: 1, contract: realpathSync(path), sha256: digest }),
  );
  return 'made';
}
