import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { digest } from '../../kernel/data/hasher.js';

/** Output, records and prose. */
const NOT_INPUT = /(^|\/)(\.|node_modules$)|^(dist|director)$|^[^/]+\.(md|txt|log)$/;
const TESTS = /^(tapes\/|test\/|pictures\/|(contract|playtest)\.json$)/;

/** `game` covers what pictures show: code and assets. `whole` adds what checks read: tapes, tests and the contract. */
export async function digestsOf(project: string): Promise<{ game: string; whole: string }> {
  const game: string[] = [];
  const tests: string[] = [];
  const seen: Set<string> = new Set();
  async function visit(name: string): Promise<void> {
    const path = join(project, name);
    const info = await stat(path).catch(() => undefined);
    if (info?.isFile()) (TESTS.test(name) ? tests : game).push(name, digest([await readFile(path)]));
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
  return { game: digest(game), whole: digest([...game, ...tests]) };
}
