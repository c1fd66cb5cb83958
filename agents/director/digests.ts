import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { digest } from '../../kernel/data/hasher.js';
import { listFiles } from '../project/list-files.js';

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
  for (const path of listFiles(project, (each) => NOT_INPUT.test(each)))
    (TESTS.test(path) ? tests : game).push([path, digest([await readFile(join(project, path))])]);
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
