import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { listFiles } from './list-files.js';
import type { Project } from './project.js';

export interface Digests {
  readonly code: string;
  readonly assets: string;
}

const CODE = /\.([cm]?[jt]sx?|json|html|css|vue|svelte|glsl|wgsl|vert|frag)$/;
/** At the top of a project, what is made from it or said about it. */
const OUTPUT = /^(dist|pictures|director|production|docs|coverage)$/;
const NEVER = /^(\.|node_modules$)|\.md$/;

/** What evidence was taken of. Line endings do not count, and neither does the folder `out`. */
export async function digestProject({ root, file, bare }: Project, out?: string): Promise<Digests> {
  const code = createHash('sha256').update(file.bundle.digest);
  const assets = createHash('sha256');
  for (const name of Object.keys(file.game.assets)) assets.update(await file.readAsset(name));
  const skips = (path: string, name: string) =>
    NEVER.test(name) || OUTPUT.test(path) || (out !== undefined && resolve(root, path) === resolve(out));
  for (const path of bare ? [] : listFiles(root, skips)) {
    const bytes = await readFile(resolve(root, path));
    const isCode = CODE.test(path);
    const contents = isCode ? bytes.toString().replace(/^\uFEFF|\r/g, '') : bytes;
    (isCode ? code : assets).update(`${path} ${contents.length}\n`).update(contents);
  }
  return { code: code.digest('hex').slice(0, 16), assets: assets.digest('hex').slice(0, 16) };
}
