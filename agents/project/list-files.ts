import { readdirSync } from 'node:fs';
import { join, posix } from 'node:path';

/** The path from `root` of every file under it, sorted, with forward slashes. `skips` is asked about folders too. */
export function listFiles(
  root: string,
  skips: (path: string, name: string) => boolean,
  folder = '',
): string[] {
  return readdirSync(join(root, folder), { withFileTypes: true })
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = posix.join(folder, entry.name);
      if (skips(path, entry.name)) return [];
      if (entry.isDirectory()) return listFiles(root, skips, path);
      return entry.isFile() ? path : [];
    });
}
