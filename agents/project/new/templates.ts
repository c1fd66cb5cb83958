// The templates are the folders of scaffold/ that have a template.json.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { PACKAGE_ROOT } from '../../../bindings/node/files.js';
import { listFiles } from '../list-files.js';

export interface Template {
  readonly name: string;
  readonly title: string;
  readonly summary: string;
  /** Names only. A project gets the versions that sametick is tested with. */
  readonly dependencies?: readonly string[];
  readonly devDependencies?: readonly string[];
  readonly scripts?: Readonly<Record<string, string>>;
}

/** Contents by path in the project, with forward slashes. */
export type Files = Map<string, string | Uint8Array>;

const SCAFFOLD = join(PACKAGE_ROOT, 'scaffold');
const MANIFEST = 'template.json';
/** What running a template in place leaves behind. */
export const LEFTOVERS = new Set(['node_modules', 'dist', '.sametick']);

export function listTemplates(): Template[] {
  return readdirSync(SCAFFOLD)
    .filter((name) => existsSync(join(SCAFFOLD, name, MANIFEST)))
    .sort()
    .map((name) => ({ ...JSON.parse(readFileSync(join(SCAFFOLD, name, MANIFEST), 'utf8')), name }));
}

/** In scaffold/, a template imports shared files from the folder beside it. In a project they are its own. */
function repoint(source: string, path: string): string {
  return source.replace(/(?<=['"])(?:\.\.\/)+common\/([^'"]+)/g, (_, shared) => {
    const relative = posix.relative(posix.dirname(`/${path}`), `/${shared}`);
    return relative.startsWith('.') ? relative : `./${relative}`;
  });
}

/** The template's files, laid over those of scaffold/common. */
export function readTemplate({ name }: Template): Files {
  const files: Files = new Map();
  for (const root of [join(SCAFFOLD, 'common'), join(SCAFFOLD, name)])
    for (const path of listFiles(root, (_, name) => LEFTOVERS.has(name))) {
      const bytes = readFileSync(join(root, path));
      // npm leaves a .gitignore out of a package, so it is stored as _gitignore.
      files.set(
        path.replace(/^_/, '.'),
        /\.(tsx?|css)$/.test(path) ? repoint(bytes.toString(), path) : bytes,
      );
    }
  files.delete(MANIFEST);
  files.set('tsconfig.json', readFileSync(join(SCAFFOLD, 'tsconfig.json')));
  return files;
}
