import { resolve } from 'node:path';
import { sametick } from 'sametick/vite';
import { build } from 'vite';
import { peerFallback } from '../../dist/bindings/node/bundle.js';

/** A minified build of a page script, as a game's own project would make it. Returns its folder. */
export async function buildSite(folder, name, game, page, { workerPlugins = [], ...options } = {}) {
  const root = resolve(
    folder.write(`${name}/index.html`, `<script type="module" src="/@page"></script>`),
    '..',
  );
  const entry = {
    name: 'page',
    enforce: 'pre',
    resolveId: (id) => (id === '/@page' ? { id: resolve(page), moduleSideEffects: true } : null),
  };
  const plugins = [entry, sametick({ game: resolve(game), ...options }), peerFallback()];
  await build({
    root,
    configFile: false,
    logLevel: 'silent',
    mode: 'production',
    plugins,
    worker: { plugins: () => workerPlugins },
  });
  return `${root}/dist`;
}
