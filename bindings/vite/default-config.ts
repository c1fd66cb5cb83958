// What the plugin adds to a project's Vite configuration.
import { resolve } from 'node:path';
import { searchForWorkspaceRoot, type UserConfig } from 'vite';
import { PACKAGE_ROOT } from '../node/files.js';
import { findsThree } from './finds-three.js';

/** What the page and the worker import from packages. Vite would otherwise find them late, and load the page again. */
const PAGE_DEPENDENCIES = ['@jridgewell/trace-mapping', 'comlink', 'dequal', 'fflate', 'xstate'];
const THREE_DEPENDENCIES = [
  'three',
  'three/addons/geometries/ConvexGeometry.js',
  'three/addons/utils/SkeletonUtils.js',
];
/** three.js alone is past Vite's own limit of 500 kB, and no game could act on that warning. */
const CHUNK_WARNING_KB = 2000;

/** Maps give errors the author's lines. They hold the source text only if the project itself asks for maps. */
export function mapOptions({ build }: UserConfig) {
  return build?.sourcemap === undefined ? { output: { sourcemapExcludeSources: true } } : {};
}

export function defaultConfig(given: UserConfig, command: 'build' | 'serve'): UserConfig {
  const {
    base = './',
    root = '.',
    build: { sourcemap = true, chunkSizeWarningLimit = CHUNK_WARNING_KB } = {},
  } = given;
  const dependencies = [...PAGE_DEPENDENCIES, ...(findsThree(PACKAGE_ROOT) ? THREE_DEPENDENCIES : [])];
  return {
    // Relative addresses work from any subpath.
    ...(command === 'build' && { base }),
    build: { sourcemap, chunkSizeWarningLimit, rolldownOptions: mapOptions(given) },
    // A linked copy of this package may have its own, and hooks work with only one.
    resolve: { dedupe: ['react'] },
    optimizeDeps: { exclude: ['sametick'], include: dependencies.map((name) => `sametick > ${name}`) },
    server: { fs: { allow: [searchForWorkspaceRoot(resolve(root)), PACKAGE_ROOT] } },
  };
}
