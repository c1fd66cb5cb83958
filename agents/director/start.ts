import { existsSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, join, relative, resolve } from 'node:path';
import { UsageError } from '../../kernel/data/errors.js';
import { isPhase } from './machine.js';
import { readProgress, send } from './progress.js';
import { ownerOf, type Specialist } from './specialists.js';
import { tapesIn } from './tapes.js';

/** A path as the director keeps it: from the project's folder, with forward slashes. */
export function projectPath(project: string, file: string): string {
  const path = relative(project, resolve(project, file)).replaceAll('\\', '/');
  if (path === '' || path.split('/')[0] === '..' || isAbsolute(path))
    throw new UsageError(`${file} is not a file in the project`);
  return path;
}

export function requireProject(project: string): void {
  if (!['src/game.ts', 'src/game.js', 'sametick.json'].some((name) => existsSync(join(project, name))))
    throw new UsageError(
      `${resolve(project)} has no src/game.ts; make a project with sametick new, and work in it or name it with --project`,
    );
}

/** The first word of the request that is the path of one of the project's files. */
const fileNamedIn = (project: string, request: string) =>
  request
    .match(/(?<![\w./-])(?:[\w-]+\/)*[\w-][\w.-]{0,200}\.\w+/g)
    ?.find((word) => existsSync(join(project, word)) && statSync(join(project, word)).isFile());

/** Code in src/ that the rules do not import is the page's, whatever its name: no replay would notice a fault in it. */
async function patchOwner(project: string, file: string): Promise<Specialist> {
  const owner = ownerOf(file);
  const path = join(project, file);
  if (owner !== 'gameplay' || !/\.([jt]sx?|css)$/.test(file) || !existsSync(path)) return owner;
  const opened = await (await import('../project/project.js')).openProject(project).catch(() => undefined);
  return !opened || opened.file.bundle.sources.includes(realpathSync(path)) ? owner : 'art';
}

/** A request is a patch if the game has a tape, and the director has built it or the request names a file. Any other is a fresh build. */
export async function start(
  project: string,
  request: string,
  options: { file?: string | undefined; fresh?: boolean | undefined },
): Promise<void> {
  requireProject(project);
  const progress = await readProgress(project);
  const { state } = progress;
  const named = options.fresh ? undefined : (options.file ?? fileNamedIn(project, request));
  if (!options.fresh && isPhase(state) && state !== 'patch')
    throw new UsageError(
      `a build is under way, in ${state}; go on with sametick director next, or begin again with --fresh`,
    );
  const isPatch =
    !options.fresh && (named !== undefined || state !== 'idle') && (await tapesIn(project)).length > 0;
  if (!options.fresh && !isPatch && state !== 'idle')
    throw new UsageError(
      'there is no tape in tapes/ to test a patch with; record one, or build the game again with --fresh',
    );
  const file = isPatch && named !== undefined ? projectPath(project, named) : undefined;
  const owner = file === undefined ? 'gameplay' : await patchOwner(project, file);
  const changes = isPatch
    ? { patch: { file, owner } }
    : { patch: undefined, features: [], phone: false, dropped: [] };
  const started = await send(project, progress, isPatch ? 'PATCH' : 'BUILD', {
    request,
    problems: [],
    ...changes,
  });
  if (!started)
    throw new UsageError('another process moved the project just now; see sametick director next');
}
