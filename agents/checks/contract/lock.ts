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

/** Locks a contract on first use, and refuses it once it has changed. */
export async function requireLock(
  path: string,
  digest: string,
  options: LockOptions,
): Promise<'held' | 'made'> {
  const folder = process.env.SAMETICK_LOCKS || join(homedir(), '.sametick', 'locks');
  const contract = realpathSync(path);
  const lock = join(folder, `${sha256(contract).slice(0, 32)}.json`);
  const locked =
    options.sha256 ??
    (!options.relock && existsSync(lock) ? readAs(lockSchema, await readJson(lock), lock).sha256 : undefined);
  if (locked?.toLowerCase() === digest) return 'held';
  if (locked !== undefined)
    throw new UsageError(
      `${path} was edited after it was locked (its SHA-256 is ${digest}, not ${locked}); undo the edit or, if its owner agrees, ${options.sha256 ? 'change --sha256' : 'pass --relock'}`,
    );
  await writeAtomically(lock, JSON.stringify({ sametick: 1, contract, sha256: digest }));
  return 'made';
}
