import { gzipSync } from 'node:zlib';
import { followTape } from '../../browser/follow.js';
import { saveEvidence } from '../../project/files.js';
import type { Project } from '../../project/project.js';
import type { TapeFile } from '../../project/tapes.js';
import { type BrowserOptions, type Result, resultOf } from '../result.js';
import { runStraight } from '../straight-run.js';
import { type Device, defaultLimits, formatAmount, formatShares, MEASURES, type Measure } from './limits.js';
import { type DrawPeaks, type Peak, readMeter, type Share } from './meter.js';

export interface BudgetOptions extends BrowserOptions {
  tape?: string | undefined;
  /** Default: both. */
  profile?: Device | undefined;
}

interface BudgetLine {
  readonly device: Device;
  readonly measure: Measure;
  readonly value: number;
  readonly limit: number;
  /** When it was highest. Null for the download. */
  readonly tick: number | null;
  readonly offenders: readonly Share[];
  /** Its highest in each half second. */
  readonly series: readonly number[];
}

export interface BudgetResult extends Result {
  readonly renderer: string;
  readonly tape: string;
  readonly lines: readonly BudgetLine[];
}

type Measured = Omit<BudgetLine, 'device' | 'measure' | 'limit'>;

const OFFENDERS = 3;
const TIMED_RUNS = 3;
const worstOf = (shares: readonly Share[]) => shares.toSorted((a, b) => b[1] - a[1]).slice(0, OFFENDERS);

/** Every file of a production build but its source maps, compressed as a host would send it. */
async function measureDownload(project: Project): Promise<Measured> {
  const files = await project.readBuild('production');
  const shares = files.map(([path, bytes]): Share => [path, gzipSync(bytes).length / 2 ** 20]);
  return {
    value: shares.reduce((sum, [, size]) => sum + size, 0),
    tick: null,
    offenders: worstOf(shares),
    series: [],
  };
}

/** The 95th percentile. Each tick counts at its best of several runs, which leaves out warming up and other programs. */
async function measureTicks(project: Project, tape: TapeFile, stride: number): Promise<Measured> {
  const times = new Float64Array(tape.ticks).fill(Infinity);
  for (let run = 0; run < TIMED_RUNS; run++) {
    let last = 0;
    await runStraight(project.file, tape, {
      visit({ tick, engine }) {
        engine.observe();
        const now = performance.now();
        if (tick > 0) times[tick - 1] = Math.min(times[tick - 1] as number, now - last);
        last = now;
      },
    });
  }
  const ran = [...times].filter(Number.isFinite);
  const value = ran.toSorted((a, b) => a - b)[Math.floor(ran.length * 0.95)] ?? 0;
  const series = Array.from({ length: Math.ceil(ran.length / stride) }, (_, at) =>
    Math.max(...ran.slice(at * stride, (at + 1) * stride)),
  );
  return {
    value,
    tick: Math.max(0, ran.indexOf(value)),
    offenders: worstOf(ran.map((ms, tick) => [`tick ${tick}`, ms])),
    series,
  };
}

function highest(peaks: readonly Peak[]): Measured {
  const { value, tick, shares } = peaks.reduce((a, b) => (b.value > a.value ? b : a));
  return { value, tick, offenders: worstOf(shares), series: peaks.map((peak) => peak.value) };
}

function describeExcess({ device, measure, value, limit, tick, offenders }: BudgetLine): string {
  const when = tick === null ? '' : ` at tick ${tick}`;
  return `${device}: ${MEASURES[measure]} ${formatAmount(value)}${when} is over ${formatAmount(limit)}; the most: ${formatShares(offenders)}`;
}

/** Measures a game along a tape, against each device's budget. */
export async function checkBudget(
  project: Project,
  folder: string,
  options: BudgetOptions = {},
): Promise<BudgetResult> {
  const { browser, progress } = options;
  const { tickRate } = project.file.game;
  const tape = await project.tape(options.tape);
  const stride = Math.ceil(tickRate / 2);
  const shared = {
    tickMs: await measureTicks(project, tape, stride),
    downloadMB: await measureDownload(project),
  };
  const lines: BudgetLine[] = [];
  const problems: string[] = [];
  let renderer = '';
  for (const device of options.profile ? [options.profile] : (['desktop', 'mobile'] as const)) {
    const readings: DrawPeaks[] = [];
    const followed = await followTape(
      project,
      tape,
      { browser, progress, stride, profile: device === 'mobile' ? 'phone' : 'desktop' },
      async (page) => {
        let reading = await page.call(readMeter);
        if (!reading) {
          // The first call sets the meter up, and needs a frame after it.
          await page.driver.pass(0);
          reading = await page.call(readMeter);
        }
        if (reading) readings.push(reading);
      },
    );
    renderer = followed.renderer;
    problems.push(...followed.problems);
    if (readings.length === 0) problems.push(`${device}: three.js drew no scene, so nothing was counted`);
    const defaults = defaultLimits(tickRate)[device];
    for (const measure of Object.keys(MEASURES) as Measure[]) {
      const isShared = measure === 'tickMs' || measure === 'downloadMB';
      if (!isShared && readings.length === 0) continue;
      const line = {
        device,
        measure,
        limit: project.settings.budgets?.[device]?.[measure] ?? defaults[measure],
        ...(isShared ? shared[measure] : highest(readings.map((reading) => reading[measure]))),
      };
      lines.push(line);
      if (line.value > line.limit) problems.push(describeExcess(line));
    }
  }
  return {
    ...resultOf([...new Set(problems)]),
    renderer,
    lines,
    tape: await saveEvidence(folder, tape.compact ? 'tape.tape' : 'tape.json', tape.source),
  };
}
