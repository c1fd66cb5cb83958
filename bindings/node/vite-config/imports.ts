// Imports as Vite understands them: aliases, paths from the root, globs, `?raw`, and what the project's plugins provide.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { InputOptions, Plugin, PluginContext } from 'rolldown';
import { viteImportGlobPlugin } from 'rolldown/experimental';
import type { Alias, ResolvedConfig } from 'vite';
import type { ViteSettings } from './settings.js';

const SCRIPT = /\.([cm]?[jt]sx?|json)(\?|$)/;
/** Vite's own plugins serve the page, and so do those of React and Tailwind. */
const FOR_THE_PAGE = /^(vite:|builtin:|native:|alias$|sametick|vitest|@tailwindcss\/)/;

function matches({ find }: Alias, id: string): boolean {
  return typeof find === 'string' ? id === find || id.startsWith(`${find}/`) : id.search(find) >= 0;
}

function paths({ root, config }: ViteSettings): Plugin {
  const aliases = config?.resolve.alias ?? [];
  const shared = config?.resolve.dedupe ?? [];
  return {
    name: 'sametick:paths',
    resolveId: {
      filter: config ? {} : { id: /^\/|\?/ },
      async handler(given, importer, { kind, isEntry }) {
        if (isEntry || given === 'sametick') return null;
        const alias = aliases.find((each) => matches(each, given));
        const id = alias ? given.replace(alias.find, alias.replacement) : given;
        const [, path = id, query = ''] = /^(.*)(\?(?:raw|url))$/.exec(id) ?? [];
        const isShared = shared.some((find) => matches({ find, replacement: '' }, path));
        if (!alias && !query && !isShared && !path.startsWith('/')) return null;
        const found =
          (path.startsWith('/') && (await this.resolve(join(root, path), importer, { kind }))) ||
          (await this.resolve(path, isShared ? join(root, 'index.html') : importer, { kind }));
        return found && { ...found, id: found.id + query };
      },
    },
  };
}

/** `assetPath` gives the text by which the game names a file. */
function queries(assetPath: (file: string) => string): Plugin {
  return {
    name: 'sametick:queries',
    load: {
      filter: { id: /\?(raw|url)$/ },
      async handler(id) {
        const file = id.slice(0, id.lastIndexOf('?'));
        // A file saved with a byte order mark or other line endings must hold the same game.
        const text = id.endsWith('raw')
          ? (await readFile(file, 'utf8')).replace(/^\uFEFF|\r(?=\n)/g, '')
          : assetPath(file);
        return { code: `export default ${JSON.stringify(text)};`, moduleType: 'js' };
      },
    },
  };
}

type Handler = (...args: never[]) => unknown;

/** Only the hooks that provide modules: the others write files or start servers. Scripts stay as they were written. */
async function projectPlugins(config: ResolvedConfig): Promise<Plugin[]> {
  const own = config.plugins.filter(({ name }) => !FOR_THE_PAGE.test(name));
  if (own.length === 0) return [];
  const { BuildEnvironment } = await import('vite');
  const environment = new BuildEnvironment('client', config);
  const adapt = (hook: Handler | { handler: Handler } | undefined, skips = (..._: never[]) => false) => {
    if (!hook) return undefined;
    const { handler, ...rest } = typeof hook === 'function' ? { handler: hook } : hook;
    return {
      ...rest,
      handler(this: PluginContext, ...args: never[]) {
        return skips(...args) ? null : handler.apply(Object.assign(this, { environment }), args);
      },
    };
  };
  return own.map(({ name, resolveId, load, transform }) => ({
    name,
    resolveId: adapt(resolveId),
    load: adapt(load),
    transform: adapt(transform, (_code, id: string) => SCRIPT.test(id) || /\?(raw|url)$/.test(id)),
  })) as Plugin[];
}

export async function importPlugins(
  settings: ViteSettings,
  assetPath: (file: string) => string,
): Promise<Plugin[]> {
  const { root, config } = settings;
  return [
    paths(settings),
    queries(assetPath),
    ...(config ? await projectPlugins(config) : []),
    viteImportGlobPlugin({ root, sourcemap: true }) as Plugin,
  ];
}

/** Conditions that name a host or a stage are left out, as the one bundle runs in all of them. */
export function resolveOptions({ config }: ViteSettings): InputOptions['resolve'] {
  const { conditions = [], extensions, preserveSymlinks } = config?.environments.client?.resolve ?? {};
  const conditionNames = conditions.filter(
    (name) => !/^(module|browser|node|development|production)\b/.test(name),
  );
  return {
    mainFields: ['module', 'main'],
    extensions: extensions ?? ['.mjs', '.js', '.mts', '.ts', '.jsx', '.tsx', '.json'],
    symlinks: !preserveSymlinks,
    ...(conditionNames.length > 0 && { conditionNames }),
  };
}
