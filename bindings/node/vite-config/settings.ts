// What a game takes from its project's Vite configuration. Every host reads it as `vite build` does, so all run one game.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { ResolvedConfig } from 'vite';
import { messageOf, UsageError } from '../../../kernel/data/errors.js';
import { isPlainConfig } from './plain.js';

export interface ViteSettings {
  readonly root: string;
  readonly mode: string;
  /** Absent where the project has no configuration, or a plain one. */
  readonly config?: ResolvedConfig;
}

/** Marks a configuration that is only being read, in which sametick's plugin must not read it again. */
export const READER = 'sametick:read-config';

const CONFIG_NAMES = ['js', 'mjs', 'ts', 'cjs', 'mts', 'cts'].map((extension) => `vite.config.${extension}`);

const configIn = (folder: string) => CONFIG_NAMES.map((name) => join(folder, name)).find(existsSync);
const gameMode = () => process.env.SAMETICK_MODE || 'production';

/** From a folder up to that of its package. A configuration above that, or above a loose file, is someone else's. */
function foldersOfPackage(start: string): string[] {
  const folders: string[] = [];
  for (let folder = start; folder !== folders.at(-1); folder = dirname(folder)) {
    folders.push(folder);
    if (existsSync(join(folder, 'package.json'))) return folders;
  }
  return [start];
}

/** The Vite configuration file nearest to a game file, within its package. */
export function findConfigFile(gameFile: string): string | undefined {
  return foldersOfPackage(dirname(resolve(gameFile)))
    .map(configIn)
    .find(Boolean);
}

async function resolveForBuild(configFile: string, mode: string): Promise<ResolvedConfig> {
  const { loadConfigFromFile, resolveConfig } = await import('vite');
  // Vite and configuration files take this from the process, where each host has set its own.
  const { NODE_ENV } = process.env;
  process.env.NODE_ENV = 'production';
  try {
    const folder = dirname(configFile);
    const loaded = await loadConfigFromFile({ command: 'build', mode }, configFile, folder, 'silent');
    const { root = '.', plugins = [], ...rest } = loaded?.config ?? {};
    // A relative root is meant from the project's folder, which need not be this process's.
    const own = { root: resolve(folder, root), mode, plugins: [{ name: READER }, plugins] };
    return await resolveConfig({ ...rest, ...own, configFile: false, logLevel: 'silent' }, 'build');
  } catch (error) {
    const cause = stripVTControlCharacters(messageOf(error)).trim();
    throw new UsageError(`cannot load ${relative('.', configFile)}, which the game file follows: ${cause}`);
  } finally {
    if (NODE_ENV === undefined) delete process.env.NODE_ENV;
    else process.env.NODE_ENV = NODE_ENV;
  }
}

/** Loads take turns, as each borrows `NODE_ENV`. */
let lastLoad: Promise<unknown> = Promise.resolve();

export async function readSettings(configFile: string): Promise<ViteSettings> {
  const mode = gameMode();
  if (isPlainConfig(configFile, await readFile(configFile, 'utf8')))
    return { root: dirname(configFile), mode };
  const load = lastLoad.then(() => resolveForBuild(configFile, mode));
  lastLoad = load.catch(() => {});
  const config = await load;
  return { root: config.root, mode, config };
}

/** For a configuration that was given in code, and so is in no file. */
export function settingsOf(config: ResolvedConfig): ViteSettings {
  return { root: config.root, mode: gameMode(), config };
}

/** A game with no configuration in its package, as in a monorepo, follows that of the folder where the command runs. */
export async function findSettings(gameFile: string): Promise<ViteSettings> {
  const configFile = findConfigFile(gameFile) ?? configIn(process.cwd());
  if (configFile) return readSettings(configFile);
  return { root: foldersOfPackage(dirname(resolve(gameFile))).at(-1) as string, mode: gameMode() };
}
