import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';

/**
 * The path from `root` of every file under it, sorted, with forward slashes. `skips` is asked about folders too.
 * Links are followed, as a build follows them, and no folder is listed twice.
 */
export function listFiles(root: string, skips: (path: string, name: string) => boolean): string[] {
  const seen = new Set<string>();
  function visit(path: string): string[] {
    if (!existsSync(join(root, path))) return [];
    const real = realpathSync(join(root, path));
    const info = statSync(real);
    if (info.isFile()) return [path];
    if (!info.isDirectory() || seen.has(real)) return [];
    seen.add(real);
    return readdirSync(real)
      .sort()
      .flatMap((name) => (skips(posix.join(path, name), name) ? [] : visit(posix.join(path, name))));
  }
  return visit('');
}
