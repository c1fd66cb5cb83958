import { mkdir, readFile, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import writeFileAtomic from 'write-file-atomic';
import { messageOf, UsageError } from '../../kernel/data/errors.js';

/** The folder that holds sametick's package.json. */
export const PACKAGE_ROOT = fileURLToPath(new URL('../../../', import.meta.url));

const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file; check the path',
  EACCES: 'permission is denied',
};

export async function requireFile(path: string, maxBytes = Infinity): Promise<void> {
  const info = await stat(path).catch((error: NodeJS.ErrnoException) => {
    throw new UsageError(`cannot read ${path}: ${REASONS[error.code ?? ''] ?? error.message}`);
  });
  if (info.isDirectory()) throw new UsageError(`cannot read ${path}: it is a folder; name a file in it`);
  if (info.size > maxBytes) throw new UsageError(`${path} is larger than the limit of ${maxBytes >>> 20} MB`);
}

/** UTF-8, with or without a byte order mark. */
export async function readText(path: string, maxBytes?: number): Promise<string> {
  await requireFile(path, maxBytes);
  const bytes = await readFile(path);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new UsageError(`${path} is not UTF-8 text; save it as UTF-8`);
  }
}

/** Windows cannot replace a file while a reader, an indexer or a virus scanner has it open. */
const isHeld = ({ syscall, code = '' }: NodeJS.ErrnoException) =>
  syscall === 'rename' && ['EPERM', 'EACCES', 'EBUSY'].includes(code);
const HELD_PATIENCE_MS = 5000;

async function replaceFile(path: string, bytes: Buffer): Promise<void> {
  const deadline = performance.now() + HELD_PATIENCE_MS;
  for (; ; await sleep(50)) {
    try {
      return await writeFileAtomic(path, bytes);
    } catch (error) {
      if (!isHeld(error as Error)) throw error;
      if (performance.now() > deadline)
        throw new Error(`${messageOf(error)}; close the program that has it open`);
    }
  }
}

/** The file is replaced whole or not at all. */
export async function writeAtomically(path: string, contents: string | Uint8Array): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    await replaceFile(path, Buffer.from(contents));
  } catch (error) {
    throw new UsageError(`cannot write ${path}: ${messageOf(error)}`);
  }
}
