// npm run bench:playthrough -- [TEMPLATE...]
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { table } from '#dist/agents/commands/format.js';
import { listTemplates } from '#dist/agents/project/new/templates.js';
import { playthrough } from '#dist/agents/test.js';

const folder = mkdtempSync(join(tmpdir(), 'sametick-bench-'));
const rows: (string | number)[][] = [['game', 'profile', 'ticks', 'seconds', 'ms a tick', 'result']];

async function play(name: string, project: string, profile: 'desktop' | 'phone'): Promise<void> {
  const began = performance.now();
  const { ok, problems, tape } = await playthrough(project, { profile, out: folder, throws: false });
  const ms = performance.now() - began;
  const { ticks = 0 } = tape ? JSON.parse(readFileSync(tape, 'utf8')) : {};
  rows.push([name, profile, ticks, (ms / 1000).toFixed(1), (ms / ticks).toFixed(2), problems[0] ?? 'won']);
  if (!ok) process.exitCode = 1;
}

/** A game that does next to nothing, and whose player taps a key five times a second. It times the tool itself. */
function playTapping(ticks: number): Promise<void> {
  const game = join(folder, 'game.ts');
  writeFileSync(
    game,
    `import { button, defineGame } from 'sametick';
    export default defineGame({ name: 'taps', physics: false, input: { tap: button() }, tick() {}, observe: ({ tick }) => ({ won: tick >= ${ticks} }) });
    export const playing = { policies: { tap: ({ tick }) => ({ input: { tap: tick % 12 < 6 } }) } };`,
  );
  const steps = [{ order: 'policy', name: 'tap', timeoutTicks: ticks }];
  writeFileSync(join(folder, 'playthrough.json'), JSON.stringify({ v: 1, steps }));
  return play('tapping', game, 'desktop');
}

const named = process.argv.slice(2);
try {
  for (const name of named.length > 0 ? named : [...listTemplates().map(({ name }) => name), 'tapping']) {
    if (name === 'tapping') for (const ticks of [1800, 18_000]) await playTapping(ticks);
    else for (const profile of ['desktop', 'phone'] as const) await play(name, `scaffold/${name}`, profile);
  }
} finally {
  console.log(table(rows));
  rmSync(folder, { recursive: true, force: true });
}
