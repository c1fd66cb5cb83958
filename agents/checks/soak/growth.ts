import type { Progress } from '../../project/progress.js';

/** Readings by name. Those that end in `(bytes)` are sizes, and the rest are counts. */
export type Gauges = Readonly<Record<string, number>>;

interface GaugeTrend {
  readonly name: string;
  /** The lowest readings just after warm-up, and at the end. */
  readonly from: number;
  readonly to: number;
  readonly grows: boolean;
}

export interface SoakPhase {
  readonly name: string;
  /** How many ticks, rollbacks or cycles ran, not counting a second run to confirm growth. */
  readonly count: number;
  readonly unit: string;
  readonly gauges: readonly GaugeTrend[];
}

export interface Meter {
  read(): Promise<Gauges>;
  /** The JavaScript heaps under the same names as in `read`, from heap snapshots: exact, but slow. */
  readHeapsExactly(): Promise<Gauges>;
}

/** Runs some units of work, and returns the floor of any readings that it took on the way. */
type Work = (units: number) => Promise<Gauges | undefined>;

/** A long run reads the simulation's gauges this often. Fewer readings would fall in step with a tape's laps. */
export const SAMPLE_TICKS = 20;

const READINGS = 12;
const READINGS_PER_QUARTER = READINGS / 4;

/** Caches move a JavaScript heap by about this much. The other sizes are exact. */
const NOISE_BYTES = { script: 256 * 1024, exact: 16 * 1024 };

/** The compiler cannot explain a rise this large, and a snapshot of such a heap may not fit in memory. */
const MAX_COMPILER_BYTES = 16 * 1024 * 1024;

export const isCensus = (name: string): boolean => name.startsWith('entities');
const isHeap = (name: string) => name.includes('JS heap');

function noiseOf(name: string, value: number): number {
  if (!name.endsWith('(bytes)')) return 2 + value / 10;
  return isHeap(name) ? NOISE_BYTES.script : NOISE_BYTES.exact;
}

/** A game's use of memory swings with its contacts and entities, so only the floor tells of a leak. */
export function floorOf(readings: readonly Gauges[]): Gauges {
  const floor: Record<string, number> = {};
  for (const reading of readings)
    for (const [name, value] of Object.entries(reading)) floor[name] = Math.min(floor[name] ?? value, value);
  // A kind that a census leaves out had no entities then.
  for (const name of Object.keys(floor))
    if (isCensus(name) && readings.some((reading) => !(name in reading))) floor[name] = 0;
  return floor;
}

/**
 * Runs `count` units of work, and compares the floors of the second and the last quarter. If one rose, it runs as
 * much again: a leak goes on, while a cache or an array's capacity has filled.
 * `allowances` are what may grow by design over `count` units.
 */
export async function watchPhase(
  phase: Omit<SoakPhase, 'gauges'> & { readonly allowances?: Gauges },
  work: Work,
  meter: Meter,
  progress?: Progress,
): Promise<SoakPhase> {
  const { name, unit, allowances = {} } = phase;
  const units = Math.ceil(phase.count / READINGS);

  async function runQuarters(label: string): Promise<Gauges[]> {
    const floors: Gauges[] = [];
    let readings: Gauges[] = [];
    for (let done = 1; done <= READINGS; done++) {
      const lowest = await work(units);
      if (lowest) readings.push(lowest);
      readings.push(await meter.read());
      progress?.(label, done, READINGS);
      if (done % READINGS_PER_QUARTER !== 0) continue;
      floors.push(floorOf(readings));
      readings = [];
    }
    return floors;
  }
  const rises = (gauge: string, from: number, to: number, runs: number) =>
    to - from > noiseOf(gauge, from) + (allowances[gauge] ?? 0) * runs;

  const [, early = {}, , late = {}] = await runQuarters(name);
  let gauges = Object.keys({ ...early, ...late }).map((gauge): GaugeTrend => {
    const from = early[gauge] ?? 0;
    const to = late[gauge] ?? 0;
    return { name: gauge, from, to, grows: rises(gauge, from, to, 0.5) };
  });

  const suspects = gauges.filter(({ grows }) => grows);
  if (suspects.length > 0) {
    const exact = suspects.some((gauge) => isHeap(gauge.name) && gauge.to - gauge.from < MAX_COMPILER_BYTES);
    const readExactly = async () => (exact ? meter.readHeapsExactly() : {});
    const before: Gauges = { ...late, ...(await readExactly()) };
    const floors = await runQuarters(`${name}, again`);
    const after: Gauges = { ...floors.at(-1), ...(await readExactly()) };
    gauges = gauges.map((gauge) => ({
      ...gauge,
      grows: gauge.grows && rises(gauge.name, before[gauge.name] ?? 0, after[gauge.name] ?? 0, 1),
    }));
  }
  return { name, unit, count: units * READINGS, gauges };
}

export function census(kinds: readonly (readonly [string, number])[]): Gauges {
  return Object.fromEntries(kinds.map(([kind, count]) => [`entities of kind "${kind}"`, count]));
}
