import { distance } from '../../bindings/conventions/status.js';
import { UsageError } from '../../kernel/errors.js';
import type { Progress } from '../checks/progress.js';
import { annotate, readAs, readJson, saveEvidence } from '../playing/files.js';
import type { Project } from '../playing/project.js';
import { LaunchError, PROFILES, type Profile, Stage } from '../playing/stage.js';
import { Bot, type Verdict } from './bot.js';
import { findSpot, followsAConvention, type Reading } from './probes.js';
import { expectsMotion, KEY_SCRIPT, type Step, scriptSchema, touchScript } from './script.js';

export interface PlaytestOptions {
  profile?: Profile | undefined;
  /** A file. */
  script?: string | undefined;
  seed?: number | undefined;
  expectProgress?: boolean | undefined;
  realtime?: boolean | undefined;
  browser?: string | undefined;
  progress?: Progress | undefined;
}

export interface Metrics {
  /** Null on a page that counts no frames. */
  readonly framesAdvanced: number | null;
  readonly distanceTravelled: number;
  /** The furthest that the player got, within one step, from where that step began. */
  readonly peakDisplacement: number;
  readonly longestStuckRun: number;
  readonly scoreBefore: number;
  readonly scoreAfter: number;
  /** Counted from 0. */
  readonly stepOfFirstScore: number | null;
  readonly displacements: readonly number[];
}

export interface PlaytestResult extends Metrics {
  readonly ok: boolean;
  readonly problems: readonly string[];
  readonly warnings: readonly string[];
  readonly profile: Profile;
  readonly renderer: string;
  readonly clock: 'stepped' | 'real';
  readonly loss: Verdict;
  readonly retry: Verdict;
  readonly consoleErrors: readonly string[];
  readonly pageErrors: readonly string[];
  readonly failedRequests: readonly string[];
  /** Null unless the page is built on sametick. */
  readonly tape: string | null;
  readonly pictures: readonly string[];
}

const MIN_FRAMES = 100;
export const MIN_DISPLACEMENT = 5;
const STUCK_DISPLACEMENT = 0.2;
const MAX_STUCK_RUN = 2;

function measure(script: readonly Step[], played: readonly Reading[][]): Metrics {
  const all = played.flat();
  const overPairs = (amount: (a: Reading, b: Reading) => number) =>
    all.slice(1).reduce((sum, b, at) => sum + amount(all[at] as Reading, b), 0);
  const displacements = played.map((readings) =>
    readings.reduce((most, reading) => Math.max(most, distance(readings[0] as Reading, reading)), 0),
  );
  const scored = played.map((readings) => readings.some(({ score }) => score > (readings[0] as Reading).score));
  let [run, longestStuckRun] = [0, 0];
  for (const [index, displacement] of displacements.entries()) {
    if (!expectsMotion(script[index] as Step)) continue;
    run = displacement < STUCK_DISPLACEMENT && !scored[index] ? run + 1 : 0;
    longestStuckRun = Math.max(longestStuckRun, run);
  }
  return {
    framesAdvanced: all[0]?.frame === null ? null : overPairs((a, b) => Math.max(0, Number(b.frame) - Number(a.frame))),
    ...{ distanceTravelled: overPairs(distance), peakDisplacement: Math.max(0, ...displacements), longestStuckRun, displacements },
    scoreBefore: all[0]?.score ?? 0,
    scoreAfter: all.at(-1)?.score ?? 0,
    stepOfFirstScore: scored.includes(true) ? scored.indexOf(true) : null,
  };
}

async function defaultScript({ page }: Stage, profile: Profile): Promise<readonly Step[]> {
  if (profile === 'desktop') return KEY_SCRIPT;
  const stick = await page.evaluate(findSpot, '[data-touch=stick]');
  const button = await page.evaluate(findSpot, '[data-touch]:not([data-touch=stick], [data-touch=restart])');
  return touchScript(stick ?? { x: 0.22, y: 0.88 }, button ?? { x: 0.85, y: 0.9 }, PROFILES.phone);
}

/** Plays a project's test build, or the page at an address, and leaves its evidence in `folder`. */
export async function playtest(source: Project | string, folder: string, options: PlaytestOptions = {}): Promise<PlaytestResult> {
  const { profile = 'desktop', seed = 1, expectProgress, realtime, browser, progress } = options;
  const own = typeof source === 'string' ? undefined : source.settings.playtest;
  const named = (profile === 'phone' ? own?.phoneScript : undefined) ?? own?.script;
  const path = options.script ?? (named && (source as Project).path(named));
  let script: readonly Step[] | undefined = path ? readAs(scriptSchema, await readJson(path), path) : undefined;
  if (profile === 'desktop' && script?.some(({ touches }) => touches?.length))
    throw new UsageError(`${path} has touches; play it with --profile phone`);

  const stage = await Stage.open(source, { profile, realtime, browser });
  const bot = new Bot(stage);
  const [problems, warnings, pictures, played]: [string[], string[], string[], Reading[][]] = [[], [], [], []];
  const shoot = async (name: string) => pictures.push(await saveEvidence(folder, `${name}.png`, await stage.screenshot()));
  let [loss, retry]: [Verdict, Verdict] = ['untested', 'untested'];
  let tape: string | null = null;
  try {
    try {
      await stage.load(
        followsAConvention,
        'it has none of __GAME_DIAGNOSTICS__, __THREE_GAME_DIAGNOSTICS__ and __game; serve a development or test build',
      );
      if (profile === 'phone' && !(await stage.page.evaluate(() => matchMedia('(pointer: coarse)').matches)))
        throw new UsageError('the browser did not take on a coarse pointer; name another with --browser');
      await stage.pass(200);
      await bot.hook('hideDebugUi', true);
      await bot.begin(seed);
      script ??= await defaultScript(stage, profile);
      for (const [index, step] of script.entries()) {
        progress?.('playing', index, script.length);
        played.push(await bot.play(step));
      }
      await shoot('played');
      if ((await stage.failure()) === undefined) {
        const scripted = await stage.page.evaluate(() => globalThis.__SAMETICK__?.run.tape());
        if (scripted) tape = await saveEvidence(folder, 'playtest.json', annotate(scripted, `playtest, ${profile}`));
        loss = await bot.lose(seed);
        if (loss === 'works') await shoot('lost');
        retry = await bot.retry(profile === 'phone');
        const ending = (loss === 'fails' || retry === 'fails') && (await stage.page.evaluate(() => globalThis.__SAMETICK__?.run.tape()));
        const expect = [{ path: 'lost', op: '==', value: loss === 'fails' }] as const;
        if (ending) tape = await saveEvidence(folder, 'playtest.json', annotate(ending, 'a loss, then a retry', expect));
        if ((await stage.failure()) === undefined && (await bot.playsItself(script, played, seed)))
          problems.push('the input changes nothing: with no input at all, the player and the score go just the same way');
      }
      const failure = await stage.failure();
      const crashed = failure && (await stage.page.evaluate(() => globalThis.__SAMETICK__?.run.tape()));
      if (crashed) tape = await saveEvidence(folder, 'playtest.json', annotate(crashed, failure));
      if (failure !== undefined) problems.push(`the game threw: ${failure}`);
    } catch (error) {
      // A page that has no convention is the caller's slip. One that breaks as it loads is the game's.
      if (!(error instanceof LaunchError) || (stage.errors.length === 0 && (await stage.failure()) === undefined)) throw error;
      problems.push(error.message);
    }

    const metrics = measure(script ?? [], played);
    const { framesAdvanced, peakDisplacement, longestStuckRun, stepOfFirstScore } = metrics;
    const moves = played.length > 0 && script?.some(expectsMotion);
    if (played.length > 0 && framesAdvanced !== null && framesAdvanced <= MIN_FRAMES)
      problems.push(`only ${framesAdvanced} frames ran; more than ${MIN_FRAMES} must`);
    if (moves && peakDisplacement <= MIN_DISPLACEMENT)
      problems.push(`the player moved at most ${peakDisplacement.toFixed(1)} within a step; more than ${MIN_DISPLACEMENT} is needed`);
    if (longestStuckRun > MAX_STUCK_RUN) problems.push(`the player was stuck for ${longestStuckRun} steps in a row`);
    // A script that asks for no motion has only the score to show.
    if (played.length > 0 && stepOfFirstScore === null) (expectProgress || !moves ? problems : warnings).push('the score never rose');
    if (loss === 'fails') problems.push('the state "lost" did not end the round');
    if (retry === 'fails')
      problems.push(`no retry began a new round (tried ${profile === 'phone' ? 'a tap' : 'R, Enter, Space and a click'})`);
    if (played.length > 0 && loss === 'untested')
      warnings.push("no loss was tried: the page has no state named lost (declare the command 'test:lost')");
    problems.push(...stage.errors);
    const { consoleErrors, pageErrors, failedRequests } = stage;
    return {
      ...{
        ok: problems.length === 0,
        problems,
        warnings,
        profile,
        renderer: await stage.rendererName(),
        clock: realtime ? 'real' : 'stepped',
      },
      ...{ ...metrics, loss, retry, consoleErrors, pageErrors, failedRequests, tape, pictures },
    };
  } finally {
    await stage.close();
  }
}
