// npm run bench:explore
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { KEY_SCRIPT } from '#dist/agents/bots/playtest/script.js';
import { type ExploreOptions, explore } from '#dist/agents/checks/explore.js';
import { playtest } from '#dist/agents/checks/playtest/playtest.js';
import { table } from '#dist/agents/commands/format.js';
import { withProject } from '#dist/agents/project/project.js';
import { plantHole } from './plant.js';

const STARTER = 'scaffold/starter';
const SEEDS = [1, 2, 3, 4, 5];
const MAX_SECONDS = 60;
const MIN_RATIO = 20;
const folder = mkdtempSync(join(tmpdir(), 'sametick-bench-'));

/** From opening the game to the shrunk tape, for each seed in rising order of time. A miss counts as infinite time. */
async function timeToFind(game: string, until: ExploreOptions['until']): Promise<number[]> {
  const times: number[] = [];
  for (const seed of SEEDS) {
    const began = performance.now();
    const { findings } = await withProject(game, (project) =>
      explore(project, folder, { seed, until, seconds: MAX_SECONDS }),
    );
    times.push(findings.some(({ kind }) => kind === until) ? (performance.now() - began) / 1000 : Infinity);
  }
  return times.sort((a, b) => a - b);
}

try {
  const timings = {
    'win the starter': await timeToFind(STARTER, 'win'),
    "find the platformer's planted hole": await timeToFind(await plantHole(folder), 'hole'),
  };
  const [searched, played, tickRate] = await withProject(
    STARTER,
    async (project) =>
      [
        await explore(project, folder),
        await playtest(project, folder, { realtime: true }),
        project.file.game.tickRate,
      ] as const,
  );
  const explorePace = searched.gameSeconds / searched.seconds;
  const browserPace =
    Number(played.framesAdvanced) / tickRate / (KEY_SCRIPT.reduce((sum, { ms }) => sum + ms, 0) / 1000);
  // A software renderer may hold the browser below real time, which must not flatter the ratio.
  const ratio = explorePace / Math.max(1, browserPace);
  const rows: [string, string, string, boolean][] = [
    ...Object.entries(timings).map(([name, times]): [string, string, string, boolean] => {
      const median = times[times.length >> 1] ?? Infinity;
      const worst = times.at(-1) ?? Infinity;
      return [
        `${name}, ${SEEDS.length} seeds`,
        `median ${median.toFixed(1)} s, worst ${worst.toFixed(1)} s`,
        `under ${MAX_SECONDS} s`,
        worst < MAX_SECONDS,
      ];
    }),
    [
      'game seconds per second',
      `explore ${explorePace.toFixed(0)}, browser bot ${browserPace.toFixed(2)}: ${ratio.toFixed(0)}x`,
      `at least ${MIN_RATIO}x`,
      ratio >= MIN_RATIO,
    ],
  ];
  console.log(
    table([
      ['measure', 'result', 'target', ''],
      ...rows.map(([name, result, target, met]) => [name, result, target, met ? 'met' : 'MISSED']),
    ]),
  );
  console.log(
    `${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.versions.node}; ${played.renderer}`,
  );
  process.exitCode = rows.every(([, , , met]) => met) ? 0 : 1;
} finally {
  rmSync(folder, { recursive: true, force: true });
}
