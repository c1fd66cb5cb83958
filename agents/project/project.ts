// A game as the checks find it: a Vite project with its own page, or a bare game file behind the default page.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { GameFile } from '../../bindings/node/game-file.js';
import { UsageError } from '../../kernel/data/errors.js';
import type { BuiltPage } from './build-page.js';
import { readAs, readJson, shortPath } from './files.js';
import { listFiles } from './list-files.js';
import { openTape, type TapeFile } from './tapes.js';

const limit = z.number().min(0).optional();
const budget = z
  .strictObject({
    calls: limit,
    triangles: limit,
    geometries: limit,
    textures: limit,
    textureMB: limit,
    downloadMB: limit,
    tickMs: limit,
  })
  .optional();

const settingsSchema = z.strictObject({
  sametick: z.literal(1, 'this release reads "sametick": 1'),
  game: z.string().optional(),
  budgets: z.strictObject({ desktop: budget, mobile: budget }).optional(),
  look: z
    .strictObject({
      tape: z.string().optional(),
      ticks: z.array(z.int().min(0)).min(1).optional(),
      unseen: z.array(z.string()).optional(),
    })
    .optional(),
  playtest: z.strictObject({ script: z.string().optional(), phoneScript: z.string().optional() }).optional(),
});

type ProjectSettings = z.output<typeof settingsSchema>;
type BuildMode = 'test' | 'production';

/** A folder with neither has no page of its own yet. */
const PAGE_FILES = /^(index\.html$|vite\.config\.)/;
/** What a game without a tape is watched for. */
const IDLE_SECONDS = 2;

export class Project {
  readonly #builds = new Map<BuildMode, Promise<BuiltPage>>();

  constructor(
    readonly root: string,
    readonly file: GameFile,
    readonly settings: ProjectSettings,
    /** It has no page of its own. */
    readonly bare: boolean,
  ) {}

  path(name: string): string {
    return shortPath(resolve(this.root, name));
  }

  /** Where a check leaves its tapes and pictures. */
  evidence(check: string, out = evidenceFolder(this.root)): string {
    return join(out, check);
  }

  /** The tape named, else the project's own, else a short one with no input. */
  tape(path?: string): Promise<TapeFile> {
    const { game } = this.file;
    const own =
      this.settings.look?.tape ??
      (!this.bare && existsSync(this.path('tapes/win.json')) ? 'tapes/win.json' : undefined);
    return openTape(
      path ??
        (own && this.path(own)) ?? { sametick: 1, game: game.name, ticks: IDLE_SECONDS * game.tickRate },
      game,
    );
  }

  /** The folder of a build, made once. A test build has the test hooks. */
  async build(mode: BuildMode): Promise<string> {
    const { buildPage, buildProject } = await import('./build-page.js');
    const built =
      this.#builds.get(mode) ??
      (this.bare || !readdirSync(this.root).some((name) => PAGE_FILES.test(name))
        ? buildPage(this.file.bundle.file, { conventions: mode === 'test' })
        : buildProject(this.root, mode));
    this.#builds.set(mode, built);
    return (await built).folder;
  }

  /** Each file of a build but its source maps: its path in the site, and its contents. */
  async readBuild(mode: BuildMode): Promise<[string, Uint8Array][]> {
    const folder = await this.build(mode);
    return listFiles(folder, (path) => path.endsWith('.map')).map((path) => [
      path,
      readFileSync(join(folder, path)),
    ]);
  }

  /** Removes the builds. */
  async close(): Promise<void> {
    for (const built of await Promise.allSettled(this.#builds.values()))
      if (built.status === 'fulfilled') built.value.remove();
    this.#builds.clear();
  }
}

/** `path` is a project's folder or a bare game file. */
export function locateProject(path: string): { bare: boolean; root: string } {
  const bare = !statSync(path, { throwIfNoEntry: false })?.isDirectory();
  return { bare, root: resolve(bare ? dirname(path) : path) };
}

export const evidenceFolder = (root: string): string => join(root, '.sametick');

export async function openProject(path = '.'): Promise<Project> {
  const { bare, root } = locateProject(path);
  const settingsPath = shortPath(join(root, 'sametick.json'));
  const settings = readAs(
    settingsSchema,
    existsSync(settingsPath) ? await readJson(settingsPath) : { sametick: 1 },
    settingsPath,
  );
  const named = bare ? resolve(path) : settings.game;
  const game = named ?? ['src/game.ts', 'src/game.js'].find((name) => existsSync(join(root, name)));
  if (!game)
    throw new UsageError(
      `${root} has no src/game.ts; name a project's folder or a game file, or set "game" in sametick.json`,
    );
  return new Project(root, await GameFile.open(shortPath(resolve(root, game))), settings, bare);
}

export async function withProject<T>(
  path: string | undefined,
  work: (project: Project) => Promise<T>,
): Promise<T> {
  const project = await openProject(path);
  try {
    return await work(project);
  } finally {
    await project.close();
  }
}
