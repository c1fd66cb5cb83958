// This copy of sametick, as something that a project can depend on.
import { exec } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { cp, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { PACKAGE_ROOT } from '../../../bindings/node/files.js';
import { messageOf, UsageError } from '../../../kernel/data/errors.js';
import { LEFTOVERS } from './templates.js';

interface Manifest {
  readonly version: string;
  readonly files: readonly string[];
  readonly engines: object;
  readonly dependencies: Readonly<Record<string, string>>;
  readonly devDependencies: Readonly<Record<string, string>>;
}

export const OWN: Manifest = JSON.parse(readFileSync(join(PACKAGE_ROOT, 'package.json'), 'utf8'));
export const TARBALL = `sametick-${OWN.version}.tgz`;

/** Packs a copy with no scripts: npm 10 runs `prepare` even under --ignore-scripts, and an installed package cannot build itself. */
export async function packOwnPackage(): Promise<Uint8Array> {
  const copy = await mkdtemp(join(tmpdir(), 'sametick-pack-'));
  try {
    // Of a pattern, the folder above it is copied. npm then picks the files.
    for (const name of [...OWN.files.map((entry) => entry.replace(/\/\*.*/, '')), 'README.md', 'LICENSE']) {
      const from = join(PACKAGE_ROOT, name);
      const filter = (path: string) => path === from || !LEFTOVERS.has(basename(path));
      if (existsSync(from)) await cp(from, join(copy, name), { recursive: true, dereference: true, filter });
    }
    await writeFile(join(copy, 'package.json'), JSON.stringify({ ...OWN, scripts: undefined }, null, 2));
    await promisify(exec)('npm pack --loglevel=error --dry-run=false --pack-destination=.', { cwd: copy });
    return await readFile(join(copy, TARBALL));
  } catch (error) {
    throw new UsageError(
      `cannot pack sametick for the project (${messageOf(error).trim()}); name a tarball or a git URL with --sametick`,
    );
  } finally {
    await rm(copy, { recursive: true, force: true });
  }
}
