import { setImmediate as nextTask } from 'node:timers/promises';
import { distance, type Point } from '../../bindings/test-hooks/status.js';
import { isPlainObject } from '../../kernel/data/data.js';
import type { Tape } from '../../kernel/tape/format.js';
import { type FindingKind, IS_WON, Judge, type Sighting } from '../bots/explore/judge.js';
import { drawMap } from '../bots/explore/map.js';
import { Moves } from '../bots/explore/moves.js';
import { type Lead, Search } from '../bots/explore/search.js';
import { lengthOf, type Stretch, shrink } from '../bots/explore/shrink.js';
import { probeStuck } from '../bots/explore/stuck.js';
import { measureLevel } from '../bots/level.js';
import { startPlaying } from '../bots/playing.js';
import { annotate, saveEvidence } from '../project/files.js';
import type { Progress } from '../project/progress.js';
import type { Project } from '../project/project.js';
import { seededRandom } from './mispredict.js';
import { type Result, resultOf } from './result.js';

export interface ExploreOptions {
  /** Of the game and of the search. Default 1. */
  seed?: number | undefined;
  /** Search this long. Default: up to 40, and less once there is an answer. */
  seconds?: number | undefined;
  /** Search this much, so that the result is the same on any machine. */
  ticks?: number | undefined;
  /** Stop at the first finding of this kind. */
  until?: FindingKind | undefined;
  progress?: Progress | undefined;
}

export interface Finding {
  readonly kind: FindingKind;
  readonly message: string;
  readonly at: Point | null;
  /** The length of the tape, and that of the run that found it. */
  readonly ticks: number;
  readonly foundTicks: number;
  readonly tape: string;
  readonly stack?: string | undefined;
}

export interface ExploreResult extends Result {
  /** Null if `observe` has no `won`. */
  readonly won: boolean | null;
  /** The win, if there is one, and every fault. */
  readonly findings: readonly Finding[];
  /** What the search simulated, and the real time that it took. */
  readonly ticks: number;
  readonly gameSeconds: number;
  readonly seconds: number;
  readonly states: number;
  /** Null for a game with no player. */
  readonly map: string | null;
}

/** Unless the caller says how long, a search that has a win or a fault in hand ends at the first of these. */
const USUAL_TICKS = 200_000;
const USUAL_SECONDS = 15;
const SHRINK_TICKS = { win: 15_000, fault: 60_000 };
/** Shrinking may go on for this share of the time allowed, once the search is over. */
const SHRINK_SHARE = 0.25;

/** Plays a plan from the start, up to the first thing that the judge sees. */
function play(
  { judge, toStart }: Search,
  plan: readonly Stretch[],
  visit?: () => void,
): { sighting: Sighting | undefined; played: Stretch[] } {
  toStart();
  let sighting = judge.inspect();
  const played: Stretch[] = [];
  for (const stretch of plan) {
    let done = 0;
    for (; done < stretch.ticks && !sighting && !judge.hasEnded; done++) {
      sighting = judge.step(done === 0 ? stretch : { input: stretch.input });
      visit?.();
    }
    if (done > 0) played.push({ ...stretch, ticks: done });
  }
  return { sighting, played };
}

/** Shrinks a lead, and records it with the player's route. */
function settle(
  search: Search,
  { sighting: wanted, plan: found }: Lead,
  hasTime: () => boolean,
): { sighting: Sighting; tape: Tape; route: Point[] } {
  const { judge, moves } = search;
  const budget = judge.ticks + SHRINK_TICKS[wanted.kind === 'win' ? 'win' : 'fault'];
  let sighting = wanted;
  judge.watchInvariants((id) => id === wanted.id);
  const attempt = (plan: Stretch[]) => {
    const { sighting: seen, played } = play(search, plan);
    const { player } = judge.status;
    const isNear =
      wanted.kind === 'stuck' &&
      !seen &&
      player &&
      distance(player, wanted.at as Point) < moves.level.escapeDistance;
    const same = seen?.id === wanted.id ? seen : undefined;
    const shown = isNear ? probeStuck(judge, moves) : same;
    sighting = shown ?? sighting;
    return shown && played;
  };
  const route: Point[] = [];
  const plan =
    wanted.kind === 'no-win' ? found : shrink(found, attempt, () => judge.ticks < budget && hasTime());
  play(search, plan, () => judge.status.player && route.push(judge.status.player));
  return {
    sighting,
    route,
    tape: annotate(judge.sim.tape(), sighting.message, sighting.expect && [sighting.expect]),
  };
}

/** Searches a game in Node for a win and for faults. */
export async function explore(
  project: Project,
  folder: string,
  options: ExploreOptions = {},
): Promise<ExploreResult> {
  const { seed = 1, ticks, seconds = ticks === undefined ? 40 : Infinity, until, progress } = options;
  const { sim, playing } = await startPlaying(project.file, { seed });
  try {
    const began = performance.now();
    const elapsed = () => (performance.now() - began) / 1000;
    const level = measureLevel(sim);
    const judge = new Judge(sim, playing, level);
    const observed = sim.observe();
    const hasGoal = isPlainObject(observed) && 'won' in observed;
    const start = sim.save();
    const search = new Search(judge, new Moves(sim, playing, level, seededRandom(seed)), () =>
      sim.restore(start),
    );
    const isOver = () => {
      if (elapsed() >= seconds || [...search.leads.values()].some(({ sighting }) => sighting.kind === until))
        return true;
      if (ticks !== undefined) return judge.ticks >= ticks;
      const hasAnswer = until === undefined && (search.leads.size > 0 || !hasGoal);
      return (
        hasAnswer &&
        options.seconds === undefined &&
        (judge.ticks >= USUAL_TICKS || elapsed() >= USUAL_SECONDS)
      );
    };
    for (let rollouts = 0; !isOver(); rollouts++) {
      search.rollout();
      if (rollouts % 32 > 0) continue;
      progress?.('exploring', Math.min(judge.ticks, ticks ?? USUAL_TICKS), ticks ?? USUAL_TICKS);
      await nextTask();
    }
    const searched = {
      ticks: judge.ticks,
      gameSeconds: judge.ticks / project.file.game.tickRate,
      seconds: elapsed(),
      states: search.archive.size,
    };

    const won = hasGoal ? search.leads.has('win') : null;
    // Faults are shrunk first, in case time runs out.
    const leads = [...search.leads.values()].sort(
      (a, b) => Number(a.sighting.kind === 'win') - Number(b.sighting.kind === 'win'),
    );
    if (won === false && (until === undefined || until === 'win')) {
      const message = `no win was found in ${Math.round(searched.gameSeconds)} s of play; the best run scored ${search.best.score}`;
      leads.push({
        sighting: { kind: 'no-win', id: 'no-win', message, at: undefined, expect: IS_WON },
        plan: search.best.plan,
      });
    }
    const findings: Finding[] = [];
    let route: Point[] = [];
    for (const lead of leads) {
      const settled = settle(search, lead, () => elapsed() < searched.seconds + seconds * SHRINK_SHARE);
      const { kind, message, at = null, stack } = settled.sighting;
      const before = findings.filter((finding) => finding.kind === kind).length;
      const tape = await saveEvidence(
        folder,
        `${kind}${before > 0 ? `-${before + 1}` : ''}.json`,
        settled.tape,
      );
      findings.push({
        kind,
        message,
        at,
        ticks: settled.tape.ticks,
        foundTicks: lengthOf(lead.plan),
        tape,
        stack,
      });
      if (kind === 'win') route = settled.route;
    }
    const faults = findings.filter(({ kind }) => kind !== 'win');
    search.toStart();
    const layers = {
      visited: [...search.visited.values()],
      route,
      faults: faults.flatMap(({ at }) => at ?? []),
    };
    const map =
      layers.visited.length > 0 ? await saveEvidence(folder, 'map.png', drawMap(sim, level, layers)) : null;
    const warnings = [
      ...(hasGoal ? [] : ['observe() has no `won`, so no win was looked for']),
      ...(map ? [] : ['observe() has no `player`, so falls and stuck places were not looked for']),
      ...[...search.dropped].map(([name, why]) => `the policy "${name}" was left out: ${why}`),
    ];
    const problems = faults.map(({ message, tape }) => `${message} (${tape})`);
    return { ...resultOf(problems, warnings), won, findings, ...searched, map };
  } finally {
    sim.dispose();
  }
}
