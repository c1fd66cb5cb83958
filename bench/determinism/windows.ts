// Node for Windows, under Wine, with the packed package installed as on Windows.
import { execFileSync, spawnSync } from 'node:child_process';
import {
  closeSync,
  cpSync,
  existsSync,
  mkdtempSync,
  openSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { packOwnPackage } from '#dist/agents/project/new/own-package.js';

const NODE = resolve('.sametick/bench/windows/node/node.exe');
const CLI = 'node_modules/sametick/dist/agents/cli/main.js';
const STARTER = ['My Game\\tapes\\win.json', '--game', 'My Game\\src\\game.ts'];

/** A reader holds the file for a moment, as an editor or a virus scanner does. */
const HELD_WRITE = `import { closeSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { writeAtomically } from './node_modules/sametick/dist/bindings/node/files.js';
writeFileSync('held.txt', 'old');
const reader = openSync('held.txt');
setTimeout(() => closeSync(reader), 500);
await writeAtomically('held.txt', 'new');
console.log(readFileSync('held.txt', 'utf8'));`;

/** Each with the status and the words that it must end with. */
const TRIALS: readonly (readonly [name: string, args: string[], status: number, output: RegExp])[] = [
  ['new', [CLI, 'new', 'My Game', '--sametick', 'sametick.tgz'], 0, /cd "My Game"/],
  [
    'replay of the golden tape',
    [CLI, 'replay', 'golden\\tapes\\golden.json', '--game', 'golden\\game.ts', '--json'],
    0,
    /"compared":420/,
  ],
  ['replay --update', [CLI, 'replay', ...STARTER, '--update', '--json'], 0, /"updated":true/],
  ['replay of a missing tape', [CLI, 'replay', 'absent.json', ...STARTER.slice(1)], 2, /no such file/],
  ['check', [CLI, 'check', ...STARTER, '--json'], 0, /"ok":true/],
  ['explore', [CLI, 'explore', 'My Game', '--until', 'win', '--ticks', '100000', '--json'], 0, /"won":true/],
  ['convert', [CLI, 'convert', STARTER[0] as string, 'win.tape', ...STARTER.slice(1)], 0, /win\.tape/],
  [
    'skills install, with a list from PowerShell',
    [CLI, 'skills', 'install', '--agent', 'claude codex'],
    0,
    /\.agents/,
  ],
  ['vite build', ['node_modules/vite/bin/vite.js', 'build', 'My Game'], 0, /built in/],
  ['a write to a file that is open', ['held.mjs'], 0, /^new/],
];

export interface WindowsRun {
  readonly name: string;
  readonly depths: number[];
  readonly trials: readonly { name: string; problem: string | undefined }[];
}

async function install(folder: string): Promise<void> {
  writeFileSync(join(folder, 'sametick.tgz'), await packOwnPackage());
  const flags = [
    '--os=win32',
    '--cpu=x64',
    '--ignore-scripts',
    '--prefer-offline',
    '--no-audit',
    '--prefix=.',
  ];
  execFileSync('npm', ['install', ...flags, './sametick.tgz'], {
    cwd: folder,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  cpSync('test/fixtures/everything', join(folder, 'golden'), { recursive: true });
  writeFileSync(join(folder, 'held.mjs'), HELD_WRITE);
}

/** Wine 8 lacks the library from which Rust programs, such as Vite's bundler, draw random bytes. This one forwards the call. */
function addRandomLibrary(folder: string): void {
  const library = join(folder, '.wine/drive_c/windows/system32/bcryptprimitives.dll');
  const exports = join(folder, 'random.def');
  if (existsSync(library)) return;
  writeFileSync(exports, 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n');
  execFileSync('ld', ['-m', 'i386pep', '--shared', '-e', '0', '-o', library, exports]);
}

/** `script` is the matrix. */
export async function onWindows(script: string): Promise<WindowsRun> {
  if (!existsSync(NODE)) throw new Error(`there is no ${NODE}`);
  // Not in the checkout: Wine's folder links to the root, and tools that walk the checkout would follow that link.
  const folder = mkdtempSync(join(tmpdir(), 'sametick-windows-'));
  const env = { ...process.env, WINEPREFIX: join(folder, '.wine'), WINEDEBUG: '-all', NO_COLOR: '1' };

  function wine(...args: string[]) {
    // Under Wine, Node can write to a file and not to a pipe.
    const log = join(folder, 'output.txt');
    const file = openSync(log, 'w');
    const { status, error } = spawnSync('wine', args, {
      cwd: folder,
      env,
      stdio: ['ignore', file, file],
      timeout: 180_000,
    });
    closeSync(file);
    if (error) throw error;
    return { status, output: readFileSync(log, 'utf8').trim() };
  }

  try {
    wine('winecfg', '-v', 'win10');
    addRandomLibrary(folder);
    await install(folder);
    writeFileSync(
      join(folder, 'matrix.cjs'),
      `${script};result.then((depths) => console.log(JSON.stringify({ depths, name: \`Node \${process.versions.node} for \${process.platform}, Wine\` })))`,
    );
    const matrix = wine(NODE, 'matrix.cjs');
    if (matrix.status !== 0) throw new Error(matrix.output.slice(-500));
    const trials = TRIALS.map(([name, args, wanted, words]) => {
      const { status, output } = wine(NODE, ...args);
      return {
        name,
        problem:
          status === wanted && words.test(output) ? undefined : `status ${status}: ${output.slice(0, 800)}`,
      };
    });
    return { ...JSON.parse(matrix.output), trials };
  } finally {
    spawnSync('wineserver', ['--wait'], { env, timeout: 30_000 });
    rmSync(folder, { recursive: true, force: true });
  }
}
