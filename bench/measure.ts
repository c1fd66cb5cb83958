export interface Contestant {
  readonly name: string;
  /** Runs before each `run`, untimed. */
  prepare?(): void;
  run(): unknown;
  /** How many runs make one unit of the work. Default 1. */
  readonly times?: number;
}

/** Milliseconds per run. */
export interface Timing {
  readonly name: string;
  readonly median: number;
  readonly p10: number;
  readonly p90: number;
  readonly samples: number;
}

export function summarise(name: string, samples: readonly number[]): Timing {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = (fraction: number) => sorted[Math.round((sorted.length - 1) * fraction)] as number;
  return { name, median: at(0.5), p10: at(0.1), p90: at(0.9), samples: sorted.length };
}

const [MIN_ROUNDS, MIN_RUNS] = [4, 5];
/** A turn is long enough for a contestant to have the caches to itself, as it would in a game. */
const [MIN_TURN_MS, MAX_TURN_MS] = [25, 200];

/**
 * Contestants take turns, so that whatever else the machine does falls on all alike. The first quarter is warm-up.
 * Each runs as often as the fastest, if its turn allows, because a pile costs more as it settles.
 */
export function race(contestants: readonly Contestant[], budgetMs: number): Timing[] {
  const samples = contestants.map((): number[] => []);
  const end = performance.now() + budgetMs;
  for (let round = 0, runs = MIN_RUNS; round < MIN_ROUNDS || performance.now() < end; round++) {
    for (const [index, contestant] of contestants.entries()) {
      const turnEnd = performance.now() + MAX_TURN_MS;
      for (let run = 0, now = 0; run < runs && now < turnEnd; run++) {
        contestant.prepare?.();
        const began = performance.now();
        contestant.run();
        now = performance.now();
        samples[index]?.push((now - began) * (contestant.times ?? 1));
      }
    }
    runs = Math.max(
      MIN_RUNS,
      Math.ceil(MIN_TURN_MS / Math.min(...samples.map((each) => each.at(-1) ?? Infinity))),
    );
  }
  return contestants.map(({ name }, index) =>
    summarise(name, (samples[index] as number[]).slice((samples[index] as number[]).length >>> 2)),
  );
}

export function medianOf(timings: readonly Timing[], name: string): number {
  const timing = timings.find((each) => each.name === name);
  if (!timing) throw new Error(`nothing named ${name} was timed`);
  return timing.median;
}
