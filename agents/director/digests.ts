import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { digest } from '../../kernel/data/hasher.js';

/** Output, records and prose. */
const NOT_INPUT = /(^|\/)(\.|node_modules$)|^(dist|director)$|^[^/]+\.(md|txt|log)$/;
const TESTS = /^(tapes\/|test\/|pictures\/|(contract|playtest|playthrough)\.json$)/;
const MAX_NAMED = 5;

/** GateDigests by path in the project. */
type FileDigests = Readonly<Record<string, string>>;

interface GateDigests {
  /** Of what may be in the build. */
  readonly game: string;
  readonly gameFiles: FileDigests;
  /** Adds what checks read: tapes, tests and the contract. */
  readonly whole: string;
  readonly files: FileDigests;
}

export async function digestsOf(project: string): Promise<GateDigests> {
  const game: [string, string][] = [];
  const tests: [string, string][] = [];
  const seen = new Set<string>();
  async function visit(name: string): Promise<void> {
    const path = join(project, name);
    const info = await stat(path).catch(() => undefined);
    if (info?.isFile()) (TESTS.test(name) ? tests : game).push([name, digest([await readFile(path)])]);
    if (!info?.isDirectory()) return;
    const real = await realpath(path);
    if (seen.has(real)) return;
    seen.add(real);
    for (const entry of (await readdir(path)).sort()) {
      const child = name ? `${name}/${entry}` : entry;
      if (!NOT_INPUT.test(child)) await visit(child);
    }
  }
  await visit('');
  const all = [...game, ...tests];
  return {
    game: digest(game.flat()),
    gameFiles: Object.fromEntries(game),
    whole: digest(all.flat()),
    files: Object.fromEntries(all),
  };
}

/** The files that were edited, added or removed, for a message. */
export function nameChanges(before: FileDigests, after: FileDigests): string {
  const names = Object.keys({ ...before, ...after }).filter((name) => before[name] !== after[name]);
  const more = names.length - MAX_NAMED;
  return names.slice(0, MAX_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}
