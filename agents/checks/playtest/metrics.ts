import { distance } from '../../../bindings/test-hooks/status.js';
import type { Reading, Sizes } from '../../bots/playtest/probes.js';
import { expectsMotion, type Step } from '../../bots/playtest/script.js';

export interface Metrics {
  /** Null on a page that counts no frames. */
  readonly framesAdvanced: number | null;
  readonly distanceTravelled: number;
  /** The furthest that the player got, within one step, from where that step began. */
  readonly peakDisplacement: number;
  /** What `peakDisplacement` must exceed in a game of this size. */
  readonly neededDisplacement: number;
  readonly longestStuckRun: number;
  readonly scoreBefore: number;
  readonly scoreAfter: number;
  /** Counted from 0. */
  readonly stepOfFirstScore: number | null;
  readonly displacements: readonly number[];
}

const MIN_FRAMES = 100;
/** The least of these is needed: a distance, a count of the hero's widths, and a share of the level's. */
const FAR = { units: 5, heroes: 5, level: 0.25 };
/** Of what is needed. */
const STUCK_SHARE = 0.04;
const MAX_STUCK_RUN = 2;

export function measure(script: readonly Step[], played: readonly Reading[][], sizes: Sizes = {}): Metrics {
  const neededDisplacement = Math.min(
    FAR.units,
    (sizes.hero || Infinity) * FAR.heroes,
    (sizes.level || Infinity) * FAR.level,
  );
  const all = played.flat();
  const overPairs = (amount: (a: Reading, b: Reading) => number) =>
    all.slice(1).reduce((sum, b, at) => sum + amount(all[at] as Reading, b), 0);
  const displacements = played.map((readings) =>
    readings.reduce((most, reading) => Math.max(most, distance(readings[0] as Reading, reading)), 0),
  );
  const scored = played.map((readings) =>
    readings.some(({ score }) => score > (readings[0] as Reading).score),
  );
  let run = 0;
  let longestStuckRun = 0;
  for (const [index, displacement] of displacements.entries()) {
    // Nobody moves once the round is over.
    if (!expectsMotion(script[index] as Step) || played[index]?.[0]?.complete) continue;
    run = displacement < neededDisplacement * STUCK_SHARE && !scored[index] ? run + 1 : 0;
    longestStuckRun = Math.max(longestStuckRun, run);
  }
  return {
    framesAdvanced:
      all[0]?.frame === null ? null : overPairs((a, b) => Math.max(0, Number(b.frame) - Number(a.frame))),
    distanceTravelled: overPairs(distance),
    peakDisplacement: Math.max(0, ...displacements),
    neededDisplacement,
    longestStuckRun,
    displacements,
    scoreBefore: all[0]?.score ?? 0,
    scoreAfter: all.at(-1)?.score ?? 0,
    stepOfFirstScore: scored.includes(true) ? scored.indexOf(true) : null,
  };
}

/** `moves` is whether the script asked for any motion. */
export function shortfalls(
  { framesAdvanced, peakDisplacement, neededDisplacement, longestStuckRun }: Metrics,
  moves: boolean,
): string[] {
  const problems: string[] = [];
  if (framesAdvanced !== null && framesAdvanced <= MIN_FRAMES)
    problems.push(`only ${framesAdvanced} frames ran; more than ${MIN_FRAMES} must`);
  if (moves && peakDisplacement <= neededDisplacement)
    problems.push(
      `the player moved at most ${peakDisplacement.toFixed(1)} within a step; more than ${neededDisplacement.toFixed(1)} is needed in a game of this size`,
    );
  if (longestStuckRun > MAX_STUCK_RUN)
    problems.push(`the player was stuck for ${longestStuckRun} steps in a row`);
  return problems;
}
