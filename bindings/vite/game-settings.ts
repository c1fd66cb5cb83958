// The dev server and Vitest have their own modes. The game is built as the command line and a server build it.
import type { ResolvedConfig } from 'vite';
import { show } from '../../kernel/data/errors.js';
import type { GameFile } from '../node/game-file.js';
import {
  findConfigFile,
  findSettings,
  readSettings,
  settingsOf,
  type ViteSettings,
} from '../node/vite-config/settings.js';

export const isVitest = ({ plugins }: ResolvedConfig): boolean =>
  plugins.some(({ name }) => name === 'vitest');

export async function settingsFor(game: string, config: ResolvedConfig): Promise<ViteSettings> {
  // Vitest may have a file of its own, which no other host reads.
  const own = isVitest(config) ? undefined : config.configFile;
  const configFile = own ?? findConfigFile(game) ?? config.configFile;
  if (configFile) return readSettings(configFile);
  // A tool that puts its own page around a game has no say in how that is built.
  return game.startsWith(`${config.root}/`) ? settingsOf(config) : findSettings(game);
}

/** A variable that the page and the rules see differently would otherwise be a puzzle. */
export function warnOfEnv({ bundle }: GameFile, { env, logger }: ResolvedConfig): void {
  for (const [name, value] of Object.entries(bundle.env))
    if (name !== 'SSR' && name !== 'BASE_URL' && value !== env[name])
      logger.warnOnce(
        `sametick: import.meta.env.${name} is ${show(value)} in the game file, unlike on this page. ` +
          'Every host builds the rules for production, or for SAMETICK_MODE; use params for what should vary.',
      );
}
