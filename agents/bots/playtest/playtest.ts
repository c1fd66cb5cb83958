import { UsageError } from '../../../kernel/data/errors.js';
import type { Expectation } from '../../../kernel/tape/expect.js';
import { LaunchError, PROFILES, type Profile, Stage } from '../../browser/stage.js';
import { annotate, readAs, readJson, saveEvidence } from '../../project/files.js';
import type { Progress } from '../../project/progress.js';
import type { Project } from '../../project/project.js';
import { Bot, type Verdict } from './bot.js';
import { type Metrics, measure, shortfalls } from './metrics.js';
import { findCover, findSpot, followsAConvention, type Reading } from './probes.js';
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

/** Some pages take no hook before their tenth frame. */
const WARM_UP_MS = 200;

async function defaultScript({ page }: Stage, profile: Profile): Promise<readonly Step[]> {
  if (profile === 'desktop') return KEY_SCRIPT;
  const stick = await page.evaluate(findSpot, '[data-touch=stick]');
  const button = await page.evaluate(findSpot, '[data-touch]:not([data-touch=stick], [data-touch=restart])');
  return touchScript(stick ?? { x: 0.22, y: 0.88 }, button ?? { x: 0.85, y: 0.9 }, PROFILES.phone);
}

async function readScript(
  source: Project | string,
  { script, profile = 'desktop' }: PlaytestOptions,
): Promise<Step[] | undefined> {
  const own = typeof source === 'string' ? undefined : source.settings.playtest;
  const named = (profile === 'phone' ? own?.phoneScript : undefined) ?? own?.script;
  const path = script ?? (named && (source as Project).path(named));
  if (!path) return undefined;
  const steps = readAs(scriptSchema, await readJson(path), path);
  if (profile === 'desktop' && steps.some(({ touches }) => touches?.length))
    throw new UsageError(`${path} has touches; play it with --profile phone`);
  return steps;
}

type Played = Pick<PlaytestResult, 'problems' | 'warnings' | 'loss' | 'retry' | 'tape' | 'pictures'> &
  Metrics;

/** The script, a loss, a retry, then the same run with no input. A crash ends it early. */
async function play(
  stage: Stage,
  given: Step[] | undefined,
  folder: string,
  options: PlaytestOptions,
): Promise<Played> {
  const { profile = 'desktop', seed = 1, expectProgress, progress } = options;
  const bot = new Bot(stage);
  const [problems, warnings, pictures, readings]: [string[], string[], string[], Reading[][]] = [
    [],
    [],
    [],
    [],
  ];
  let [loss, retry, tape]: [Verdict, Verdict, string | null] = ['untested', 'untested', null];
  const isRunning = async () => (await stage.failure()) === undefined;
  const shoot = async (name: string) =>
    pictures.push(await saveEvidence(folder, `${name}.png`, await stage.screenshot()));
  async function keepTape(note: string, expect?: Expectation[]): Promise<void> {
    const recorded = await stage.page.evaluate(() => globalThis.__SAMETICK__?.run.tape());
    if (recorded) tape = await saveEvidence(folder, 'playtest.json', annotate(recorded, note, expect));
  }

  await stage.pass(WARM_UP_MS);
  await bot.hook('hideDebugUi', true);
  await bot.begin(seed);
  const script = given ?? (await defaultScript(stage, profile));
  const cover = await stage.page.evaluate(findCover);
  for (const [index, step] of script.entries()) {
    progress?.('playing', index, script.length);
    readings.push(await bot.play(step));
  }
  await shoot('played');
  if (cover && cover === (await stage.page.evaluate(findCover)))
    problems.push(`the game cannot be seen: ${cover} covers its canvas throughout`);
  await keepTape(`playtest, ${profile}`);
  const [metrics, moves] = [measure(script, readings), script.some(expectsMotion)];
  problems.push(...shortfalls(metrics, moves));
  // A script that asks for no motion has only the score to show.
  if (metrics.stepOfFirstScore === null)
    (expectProgress || !moves ? problems : warnings).push('the score never rose');

  if (await isRunning()) {
    loss = await bot.lose(seed);
    if (loss === 'works') await shoot('lost');
    if (loss === 'untested')
      warnings.push("no loss was tried: the page has no state named lost (declare the command 'test:lost')");
    if (loss === 'fails') problems.push('the state "lost" did not end the round');
    else retry = await bot.retry(profile === 'phone');
    if (retry === 'fails')
      problems.push(
        `no retry began a new round (tried ${profile === 'phone' ? 'a tap' : 'R, Enter, Space and a click'})`,
      );
    const ended = (await bot.read()).lost || loss === 'fails' ? 'lost' : 'won';
    if (loss === 'fails' || retry === 'fails')
      await keepTape(problems.at(-1) as string, [{ path: ended, op: '==', value: loss === 'fails' }]);
  }
  if ((await isRunning()) && (await bot.playsItself(script, readings, seed)))
    problems.push(
      'the input changes nothing: with no input at all, the player and the score go just the same way',
    );
  const failure = await stage.failure();
  if (failure !== undefined) {
    problems.unshift(`the game threw: ${failure}`);
    await keepTape(failure);
  }
  return { ...metrics, problems, warnings, loss, retry, tape, pictures };
}

/** Plays a project's test build, or the page at an address, and leaves its evidence in `folder`. */
export async function playtest(
  source: Project | string,
  folder: string,
  options: PlaytestOptions = {},
): Promise<PlaytestResult> {
  const { profile = 'desktop', realtime, browser } = options;
  const script = await readScript(source, options);
  const stage = await Stage.open(source, { profile, realtime, browser });
  try {
    let played: Played;
    try {
      await stage.load(
        followsAConvention,
        'it has none of __GAME_DIAGNOSTICS__, __THREE_GAME_DIAGNOSTICS__ and __game; serve a development or test build',
      );
      if (profile === 'phone' && !(await stage.page.evaluate(() => matchMedia('(pointer: coarse)').matches)))
        throw new UsageError('the browser did not take on a coarse pointer; name another with --browser');
      played = await play(stage, script, folder, options);
    } catch (error) {
      // A page that has no convention is the caller's slip. One that breaks as it loads is the game's.
      if (
        !(error instanceof LaunchError) ||
        (stage.errors.length === 0 && (await stage.failure()) === undefined)
      )
        throw error;
      played = {
        ...measure([], []),
        problems: [error.message],
        warnings: [],
        loss: 'untested',
        retry: 'untested',
        tape: null,
        pictures: [],
      };
    }
    const { consoleErrors, pageErrors, failedRequests } = stage;
    const problems = [...played.problems, ...stage.errors];
    const setting = {
      profile,
      renderer: await stage.rendererName(),
      clock: realtime ? 'real' : 'stepped',
    } as const;
    return {
      ok: problems.length === 0,
      ...played,
      problems,
      ...setting,
      consoleErrors,
      pageErrors,
      failedRequests,
    };
  } finally {
    await stage.close();
  }
}
