import { dirname, join, resolve } from 'node:path';
import { normalizePath, type Plugin, searchForWorkspaceRoot } from 'vite';
import { requireKnownKeys, UsageError } from '../../kernel/errors.js';
import { assetFile } from '../node/assets.js';
import { findInexactPower } from '../node/exact-syntax.js';
import { PACKAGE_ROOT } from '../node/files.js';
import { GameFile } from '../node/game-file.js';
import { flavoursModule, INLINE_MODULE, linkedGameModule, nodeModule } from './linked-game.js';

export interface PluginOptions {
  /** The game file, from Vite's root. */
  game: string;
  /** Lets a build use `start({ worker: false })`, at the cost of a second copy of the kernel. */
  inline?: boolean;
}

const own = (path: string) => normalizePath(join(PACKAGE_ROOT, 'dist/bindings', path));
const [LINKED_GAME, FLAVOURS, INLINE] = ['worker/game.js', 'page/flavours.js', 'page/inline.js'].map(own);

/** Links a game file to `start()`: bundled with exact maths, with its assets and its own flavour of Rapier. */
export function sametick(options: PluginOptions): Plugin {
  requireKnownKeys('option of the sametick plugin', options ?? {}, ['game', 'inline']);
  if (typeof options?.game !== 'string')
    throw new UsageError("the sametick plugin needs the game's file, as in sametick({ game: 'src/game.ts' })");
  let path = options.game;
  let serving = false;
  let opened: Promise<GameFile> | undefined;
  /** The game's sources and assets. A failed build keeps the last list, so that the mend is noticed. */
  let watched = new Set<string>();

  const open = () =>
    (opened ??= GameFile.open(path).then((file) => {
      const assets = Object.values(file.game.assets).map((asset) => assetFile(asset, dirname(path)));
      watched = new Set([...file.bundle.sources, ...assets].map(normalizePath));
      return file;
    }));

  const link = (): Plugin => ({
    name: 'sametick',
    enforce: 'pre',
    async load(idWithQuery, context) {
      const [id, query] = idWithQuery.split('?');
      if (id === INLINE) return serving || options.inline ? INLINE_MODULE : null;
      if (id !== LINKED_GAME && id !== FLAVOURS && !(context?.ssr && id === path && !query)) return null;
      const file = await open();
      for (const source of watched) if (!source.includes('/node_modules/')) this.addWatchFile(source);
      if (id === FLAVOURS) return flavoursModule(file);
      if (id === path) return nodeModule(file, own('node/game-file.js'));
      return linkedGameModule(file, (name, source) =>
        serving
          ? JSON.stringify(`data:application/octet-stream;base64,${Buffer.from(source).toString('base64')}`)
          : `import.meta.ROLLUP_FILE_URL_${this.emitFile({ type: 'asset', name: `${name}.bin`, source })}`,
      );
    },
    generateBundle(_, bundle) {
      for (const chunk of Object.values(bundle)) {
        const power = chunk.type === 'chunk' && chunk.moduleIds.includes(LINKED_GAME as string) && findInexactPower(chunk.code);
        if (power)
          this.error(
            `the simulation's chunk holds \`${power}\`, which engines round differently; remove the plugin or minifier setting that wrote it`,
          );
      }
    },
  });

  return {
    ...link(),
    config: (config, { command }) => ({
      // Relative addresses work from any subpath.
      ...(command === 'build' && { base: config.base ?? './' }),
      build: { sourcemap: config.build?.sourcemap ?? true },
      worker: { format: 'es', plugins: () => [link()] },
      optimizeDeps: { exclude: ['sametick'], include: ['sametick > @jridgewell/trace-mapping', 'sametick > comlink', 'sametick > fflate'] },
      server: { fs: { allow: [searchForWorkspaceRoot(resolve(config.root ?? '.')), PACKAGE_ROOT] } },
    }),
    configResolved(config) {
      path = normalizePath(resolve(config.root, options.game));
      serving = config.command === 'serve';
    },
    watchChange(id) {
      if (watched.has(id) || watched.size === 0) opened = undefined;
    },
  };
}

export default sametick;
