import {
  copyFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { readProgress, send } from '#dist/agents/director/progress.js';
import { CLI, isWindows, sametick } from '../support/cli.js';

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
  await sametick(['new', folder, '--sametick', resolve('.')]);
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

/** The starter project, made over into the drag-to-aim game of links/. */
export async function linksProject(folder) {
  const path = (name) => join(folder, name);
  await starterProject(folder);
  rmSync(path('tapes'), { recursive: true });
  cpSync('test/agents/links', folder, { recursive: true });
  mkdirSync(path('director'));
  renameSync(path('brief.md'), path('director/brief.md'));
  writeFileSync(path('README.md'), '# Pebble Links\n\nDrag back from the ball to putt.\n');
  const playtest = { script: 'playtest.json', phoneScript: 'playtest-phone.json' };
  const settings = JSON.parse(readFileSync(path('sametick.json'), 'utf8'));
  writeFileSync(path('sametick.json'), JSON.stringify({ ...settings, playtest }));
  await recordLinksWin(folder);
  return folder;
}

/** The win, and its copy with what the feature "three holes" expects. */
export async function recordLinksWin(folder) {
  const { tape } = (
    await sametick(['order', folder, '--orders', '{"order":"policy","name":"putt"}', '--json'])
  ).json;
  const win = JSON.parse(readFileSync(tape, 'utf8'));
  const expect = [{ tick: win.ticks, path: 'score', op: '==', value: 3 }];
  mkdirSync(join(folder, 'tapes'), { recursive: true });
  writeFileSync(join(folder, 'tapes/win.json'), JSON.stringify(win));
  writeFileSync(join(folder, 'tapes/three-holes.json'), JSON.stringify({ ...win, expect }));
}

/** Runs a command of the director, and returns what it prints. It rejects if the call is refused. */
export async function direct(project, ...args) {
  const { status, stdout, stderr } = await sametick(['director', ...args, '--project', project]);
  if (status === 2) throw new Error(stderr);
  return stdout;
}

/** Passes over the gates before a phase. */
export async function skipTo(project, phase) {
  for (let now = await readProgress(project); now.state !== phase; now = await readProgress(project))
    await send(project, now, now.state === 'idle' ? 'BUILD' : 'PASS', {});
}

const PARTS = 'direction hero obstacles rewards world materials lighting effects hud performance'.split(' ');

/** The flags of `director score`. The last value stands for the rest. */
export const scores = (...values) => [
  '--model',
  'a script',
  ...PARTS.map((part, index) => `--${part}=${values[index] ?? values.at(-1)}`),
];

export const BRIEF = ['Goal', 'Controls', 'Win', 'Lose', 'Look']
  .map((heading) => `## ${heading}\r\n\r\nSome words.\r\n`)
  .join('')
  .concat('## Features\r\n\r\n- Rolling: D rolls.\r\n');
