import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { createProject } from '#dist/agents/project/new/create.js';
import { CLI, isWindows } from '../support/cli.js';

/** Stands in for `npm install`, with links to this checkout and its packages. */
export function linkPackages(folder) {
  const modules = join(folder, 'node_modules');
  mkdirSync(join(modules, '.bin'), { recursive: true });
  for (const name of readdirSync('node_modules'))
    if (!name.startsWith('.')) symlinkSync(resolve('node_modules', name), join(modules, name), 'junction');
  // Windows links a file only for an administrator. Its programs are small scripts, which can be copied.
  for (const name of readdirSync('node_modules/.bin'))
    (isWindows ? copyFileSync : symlinkSync)(resolve('node_modules/.bin', name), join(modules, '.bin', name));
  symlinkSync(resolve('.'), join(modules, 'sametick'), 'junction');
  writeFileSync(join(modules, '.bin/sametick.cmd'), `@"${process.execPath}" "${CLI}" %*\r\n`);
  writeFileSync(join(modules, '.bin/sametick'), `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`, {
    mode: 0o755,
  });
}

export async function starterProject(folder) {
  // Contracts are locked beside the project, and not in the real home folder.
  process.env.SAMETICK_LOCKS = join(folder, '../locks');
  await createProject(folder, 'starter', resolve('.'));
  linkPackages(folder);
  // The one budget that is a time would make these tests depend on the machine's load.
  const settings = join(folder, 'sametick.json');
  const untimed = { tickMs: 1000 };
  const own = existsSync(settings) ? JSON.parse(readFileSync(settings, 'utf8')) : { sametick: 1 };
  writeFileSync(settings, JSON.stringify({ ...own, budgets: { desktop: untimed, mobile: untimed } }));
  return folder;
}

/** Replaces text that must be there, and returns a function that puts it back. */
export function edit(path, from, to) {
  const text = readFileSync(path, 'utf8');
  if (!text.includes(from)) throw new Error(`${path} has no ${from}`);
  writeFileSync(path, text.replace(from, to));
  return () => writeFileSync(path, text);
}
