// Bundles a game file with all that it imports. Node and the worker run this same text.
import { dirname, isAbsolute, join, posix, relative, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import MagicString from 'magic-string';
import { type Plugin, rolldown } from 'rolldown';
import { minifySync } from 'rolldown/utils';
import { messageOf, UsageError } from '../../kernel/data/errors.js';
import { digest } from '../../kernel/data/hasher.js';
import { POWER, rewritePowers } from './exact-syntax.js';
import { PACKAGE_ROOT, requireFile } from './files.js';
import { builtInEnv, definitions, type Env, envNamesIn, wholeEnv } from './vite-config/env.js';
import { importPlugins, resolveOptions } from './vite-config/imports.js';
import { findSettings, type ViteSettings } from './vite-config/settings.js';

/** The parameters of the function whose body a bundle is. See `GameFactory`. */
export const FACTORY_PARAMETERS = ['exports', 'require', 'Math', POWER];

export interface GameBundle {
  readonly file: string;
  readonly code: string;
  /** A source map, as JSON. Its sources are absolute paths. */
  readonly map: string;
  /** Of what the code does: comments, formatting, types and the project's place on disk do not count. */
  readonly digest: string;
  readonly exports: readonly string[];
  readonly sources: readonly string[];
  /** The variables of `import.meta.env` that the project's own sources name. */
  readonly env: Env;
  /** It uses `import.meta.glob`, so a new file may become one of its sources. */
  readonly globs: boolean;
}

const ASSET_URL = /new URL\(\s*(['"`])([^'"`$]+)\1\s*,\s*import\.meta\.url\s*,?\s*\)/g;

/** A bare game file needs no project around it: these come from sametick's own installation when it has none. */
export function peerFallback(): Plugin {
  return {
    name: 'sametick:peers',
    resolveId: {
      filter: { id: /^(xstate|three|sametick)(\/|$)/ },
      async handler(id, importer) {
        return (
          (await this.resolve(id, importer)) ?? (await this.resolve(id, join(PACKAGE_ROOT, 'package.json')))
        );
      },
    },
  };
}

const pathFrom = (folder: string, path: string) => relative(folder, path).replaceAll('\\', '/');

function gamePlugin(folder: string, texts: Map<string, string>): Plugin {
  return {
    name: 'sametick:game',
    resolveId: {
      filter: { id: /^(node:|@dimforge\/|sametick\/)/ },
      handler(id, importer = '') {
        const fix = id.startsWith('@dimforge')
          ? 'use world.rapier, or `import type`'
          : 'a game runs the same in Node and in a worker, so it can use neither';
        throw new Error(`${relative('.', importer)} imports ${id}; ${fix}`);
      },
    },
    transform(code, id) {
      texts.set(id, code);
      if (!code.includes('import.meta.url')) return null;
      const fromGame = pathFrom(folder, dirname(id));
      const text = new MagicString(code).replace(ASSET_URL, (_, _quote, path: string) =>
        JSON.stringify(posix.join(fromGame, decodeURI(path))),
      );
      return { code: text.toString(), map: text.generateMap({ hires: true }) };
    },
    renderChunk(code) {
      const text = rewritePowers(code);
      return text.hasChanged()
        ? { code: text.toString(), map: text.generateMap({ hires: 'boundary' }) }
        : null;
    },
  };
}

function digestCode(code: string): string {
  const minified = minifySync('game.cjs', code, { compress: true, mangle: false });
  if (minified.errors[0]) throw new Error(minified.errors[0].message);
  return digest([minified.code]);
}

async function bundleWith(file: string, settings: ViteSettings, env: Env) {
  const folder = dirname(file);
  const texts = new Map<string, string>();
  const build = await rolldown({
    input: file,
    cwd: folder,
    external: ['sametick'],
    platform: 'neutral',
    resolve: resolveOptions(settings),
    transform: { define: definitions(settings, env) },
    plugins: [
      gamePlugin(folder, texts),
      await importPlugins(settings, (asset) => pathFrom(folder, asset)),
      peerFallback(),
    ],
    onLog(_level, { code, exporter, id }) {
      if (code === 'UNRESOLVED_IMPORT')
        throw new Error(`${relative('.', id ?? file)} imports "${exporter}", which is not installed`);
    },
  });
  try {
    const { output } = await build.generate({
      format: 'cjs',
      exports: 'named',
      strict: true,
      codeSplitting: false,
      comments: false,
      minify: false,
      dir: folder,
      sourcemap: 'hidden',
      sourcemapPathTransform: (source) => resolve(folder, source),
    });
    return { chunk: output[0], texts, env };
  } finally {
    await build.close();
  }
}

/** The Vite plugin passes `settings`. Other hosts find them from the game file. */
export async function bundleGame(path: string, settings?: ViteSettings): Promise<GameBundle> {
  await requireFile(path);
  const file = resolve(path);
  const project = settings ?? (await findSettings(file));
  try {
    let built = await bundleWith(file, project, builtInEnv(project));
    // Reading `.env` files loads Vite, which only a game that names one of their variables should wait for.
    if ([...built.texts.values()].flatMap(envNamesIn).some((name) => !(name in built.env)))
      built = await bundleWith(file, project, await wholeEnv(project));
    const { chunk, texts, env } = built;
    const ownTexts = [...texts].filter(([id]) => !id.includes('node_modules')).map(([, text]) => text);
    const named = ownTexts.flatMap(envNamesIn).filter((name) => name !== '*');
    const files = [...texts.keys()].filter(isAbsolute).map((id) => id.replace(/\?\w+$/, ''));
    return {
      file,
      code: chunk.code,
      map: String(chunk.map),
      digest: digestCode(chunk.code),
      exports: chunk.exports,
      sources: [...new Set(files)],
      env: Object.fromEntries(named.map((name) => [name, env[name]])),
      globs: ownTexts.some((text) => text.includes('import.meta.glob')),
    };
  } catch (error) {
    const [first = error] = (error as { errors?: unknown[] }).errors ?? [];
    throw new UsageError(`cannot build ${path}: ${stripVTControlCharacters(messageOf(first)).trim()}`);
  }
}
