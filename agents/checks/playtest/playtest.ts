import { UsageError } from '../../../kernel/data/errors.js';
import type { Expectation } from '../../../kernel/tape/expect.js';
import { Bot, type Trial } from '../../bots/playtest/bot.js';
import { findCover, findSpot, hasTestHooks, type Reading, readSizes } from '../../bots/playtest/probes.js';
import {
  expectsMotion,
  KEY_SCRIPT,
  type Step,
  scriptSchema,
  touchScript,
} from '../../bots/playtest/script.js';
import { type OpenDevice, openDevice, PROFILES, type Profile } from '../../browser/device.js';
import { type Driver, LaunchError } from '../../browser/driver.js';
import type { PageLog } from '../../browser/page-log.js';
import { annotate, readAs, readJson, saveEvidence } from '../../project/files.js';
import type { Project } from '../../project/project.js';
import { type BrowserOptions, type Result, resultOf } from '../result.js';
import { type Metrics, measure, shortfalls } from './metrics.js';

export interface PlaytestOptions extends BrowserOptions {
  profile?: Profile | undefined;
  /** A file. */
  script?: string | undefined;
  seed?: number | undefined;
  expectProgress?: boolean | undefined;
  realtime?: boolean | undefined;
}

export interface PlaytestResult extends Result, Metrics {
  readonly profile: Profile;
  readonly renderer: string;
  readonly clock: 'stepped' | 'real';
  readonly loss: Trial;
  readonly retry: Trial;
  readonly consoleErrors: readonly string[];
  readonly pageErrors: readonly string[];
  readonly failedRequests: readonly string[];
  /** Null unless the page is built on sametick. */
  readonly tape: string | null;
  readonly pictures: readonly string[];
}

/** Some pages take no hook before their tenth frame. */
const WARM_UP_MS = 200;

const READY = {
  holds: hasTestHooks,
  advice:
    'it has none of __GAME_DIAGNOSTICS__, __THREE_GAME_DIAGNOSTICS__ and __game; serve a development or test build',
};
const UNPLAYED = { warnings: [], loss: 'untested', retry: 'untested', tape: null, pictures: [] } as const;

async function defaultScript({ page }: Driver, profile: Profile): Promise<readonly Step[]> {
  if (profile === 'desktop') return KEY_SCRIPT;
  const stick = await page.evaluate(findSpot, '[data-touch=stick]');
  const button = await page.evaluate(findSpot, '[data-touch]:not([data-touch=stick], [data-touch=restart])');
  return touchScript(stick ?? { x: 0.22, y: 0.88 }, button ?? { x: 0.85, y: 0.9 }, PROFILES.phone);
}

async function readScript(
  source: Project | string,
  { script, profile = 'desktop' }: PlaytestOptions,
): Promise<Step[] | undefined> {
  const project = typeof source === 'string' ? undefined : source;
  const own = project?.settings.playtest;
  const named = (profile === 'phone' ? own?.phoneScript : undefined) ?? own?.script;
  const path = script ?? (named && project?.path(named));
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
  driver: Driver,
  given: Step[] | undefined,
  folder: string,
  options: PlaytestOptions,
): Promise<Played> {
  const { profile = 'desktop', seed = 1, expectProgress, progress } = options;
  const bot = new Bot(driver);
  const problems: string[] = [];
  const warnings: string[] = [];
  const pictures: string[] = [];
  const readings: Reading[][] = [];
  let loss: Trial = 'untested';
  let retry: Trial = 'untested';
  let tape: string | null = null;
  const isRunning = async () => (await driver.failure()) === undefined;
  const shoot = async (name: string) =>
    pictures.push(await saveEvidence(folder, `${name}.png`, await driver.screenshot()));
  async function keepTape(note: string, expect?: Expectation[]): Promise<void> {
    const recorded = await driver.call(({ controller }) => controller?.run.tape());
    if (recorded) tape = await saveEvidence(folder, 'playtest.json', annotate(recorded, note, expect));
  }

  await driver.pass(WARM_UP_MS);
  await bot.hook('hideDebugUi', true);
  await bot.begin(seed);
  const script = given ?? (await defaultScript(driver, profile));
  const sizes = await driver.call(readSizes);
  const cover = await driver.page.evaluate(findCover);
  for (const [index, step] of script.entries()) {
    progress?.('playing', index, script.length);
    readings.push(await bot.play(step));
  }
  await shoot('played');
  if (cover && cover === (await driver.page.evaluate(findCover)))
    problems.push(`the game cannot be seen: ${cover} covers its canvas throughout`);
  await keepTape(`playtest, ${profile}`);
  const metrics = measure(script, readings, sizes);
  const moves = script.some(expectsMotion);
  problems.push(...shortfalls(metrics, moves));
  // A script that asks for no motion has only the score to show.
  const noScore = expectProgress || !moves ? problems : warnings;
  if (metrics.stepOfFirstScore === null) noScore.push('the score never rose');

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
  const failure = await driver.failure();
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
  const clock = realtime ? 'real' : 'stepped';
  const conclude = (played: Played, log: PageLog, renderer: string): PlaytestResult => {
    const problems = [...played.problems, ...log.errors];
    const { consoleErrors, pageErrors, failedRequests } = log;
    return {
      ...played,
      ...resultOf(problems, played.warnings),
      profile,
      renderer,
      clock,
      consoleErrors,
      pageErrors,
      failedRequests,
    };
  };

  let device: OpenDevice;
  try {
    device = await openDevice(source, { profile, browser }, { clock, ready: READY });
  } catch (error) {
    // A page with no test hooks is the caller's mistake. One that breaks as it loads is the game's.
    if (!(error instanceof LaunchError && error.log)) throw error;
    return conclude({ ...UNPLAYED, ...measure([], []), problems: [error.message] }, error.log, 'unknown');
  }
  const { driver } = device;
  try {
    if (profile === 'phone' && !(await driver.call(() => matchMedia('(pointer: coarse)').matches)))
      throw new UsageError('the browser did not take on a coarse pointer; name another with --browser');
    return conclude(await play(driver, script, folder, options), driver.log, await driver.rendererName());
  } finally {
    await device.close();
  }
}
