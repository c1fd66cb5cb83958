// npm run bench:leaks: the full soak of a busy game, then the controls, which must be caught.
import { spawnSync } from 'node:child_process';
import { createSim } from 'sametick';
import { loadGame } from 'sametick/test';
import { writeAtomically } from '#dist/bindings/node/files.js';

const GAME = 'bench/leaks/tide.ts';
const TAPE = '.sametick/bench/tide.json';
const soak = (...args: string[]) =>
  spawnSync(process.execPath, ['dist/agents/cli/main.js', 'soak', ...args], {
    stdio: ['ignore', 'pipe', 'inherit'],
    encoding: 'utf8',
  });

// With a tape this short, every rollback starts before the first wave and ends after it.
await writeAtomically(TAPE, JSON.stringify({ sametick: 1, game: 'tide', ticks: 2, inputs: [] }));
const sim = await createSim(await loadGame(GAME));
const pages = () => sim.timeline.engine.heapBytes;
sim.step();
const before = pages();
while (sim.tick < 8) sim.step();
if (pages() <= before)
  throw new Error("the first wave no longer grows Rapier's memory, so the rollbacks would cross no growth");

const full = soak(
  TAPE,
  '--game',
  GAME,
  '--minutes',
  '60',
  '--rollbacks',
  '10000',
  '--restarts',
  '1000',
  '--cycles',
  '200',
);
console.log(full.stdout);
let ok = full.status === 0;
for (const control of ['script', 'rapier', 'litter']) {
  const { status, stdout } = soak(
    'test/faults/games/tapes/jump.json',
    '--game',
    `test/faults/leaks/${control}.ts`,
    '--node-only',
    '--json',
  );
  console.log(
    `control "${control}": ${status === 1 ? `caught: ${JSON.parse(stdout).problems[0]}` : 'NOT CAUGHT'}`,
  );
  ok &&= status === 1;
}
process.exitCode = ok ? 0 : 1;
