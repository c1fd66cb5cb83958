import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { build } from 'vite';
import { peerFallback } from '../../bindings/node/bundle.js';
import { sametick } from '../../bindings/vite/index.js';
import { messageOf, UsageError } from '../../kernel/data/errors.js';

export interface BuiltPage {
  readonly folder: string;
  remove(): void;
}

const DEFAULT_PAGE = fileURLToPath(new URL('./default-page/main.js', import.meta.url));

const HTML = `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>sametick</title><link rel="icon" href="data:,">
<body style="margin:0;overflow:hidden;background:#141a24"><script type="module" src="./main.js"></script></body></html>`;

/** Builds in a temporary folder that goes when the process does. `make` leaves the site in that folder's `dist`. */
async function buildTemporarily(make: (root: string) => Promise<unknown>): Promise<BuiltPage> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'sametick-')));
  const remove = () => {
    process.off('exit', remove);
    rmSync(root, { recursive: true, force: true });
  };
  process.on('exit', remove);
  try {
    await make(root);
    return { folder: join(root, 'dist'), remove };
  } catch (error) {
    remove();
    throw error;
  }
}

/** A minified production build of a game behind a page. */
export function buildPage(
  game: string,
  { page = DEFAULT_PAGE, conventions = false } = {},
): Promise<BuiltPage> {
  return buildTemporarily(async (root) => {
    await writeFile(join(root, 'index.html'), HTML);
    await writeFile(join(root, 'main.js'), `import ${JSON.stringify(resolve(page))};`);
    // The package says that its files have no side effects, which a page does have.
    const keepPage = {
      name: 'sametick:page',
      enforce: 'pre',
      resolveId: (id: string) => (id === resolve(page) ? { id, moduleSideEffects: true } : null),
    } as const;
    await build({
      root,
      configFile: false,
      logLevel: 'silent',
      plugins: [keepPage, sametick({ game: resolve(game), conventions }), peerFallback()],
    });
  });
}

/** A build of a Vite project with its own configuration, to be served from any address. The project's `dist` is left alone. */
export function buildProject(root: string, mode: string): Promise<BuiltPage> {
  return buildTemporarily((temporary) =>
    build({
      root,
      mode,
      base: './',
      logLevel: 'silent',
      build: { outDir: join(temporary, 'dist'), emptyOutDir: false },
    }).catch((error) => {
      throw new UsageError(`cannot build ${root}: ${stripVTControlCharacters(messageOf(error)).trim()}`);
    }),
  );
}
