import { COURSE, feetIn, LANES, type Level, TICKS } from '../characters/course.js';
import { crowd } from '../characters/crowd.js';
import { joltRunner } from '../characters/jolt-runner.js';
import { type Runner, rapierRunner, sametickRunner } from '../characters/runners.js';
import { medianOf, race } from '../measure.js';
import { atLeast, atMost, type Suite } from '../result.js';
import type { Point } from '../scenes.js';

const runnersOf = async (level: Level) => [
  await sametickRunner(level),
  await rapierRunner(level),
  await joltRunner(level),
];

/** The names of the lanes that it gets wrong. */
function faultsOf(runner: Runner): string[] {
  const ticks = Array.from({ length: TICKS }, () => {
    runner.run();
    return runner.positions();
  });
  const trailOf = (lane: number) => ticks.map((positions) => feetIn(lane, positions[lane] as Point));
  return LANES.filter(({ isRight }, lane) => !isRight(trailOf(lane))).map(({ name }) => name);
}

export const characters: Suite = async function* ({ budgetMs, quick }) {
  const figures = (await runnersOf(COURSE)).flatMap((runner) => {
    const faults = faultsOf(runner);
    runner.dispose();
    return [
      {
        what: `faults of ${runner.name}`,
        value: faults.length,
        unit: '',
        ...(runner.name === 'sametick' && atMost(0)),
      },
      ...faults.map((lane) => ({ what: `  fails: ${lane}`, value: 1, unit: '' })),
    ];
  });
  yield { work: `obstacle course of ${LANES.length} lanes`, timings: [], figures };

  const crowds = [
    [100, 'box'],
    [100, 'mesh'],
    [1000, 'box'],
  ] as const;
  for (const [count, ground] of quick ? crowds.slice(0, 1) : crowds) {
    const runners = await runnersOf(crowd(count, ground));
    const timings = race(runners, budgetMs);
    for (const runner of runners) runner.dispose();
    const against = (peer: string) => ({
      what: `speed against ${peer}`,
      value: medianOf(timings, peer) / medianOf(timings, 'sametick'),
      unit: 'x',
    });
    yield {
      work: `tick, ${count} characters on a ${ground}`,
      timings,
      figures: [
        ...timings.map(({ name, median }) => ({
          what: `a move in ${name}`,
          value: (1000 * median) / count,
          unit: ' µs',
        })),
        { ...against('stock Rapier'), ...(count === 100 && atLeast(2)) },
        against('Jolt'),
      ],
    };
  }
};
