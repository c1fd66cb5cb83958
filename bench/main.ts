// npm run bench [-- [--quick] [rollback ticks ...]]
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { table } from '#dist/agents/commands/format.js';
import { writeAtomically } from '#dist/bindings/node/files.js';
import { htmlReport } from './report.js';
import { digits, figureRow, isMet, type Result, type Suite } from './result.js';
import { browser } from './suites/browser.js';
import { buffers } from './suites/buffers.js';
import { characters } from './suites/characters.js';
import { culling } from './suites/culling.js';
import { instances } from './suites/instances.js';
import { latency, onlineLatency, refreshRates } from './suites/latency.js';
import { logic } from './suites/logic.js';
import { rollback } from './suites/rollback.js';
import { smoothness } from './suites/smoothness.js';
import { steps } from './suites/steps.js';
import { commands, seek } from './suites/tapes.js';
import { snapshots, ticks } from './suites/ticks.js';

const SUITES: Record<string, Suite> = {
  instances,
  logic,
  buffers,
  ticks,
  snapshots,
  rollback,
  characters,
  seek,
  browser,
  latency,
  'refresh-rates': refreshRates,
  'online-latency': onlineLatency,
  smoothness,
  steps,
  culling,
  commands,
};
const OUT = '.sametick/bench';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    quick: { type: 'boolean', default: false },
    only: { type: 'string' },
    json: { type: 'boolean' },
  },
});
const settings = { quick: values.quick, budgetMs: values.quick ? 1200 : 5000 };
const results: Result[] = [];
const named = [...positionals, ...(values.only?.split(',') ?? [])];
const unknown = named.find((name) => !Object.hasOwn(SUITES, name));
if (unknown !== undefined) {
  console.error(`no suite is named "${unknown}"; choose from ${Object.keys(SUITES).join(', ')}`);
  process.exit(2);
}
for (const [name, suite] of Object.entries(SUITES)) {
  if (named.length > 0 && !named.includes(name)) continue;
  const beganMs = performance.now();
  for await (const result of suite(settings)) {
    results.push(result);
    console.error(
      `${result.work}: ${result.timings.map(({ name, median }) => `${name} ${digits(median)} ms`).join(', ')}`,
    );
    gc?.();
  }
  console.error(`The suite "${name}" took ${Math.round((performance.now() - beganMs) / 1000)} s.`);
}

const machine = `${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.versions.node}`;
const ok = results.every(({ figures }) => figures.every(isMet));
const json = JSON.stringify({ ok, machine, quick: values.quick, results });
await writeAtomically(`${OUT}/results.json`, json);
await writeAtomically(`${OUT}/report.html`, htmlReport(machine, results));
const rows = results.flatMap(({ work, figures }) =>
  figures.map((figure, index) => figureRow(index === 0 ? work : '', figure)),
);
console.log(
  values.json
    ? json
    : `\n${table([['work', 'figure', 'measured', 'target', ''], ...rows])}\n\n${machine}\nJSON: ${OUT}/results.json\nPlots: ${OUT}/report.html`,
);
process.exitCode = ok ? 0 : 1;
