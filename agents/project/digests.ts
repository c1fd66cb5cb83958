import { createHash } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import type { Project } from './project.js';

export interface Digests {
  readonly code: string;
  readonly assets: string;
}

const CODE = /\.([cm]?[jt]sx?|json|html|css|vue|svelte|glsl|wgsl|vert|frag)$/;
/** At the top of a project, what is made from it or said about it. */
const OUTPUT = /^(dist|pictures|director|production|docs|coverage)$/;
const NEVER = /^(\.|node_modules$)|\.md$/;

/** Every file under a folder, in a fixed order. `skips` is asked about both files and folders. */
export async function listFiles(
  folder: string,
  skips: (path: string, name: string) => boolean = () => false,
): Promise<string[]> {
  const entries = (await readdir(folder, { withFileTypes: true })).sort((a, b) => (a.name < b.name ? -1 : 1));
  const files: string[] = [];
  for (const entry of entries) {
    const path = join(folder, entry.name);
    if (skips(path, entry.name)) continue;
    if (entry.isDirectory()) files.push(...(await listFiles(path, skips)));
    else if (entry.isFile()) files.push(path);
  }
  return files;
}

/** What evidence was taken of. Line endings do not count, and neither does the folder `out`. */
export async function digestProject({ root, file, bare }: Project, out?: string): Promise<Digests> {
  const code = createHash('sha256').update(file.bundle.digest);
  const assets = createHash('sha256');
  for (const name of Object.keys(file.game.assets)) assets.update(await file.readAsset(name));
  const skips = (path: string, name: string) =>
    NEVER.test(name) || OUTPUT.test(relative(root, path)) || (out !== undefined && path === resolve(out));
  for (const path of bare ? [] : await listFiles(root, skips)) {
    const bytes = await readFile(path);
    const [hash, contents] = CODE.test(path)
      ? [code, bytes.toString().replace(/^\uFEFF|\r/g, '')]
      : [assets, bytes];
    hash.update(`${relative(root, path).replaceAll('\\', '/')} ${contents.length}\n`).update(contents);
  }
  return { code: code.digest('hex').slice(0, 16), assets: assets.digest('hex').slice(0, 16) };
}
