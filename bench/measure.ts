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

const MIN_ROUNDS = 4;
const MIN_RUNS = 5;
/** A turn is long enough for a contestant to have the caches to itself, as it would in a game. */
const MIN_TURN_MS = 25;
const MAX_TURN_MS = 200;

/**
 * Contestants take turns, so that whatever else the machine does slows them all equally. The first quarter is warm-up.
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
  return contestants.map(({ name }, index) => {
    const all = samples[index] ?? [];
    return summarise(name, all.slice(Math.floor(all.length / 4)));
  });
}

export function medianOf(timings: readonly Timing[], name: string): number {
  const timing = timings.find((each) => each.name === name);
  if (!timing) throw new Error(`nothing named ${name} was timed`);
  return timing.median;
}
