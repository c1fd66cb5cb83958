// npm run bench:commands [-- check verify]: each whole command on a small job, on one ten times as long, and on ten times the bodies.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { table } from '#dist/agents/commands/format.js';
import { sampleTape } from '../sample.js';

const TICKS = 600;
const BODIES = 50;
const SIZES = { small: [1, 1], '10x the ticks': [10, 1], '10x the bodies': [1, 10] } as const;
const folder = mkdtempSync(join(tmpdir(), 'sametick-bench-'));

/** By name: the command's arguments. */
function jobs(longer: number, larger: number): Record<string, (string | number)[]> {
  const ticks = TICKS * longer;
  const project = mkdtempSync(join(folder, 'project-'));
  const write = (name: string, content: unknown) => {
    const path = join(project, name);
    writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
    return path;
  };
  const source = JSON.stringify(resolve('bench/commands/crowd.ts'));
  const crowd = (...args: number[]) => `import { crowd } from ${source}; export default crowd(${args});`;
  const game = write('game.ts', crowd(BODIES * larger));
  const winnable = write('winnable.ts', crowd(BODIES * larger, ticks));
  const inputs = sampleTape(ticks).inputs?.map((entry) => ({
    tick: entry.tick,
    set: { move: 'set' in entry && entry.set.move },
  }));
  const tape = write('tape.json', { sametick: 1, game: 'crowd', ticks, inputs });
  const repeat = <T>(make: (index: number) => T) =>
    Array.from({ length: 4 * longer }, (_, index) => make(index));
  const script = repeat((index) => ({ keys: [index % 2 ? 'KeyA' : 'KeyD'], ms: 2500 }));
  const orders = repeat(() => ({ order: 'hold', ticks: TICKS / 4 }));
  write('playthrough.json', { v: 1, steps: orders });
  const expect = [{ path: 'score', op: 'exists' }];
  const keypoints = repeat((index) => ({
    id: `k${index}`,
    title: 'waits',
    state: {},
    actions: [],
    frames: TICKS / 4,
    expect,
  }));
  const onTape = [tape, '--game', game];
  const onGame = [game, '--out', join(folder, 'out')];
  return {
    'replay --update': ['replay', ...onTape, '--update'],
    replay: ['replay', ...onTape],
    check: ['check', ...onTape],
    diff: ['diff', tape, ...onTape],
    convert: ['convert', tape, `${tape}.tape`, '--game', game],
    'verify --hz 60': ['verify', ...onTape, '--hz', 60],
    'soak --node-only': [
      'soak',
      ...onTape,
      '--node-only',
      '--minutes',
      longer,
      '--rollbacks',
      120 * longer,
      '--restarts',
      12 * longer,
    ],
    'explore --ticks': ['explore', ...onGame, '--ticks', ticks * 10],
    order: ['order', ...onGame, '--orders', JSON.stringify(orders)],
    playtest: ['playtest', ...onGame, '--script', write('script.json', script)],
    playthrough: ['playthrough', winnable],
    contract: ['contract', ...onGame, '--file', write('contract.json', { v: 1, keypoints })],
    look: ['look', ...onGame, '--tape', tape],
    budget: ['budget', ...onGame, '--tape', tape, '--profile', 'desktop'],
  };
}

function time(args: (string | number)[]): string {
  const env = { ...process.env, SAMETICK_LOCKS: join(folder, 'locks') };
  const began = performance.now();
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ['dist/agents/cli/main.js', ...args.map(String)],
    {
      env,
      encoding: 'utf8',
    },
  );
  if (status === 0) return `${((performance.now() - began) / 1000).toFixed(1)} s`;
  process.exitCode = 1;
  console.error(stdout, stderr);
  return 'FAILED';
}

try {
  const sizes = Object.values(SIZES).map(([longer, larger]) => jobs(longer, larger));
  const only = process.argv.slice(2);
  const names = Object.keys(sizes[0] ?? {}).filter(
    (name) => only.length === 0 || only.includes(name.split(' ')[0] ?? ''),
  );
  const rows = names.map((name) => {
    console.error(`timing ${name}`);
    return [name, ...sizes.map((size) => time(size[name] ?? []))];
  });
  console.log(table([['command', ...Object.keys(SIZES)], ...rows]));
  console.log(`The small job has ${TICKS} ticks and ${BODIES} awake bodies.`);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
