/** Readings by name. Those that end in `(bytes)` are sizes, and the rest are counts. */
export type Reading = Readonly<Record<string, number>>;

interface Gauge {
  readonly name: string;
  /** The lowest readings just after warm-up, and at the end. */
  readonly from: number;
  readonly to: number;
  readonly grows: boolean;
}

export interface Phase {
  readonly name: string;
  /** How many ticks, rollbacks or cycles ran. */
  readonly count: number;
  readonly unit: string;
  readonly gauges: readonly Gauge[];
}

const READINGS = 12;

/** Compilers and caches move a JavaScript heap by about this much. The other sizes are exact. */
const NOISE_BYTES = { script: 256 * 1024, exact: 16 * 1024 };

/**
 * A game's use of memory swings, so the floors of three stretches are compared, after a quarter for warm-up.
 * A leak raises the floor twice, and a cache that fills raises it once.
 */
export function judge(readings: readonly Reading[], allowances: Reading = {}): Gauge[] {
  const size = readings.length / 4;
  return [...new Set(readings.flatMap(Object.keys))].map((name) => {
    const floor = (stretch: number) =>
      Math.min(...readings.slice(stretch * size, (stretch + 1) * size).map((reading) => reading[name] ?? 0));
    const [from, middle, to] = [floor(1), floor(2), floor(3)];
    const noise = name.endsWith('(bytes)')
      ? NOISE_BYTES[/JS heap/.test(name) ? 'script' : 'exact']
      : 2 + from / 10;
    const step = noise / 2 + (allowances[name] ?? 0) / 4;
    return { name, from, to, grows: middle - from > step && to - middle > step };
  });
}

/** Runs `count` units of work in equal parts, with a reading after each part. */
export async function watchPhase(
  phase: Omit<Phase, 'gauges'> & { readonly allowances?: Reading },
  work: (units: number) => unknown,
  read: () => Reading | Promise<Reading>,
  progress?: (label: string, done: number, total: number) => void,
): Promise<Phase> {
  const { name, unit, allowances } = phase;
  const units = Math.ceil(phase.count / READINGS);
  const readings: Reading[] = [];
  while (readings.length < READINGS) {
    await work(units);
    progress?.(name, readings.push(await read()), READINGS);
  }
  return { name, unit, count: units * READINGS, gauges: judge(readings, allowances) };
}

export function census(kinds: readonly (readonly [string, number])[]): Reading {
  return Object.fromEntries(kinds.map(([kind, count]) => [`entities of kind "${kind}"`, count]));
}
