// Bundles a game file with all that it imports. Node and the worker run this same text.
import { dirname, join, posix, relative, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import MagicString from 'magic-string';
import { type Plugin, rolldown, type SourceMap } from 'rolldown';
import { messageOf, UsageError } from '../../kernel/data/errors.js';
import { digest } from '../../kernel/data/hasher.js';
import { POWER, rewritePowers } from './exact-syntax.js';
import { PACKAGE_ROOT, requireFile } from './files.js';

/** The parameters of the function whose body a bundle is. See `GameFactory`. */
export const FACTORY_PARAMETERS = ['exports', 'require', 'Math', POWER];

export interface GameBundle {
  readonly file: string;
  readonly code: string;
  /** Its sources are absolute paths. */
  readonly map: SourceMap;
  /** Of the sources' text, so it is the same on any machine. */
  readonly digest: string;
  readonly exports: readonly string[];
  readonly sources: readonly string[];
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
      const fromGame = relative(folder, dirname(id)).replaceAll('\\', '/');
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

export async function bundleGame(path: string): Promise<GameBundle> {
  await requireFile(path);
  const file = resolve(path);
  const folder = dirname(file);
  const texts = new Map<string, string>();
  const build = await rolldown({
    input: file,
    cwd: folder,
    external: ['sametick'],
    platform: 'neutral',
    resolve: { mainFields: ['module', 'main'] },
    transform: { define: { 'process.env.NODE_ENV': '"production"' } },
    plugins: [gamePlugin(folder, texts), peerFallback()],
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
    const [{ code, map, exports }] = output;
    const sources = [...texts.keys()].filter((id) => !id.startsWith('\0'));
    const digests = sources.map((id) => digest([(texts.get(id) as string).replace(/^\uFEFF|\r/g, '')]));
    return { file, code, map: map as SourceMap, digest: digest(digests.sort()), exports, sources };
  } catch (error) {
    const [first = error] = (error as { errors?: unknown[] }).errors ?? [];
    throw new UsageError(`cannot build ${path}: ${stripVTControlCharacters(messageOf(first)).trim()}`);
  } finally {
    await build.close();
  }
}
