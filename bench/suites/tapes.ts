import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createSim, formatTape } from 'sametick';
import { seededRandom } from '#dist/agents/checks/mispredict.js';
import { GameFile } from '#dist/bindings/node/game-file.js';
import { LocalHost } from '#dist/bindings/worker/host.js';
import { summarise } from '../measure.js';
import { atLeast, atMost, type Result, type Suite } from '../result.js';
import { SAMPLE_GAME, sampleTape } from '../sample.js';

const TEN_MINUTES = 36_000;

async function timed(work: () => unknown): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

export const seek: Suite = async function* () {
  const file = await GameFile.open(SAMPLE_GAME);
  const host = new LocalHost(() => file.load());
  await host.open({ tape: sampleTape(TEN_MINUTES) });
  host.seek(TEN_MINUTES);
  const straight = await createSim(file.game);
  const replayMs = await timed(() => {
    const tape = sampleTape(TEN_MINUTES).inputs ?? [];
    while (straight.tick < TEN_MINUTES)
      straight.step([(tape[Math.floor(straight.tick / 20)] as { set: object }).set]);
  });
  if (straight.hash() !== host.dump().hash) throw new Error('seeking and replaying reached different states');
  straight.dispose();

  const random = seededRandom(2);
  const targets = Array.from({ length: 200 }, () => Math.floor(random() * TEN_MINUTES));
  const seeks: number[] = [];
  for (const tick of targets) seeks.push(await timed(() => host.seek(tick)));
  const { snapshotBytes, wasmBytes } = host.stats();
  host.dispose();
  const timings = [
    summarise('sametick', seeks),
    summarise(
      'from the start',
      targets.map((tick) => (replayMs * tick) / TEN_MINUTES),
    ),
  ];
  const total = (values: number[]) => values.reduce((sum, value) => sum + value);
  yield {
    work: 'seek in a 10-minute tape',
    timings,
    figures: [
      {
        what: 'faster than replaying from the start',
        value: (replayMs * total(targets)) / TEN_MINUTES / total(seeks),
        unit: 'x',
        ...atLeast(50),
      },
      {
        what: 'keyframes and Wasm memory',
        value: (snapshotBytes + wasmBytes) / 1e6,
        unit: ' MB',
        ...atMost(256),
      },
    ],
  };
};

const CLI = 'dist/agents/cli/main.js';

function node(...args: string[]): string {
  return execFileSync(process.execPath, args, { stdio: ['ignore', 'pipe', 'ignore'], encoding: 'utf8' });
}

/** The baseline is the same command with a harmless flag for Node, which keeps it in one process. */
async function shortReplay(rounds: number): Promise<Result> {
  const replay = [CLI, 'replay', 'scaffold/starter/tapes/win.json', '--game', SAMPLE_GAME];
  const prompt: number[] = [];
  const ordinary: number[] = [];
  for (let round = 0; round < rounds; round++) {
    prompt.push(await timed(() => node(...replay)));
    ordinary.push(await timed(() => node('--no-deprecation', ...replay)));
  }
  const own = summarise('sametick replay', prompt);
  const baseline = summarise("with Node's own exit", ordinary);
  return {
    work: "sametick replay, the starter's winning tape",
    timings: [own, baseline],
    figures: [
      {
        what: "whole command, against Node's own exit",
        value: own.median / baseline.median,
        unit: 'x',
        ...atMost(0.5),
      },
    ],
  };
}

export const commands: Suite = async function* ({ quick }) {
  yield await shortReplay(quick ? 3 : 5);

  const repeat = async (name: string, work: () => unknown) => {
    const samples: number[] = [];
    while (samples.length < (quick ? 1 : 5)) samples.push(await timed(work));
    return summarise(name, samples);
  };
  const script = `const began = performance.now(); const { createSim, defineGame } = await import('sametick');
    await createSim(defineGame({ name: 'empty', tick() {} })); console.log(performance.now() - began)`;
  const cold = summarise(
    'import and first createSim',
    Array.from({ length: quick ? 1 : 5 }, () => Number(node('--input-type=module', '-e', script))),
  );
  const { game } = await GameFile.open(SAMPLE_GAME);
  (await createSim(game)).dispose();
  const later = await repeat('a later createSim', async () => (await createSim(game)).dispose());
  yield {
    work: 'start-up in Node',
    timings: [cold, later],
    figures: [cold, later].map(({ name, median }) => ({ what: name, value: median, unit: ' ms' })),
  };

  mkdirSync('.sametick/bench', { recursive: true });
  for (const ticks of quick ? [TEN_MINUTES / 10] : [TEN_MINUTES / 10, TEN_MINUTES, TEN_MINUTES * 10]) {
    const path = `.sametick/bench/sample-${ticks}.json`;
    const replay = (...more: string[]) => node(CLI, 'replay', path, '--game', SAMPLE_GAME, ...more);
    writeFileSync(path, formatTape(sampleTape(ticks)));
    replay('--update');
    const timing =
      ticks > TEN_MINUTES
        ? summarise('sametick replay', [await timed(replay)])
        : await repeat('sametick replay', replay);
    const figures = [{ what: 'whole command', value: (ticks / timing.median) * 1000, unit: ' ticks/s' }];
    yield {
      work: `sametick replay, ${ticks.toLocaleString('en')} ticks of the sample game`,
      timings: [timing],
      figures,
    };
  }
};
