import { resolve } from 'node:path';
import { normalizePath, type Plugin, type ResolvedConfig } from 'vite';
import { requireKnownKeys, UsageError } from '../../kernel/data/errors.js';
import { findInexactPower } from '../node/exact-syntax.js';
import { PACKAGE_ROOT } from '../node/files.js';
import { READER } from '../node/vite-config/settings.js';
import { defaultConfig, mapOptions } from './default-config.js';
import { DevServer } from './dev-server.js';
import { isVitest, settingsFor, warnOfEnv } from './game-settings.js';
import {
  extensionsModule,
  flavoursModule,
  INLINE_MODULE,
  linkedGameModule,
  nodeModule,
  STAND_INS,
} from './linked-game.js';
import { Linker } from './linker.js';

export interface PluginOptions {
  /** The game file, from Vite's root. */
  game: string;
  /** Lets a build use `start({ worker: false })`, at the cost of a second copy of the kernel. */
  inline?: boolean;
  /** Keeps the globals that outside playtest tools read in a production build. They are always there in development and in `--mode test`. */
  conventions?: boolean;
  /** `false` leaves the overlay, and the replay after an edit, out of development. A build never holds them. */
  devtools?: boolean;
  /** Where the overlay saves tapes, from Vite's root. Default `tapes`. */
  tapes?: string;
}

/** Links a game file to `start()`: bundled with exact maths, with its assets and its own flavour of Rapier. */
export function sametick(options: PluginOptions): Plugin {
  requireKnownKeys('option of the sametick plugin', options, [
    'game',
    'inline',
    'conventions',
    'devtools',
    'tapes',
  ]);
  if (typeof options?.game !== 'string')
    throw new UsageError(
      "the sametick plugin needs the game's file, as in sametick({ game: 'src/game.ts' })",
    );
  let config: ResolvedConfig;
  let linker: Linker;
  let server: DevServer | undefined;

  const link = (): Plugin => ({
    name: 'sametick',
    enforce: 'pre',
    resolveId: {
      // A sample game inside the package has no installation of its own.
      filter: { id: /^sametick(\/|$)/ },
      async handler(id, importer) {
        return (await this.resolve(id, importer)) ?? this.resolve(id, `${PACKAGE_ROOT}package.json`);
      },
    },
    async load(idWithQuery, context) {
      const [id, query] = idWithQuery.split('?');
      if (id === STAND_INS.inline) return server || options.inline ? INLINE_MODULE : null;
      if (id === STAND_INS.extensions) {
        const devtools =
          server && options.devtools !== false
            ? { project: linker.path, game: (await linker.open().catch(() => {}))?.game }
            : undefined;
        const testHooks = Boolean(server || config.mode === 'test' || options.conventions);
        return extensionsModule(devtools, testHooks);
      }
      const inNode = id === linker.path && !query && (context?.ssr || (server && isVitest(config)));
      if (id !== STAND_INS.game && id !== STAND_INS.flavours && !inNode) return null;
      const file = await linker.open();
      for (const source of linker.files)
        if (source !== id && !source.includes('/node_modules/')) this.addWatchFile(source);
      if (id === STAND_INS.flavours) return flavoursModule(file);
      if (inNode) return nodeModule(file);
      return linkedGameModule(file, (name, source) =>
        server
          ? JSON.stringify(server.assetUrl(name))
          : `import.meta.ROLLUP_FILE_URL_${this.emitFile({ type: 'asset', name: `${name}.bin`, source })}`,
      );
    },
    generateBundle(_, bundle) {
      for (const chunk of Object.values(bundle)) {
        const power =
          chunk.type === 'chunk' && chunk.moduleIds.includes(STAND_INS.game) && findInexactPower(chunk.code);
        if (power)
          this.error(
            `the simulation's chunk holds \`${power}\`, which engines round differently; remove the plugin or minifier setting that wrote it`,
          );
      }
    },
  });

  return {
    ...link(),
    config: (given, { command }) => ({
      ...defaultConfig(given, command),
      worker: { format: 'es', plugins: () => [link()], rolldownOptions: mapOptions(given) },
    }),
    async configResolved(resolved) {
      if (resolved.plugins.some(({ name }) => name === READER)) return;
      config = resolved;
      const path = normalizePath(resolve(config.root, options.game));
      linker = new Linker(path, await settingsFor(path, config), (file) => warnOfEnv(file, config));
    },
    configureServer(vite) {
      server = new DevServer(vite, linker, resolve(config.root, options.tapes ?? 'tapes'));
    },
    watchChange: (id, { event }) => linker.changed(id, event === 'create'),
    hotUpdate(update) {
      return this.environment.name === 'client' ? server?.update(update) : undefined;
    },
  };
}

export default sametick;
