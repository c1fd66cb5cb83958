// npm run bench:determinism: the golden hashes in every engine, at every rate and every rollback depth.
// `npm run bench:determinism -- webkit wine` runs only the engines whose names hold one of those words.
import { execFileSync } from 'node:child_process';
import { verify } from 'sametick/test';
import { launchBrowser } from '#dist/agents/browser/browser.js';
import { findBrowser } from '#dist/agents/browser/find-browser.js';
import { table } from '#dist/agents/commands/format.js';
import { readJsonFile } from '#dist/agents/project/tapes.js';
import { writeAtomically } from '#dist/bindings/node/files.js';
import { GameFile } from '#dist/bindings/node/game-file.js';
import { messageOf } from '#dist/kernel/data/errors.js';
import { DEPTHS, matchingTicks } from './matrix.js';
import { matrixScript } from './script.js';
import { onWindows, type WindowsRun } from './windows.js';

const TAPE = 'test/fixtures/everything/tapes/golden.json';
const GAME = 'test/fixtures/everything/game.ts';
const RATES = [30, 60, 75, 120, 144, 240, 'jitter', 'dropped'];
const SHELL_FILE = '.sametick/bench/matrix.js';

const file = await GameFile.open(GAME);
const tape = (await readJsonFile(TAPE)) as { ticks: number };
const script = await matrixScript(file, tape);

interface Row {
  name: string;
  depths: number[];
  rates?: number[];
  trials?: WindowsRun['trials'];
}

async function inBrowser(browser: string): Promise<Row> {
  const { runs } = await verify(TAPE, GAME, { browser, hz: RATES, throws: false });
  const launched = await launchBrowser(await findBrowser(browser), { clock: 'injected' });
  try {
    const page = await launched.newPage();
    const depths = (await page.evaluate(`(0, eval)(${JSON.stringify(`${script};result`)})`)) as number[];
    return { name: launched.name, depths, rates: runs.map((run) => run.firstMismatch ?? run.compared) };
  } finally {
    await launched.browser.close();
  }
}

async function inJavaScriptCore(): Promise<Row> {
  await writeAtomically(
    SHELL_FILE,
    `${script};result.then((counts) => print(JSON.stringify(counts)), (error) => print(JSON.stringify(String(error))))`,
  );
  const depths: number[] | string = JSON.parse(execFileSync('jsc', [SHELL_FILE], { encoding: 'utf8' }));
  if (typeof depths === 'string') throw new Error(depths);
  return { name: 'JavaScriptCore', depths };
}

const engines: Record<string, () => Promise<Row>> = {
  Node: async () => ({
    name: `Node ${process.versions.node}`,
    depths: await matchingTicks(() => file.load(), tape),
  }),
  Chromium: () => inBrowser('chromium'),
  Firefox: () => inBrowser('firefox'),
  WebKit: () => inBrowser('webkit'),
  "JavaScriptCore (jsc, from Debian's libjavascriptcoregtk-4.0-bin)": inJavaScriptCore,
  'Windows, under Wine': () => onWindows(script),
};
const rows: Row[] = [];
const notRun: string[] = [];
const words = process.argv.slice(2);
for (const [name, run] of Object.entries(engines)) {
  if (words.length > 0 && !words.some((word) => name.toLowerCase().includes(word))) continue;
  console.error(`running ${name}`);
  await run().then(
    (row) => rows.push(row),
    (error) => notRun.push(`NOT RUN: ${name}: ${messageOf(error).split('\n')[0]}`),
  );
}

const cell = (matching: number) => (matching === tape.ticks ? 'same' : `TICK ${matching}`);
const heading = [
  'engine',
  ...DEPTHS.map((depth) => `depth ${depth}`),
  ...RATES.map((rate) => (typeof rate === 'number' ? `${rate} Hz` : rate)),
];
console.log(
  table([
    heading,
    ...rows.map(({ name, depths, rates }) => [
      name,
      ...depths.map(cell),
      ...(rates?.map(cell) ?? RATES.map(() => '-')),
    ]),
  ]),
);
const trials = rows.flatMap((row) => row.trials ?? []);
console.log(
  [
    `"same": all ${tape.ticks} hashes equal the golden ones, on ${process.arch}. A shell has no refresh rate.`,
    ...trials.map(({ name, problem }) => `Windows, ${name}: ${problem ? `FAILS with ${problem}` : 'ok'}`),
    ...notRun,
  ].join('\n'),
);
process.exitCode =
  rows.length > 0 &&
  trials.every(({ problem }) => !problem) &&
  rows.every(({ depths, rates = [] }) => [...depths, ...rates].every((matching) => matching === tape.ticks))
    ? 0
    : 1;
