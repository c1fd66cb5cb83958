import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { CLI, execute, scratchFolder } from '../support/cli.js';

const folder = scratchFolder();
const game = folder.write(
  'game.ts',
  `import { defineGame } from 'sametick';
   export default defineGame({ name: 'wordy', state: () => ({ words: Array(50_000).fill('many words') }), tick() {} });`,
);
const replay = (expect = []) => [
  CLI,
  'replay',
  folder.write('tape.json', { sametick: 1, game: 'wordy', ticks: 2, expect }),
  '--game',
  game,
  '--dump',
  '--json',
];
const start = (args) => spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'pipe'] });

test('a slow reader gets all of a long result, with the status of a failure and no warning', async () => {
  const child = start(replay([{ tick: 1, path: 'absent', op: '==', value: 1 }]));
  const exited = once(child, 'exit');
  const errors = text(child.stderr);
  await once(child.stdout, 'readable');
  await sleep(200);
  const { dump } = JSON.parse(await text(child.stdout));
  // On a busy machine, even two ticks last long enough for a line of progress.
  const warnings = (await errors).replace(/^replaying .*%\n/gm, '');
  expect([dump.state.words.length, await exited, warnings]).toEqual([50_000, [1, null], '']);
});

test('a reader that leaves early changes no status', async () => {
  const child = start(replay());
  child.stdout.once('data', () => child.stdout.destroy());
  expect(await once(child, 'exit')).toEqual([0, null]);
});

test("Node's profiler still writes its file", async () => {
  await execute(process.execPath, ['--cpu-prof', '--cpu-prof-name=run.cpuprofile', ...replay()], {
    cwd: folder.path,
  });
  expect(existsSync(join(folder.path, 'run.cpuprofile'))).toBe(true);
});

test('a game that is stuck in a loop ends when the command is killed', async () => {
  const stuck = folder.write(
    'stuck.ts',
    `import { defineGame } from 'sametick';
     export default defineGame({ name: 'wordy', tick() { console.log('stuck'); for (;;); } });`,
  );
  const child = start(replay().map((word) => (word === game ? stuck : word)));
  await once(child.stderr, 'data');
  child.stdout.resume();
  child.kill('SIGKILL');
  // The pipes close only once every process that holds them has ended.
  expect(await once(child, 'close')).toEqual([null, 'SIGKILL']);
}, 30_000);

test('a load that never ends is named', async () => {
  const waiting = folder.write(
    'waiting.ts',
    `import { defineGame } from 'sametick';
     export default defineGame({ name: 'waiting', load: () => new Promise(() => {}), tick() {} });`,
  );
  const tape = folder.write('waiting.json', { sametick: 1, game: 'waiting', ticks: 2 });
  // With a flag of Node's own, the command has no child process that waits for the compiler.
  const { status, stderr } = await execute(process.execPath, [
    '--no-deprecation',
    CLI,
    'replay',
    tape,
    '--game',
    waiting,
  ]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("never settles; look at the game's `load`")]);
});
