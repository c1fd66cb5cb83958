// Append-only files of JSON lines. Any number of processes may append at once, and any may be killed, with no lock to go stale.
import { mkdir, open, readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { z } from 'zod';
import { messageOf, UsageError } from '../../kernel/data/errors.js';

const VERSION = 1;

export async function append(path: string, record: object): Promise<void> {
  // One write, which the system keeps whole against other appenders. Its first newline ends a line that a kill cut short.
  const bytes = Buffer.from(`\n${JSON.stringify({ v: VERSION, ...record })}`);
  try {
    await mkdir(dirname(path), { recursive: true });
    const file = await open(path, 'a');
    try {
      if ((await file.write(bytes)).bytesWritten < bytes.length) throw new Error('the disk is full');
      await file.sync();
    } finally {
      await file.close();
    }
  } catch (error) {
    throw new UsageError(`cannot write ${path}: ${messageOf(error)}`);
  }
}

/** A line that is not JSON was cut short before its writer was told of success, and is passed over. */
export async function readJournal<Schema extends z.ZodType>(
  path: string,
  schema: Schema,
): Promise<z.output<Schema>[]> {
  const bytes = await readFile(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT') return new Uint8Array();
    throw new UsageError(`cannot read ${path}: ${error.message}`);
  });
  // Not strict, because a cut may fall inside a character.
  const lines = new TextDecoder().decode(bytes).split('\n');
  return lines.flatMap((line, index) => {
    let record: { v?: unknown } | null;
    try {
      record = JSON.parse(line);
    } catch {
      return [];
    }
    const place = `${path}:${index + 1}`;
    if (Number(record?.v) > VERSION)
      throw new UsageError(`${place} was written by a later sametick; upgrade it`);
    const parsed = schema.safeParse(record);
    if (parsed.success) return [parsed.data];
    throw new UsageError(
      `${place} is not a record that the director wrote; restore the file from version control, or delete that line`,
    );
  });
}
