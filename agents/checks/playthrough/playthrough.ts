// One whole game on the built page, by real key, pointer or touch events, while checking what is drawn.
import { existsSync } from 'node:fs';
import { z } from 'zod';
import { statusOf, TEST_PREFIX } from '../../../bindings/test-hooks/status.js';
import { diffDumps } from '../../../kernel/data/diff.js';
import { GameError, UsageError } from '../../../kernel/data/errors.js';
import type { Tape } from '../../../kernel/tape/format.js';
import { orderSchema } from '../../bots/orders/schema.js';
import { Player } from '../../bots/playthrough/player.js';
import type { Profile } from '../../browser/device.js';
import { LaunchError, PageGameError } from '../../browser/driver.js';
import { type GamePage, withGamePage } from '../../browser/game-page.js';
import { readGesture } from '../../browser/gestures.js';
import { annotate, readAs, readJson, saveEvidence } from '../../project/files.js';
import type { Project } from '../../project/project.js';
import { type BrowserOptions, type Result, resultOf } from '../result.js';
import { Watcher } from './watcher.js';

const FILE = 'playthrough.json';
/** How long the game may run on after the last step, to come to its end. */
const END_SECONDS = 5;

const stepsSchema = z.array(z.record(z.string(), z.unknown())).min(1).max(10_000);
const fileSchema = z.strictObject({
  v: z.literal(1, 'this release reads "v": 1'),
  seed: z.int().default(1),
  steps: stepsSchema,
  phoneSteps: stepsSchema.optional(),
});

export interface PlaythroughOptions extends BrowserOptions {
  profile?: Profile | undefined;
  /** What must show: names of three.js objects, kinds of entity, or elements' `data-feature`. */
  shows?: readonly string[] | undefined;
  /** @internal Other runs in which to look for a name that the win did not show. */
  detours?(name: string): readonly ((page: GamePage) => Promise<unknown>)[];
}

export interface PlaythroughResult extends Result {
  readonly profile: Profile;
  readonly won: boolean;
  readonly tape: string | null;
  /** At the start, in mid-input, at the first event of each type, and at the end. */
  readonly pictures: readonly string[];
  /** For each of `shows`, a picture in which it does. */
  readonly shown: Readonly<Record<string, string>>;
}

/** Why a run that ends like this is no fair win. */
export function whyNoWin({ inputs = [] }: Tape, observed: unknown): string | undefined {
  const { won, lost, score, targetScore = -Infinity } = statusOf(observed);
  if (
    inputs.some((entry) => 'state' in entry || ('command' in entry && entry.command.startsWith(TEST_PREFIX)))
  )
    return 'uses a test set-up; it must win by play alone';
  if (!won)
    return `does not end in a win: the game is ${lost ? 'lost' : 'not over'}, with a score of ${score}`;
  return score < targetScore
    ? `wins with a score of ${score}, below the targetScore of ${targetScore}`
    : undefined;
}

interface Plan {
  readonly seed: number;
  readonly name: string;
  readonly advice: string;
  /** How many steps there are, and how many of them are done. */
  readonly steps: { readonly total: number; done: number };
  play(player: Player): Promise<void>;
}

/** The project's own steps, or else the keys of its winning tape. */
async function readPlan(project: Project, profile: Profile): Promise<Plan> {
  const path = project.path(FILE);
  if (!existsSync(path)) {
    const tape = await project.tape(project.path('tapes/win.json'));
    const [changed] = diffDumps({ params: project.file.game.params }, { params: tape.start.params }, 1);
    const cause = changed ? `; the tape has its own ${changed.path}, and the page plays without it` : '';
    return {
      seed: tape.tape.seed ?? 1,
      name: `pressing the inputs of ${tape.path} by hand`,
      advice: `${cause}; if a hand plays it another way, write ${FILE} (see testing.md)`,
      steps: { total: 1, done: 0 },
      play: (player) => player.imitate(tape),
    };
  }
  const file = readAs(fileSchema, await readJson(path), path);
  const read = ((profile === 'phone' && file.phoneSteps) || file.steps).map((step, index) => {
    const place = `${path}, step ${index + 1}`;
    return 'order' in step ? readAs(orderSchema, step, place) : readGesture(step, place);
  });
  const steps = { total: read.length, done: 0 };
  async function play(player: Player): Promise<void> {
    for (const step of read) {
      if (player.isOver) return;
      await ('order' in step ? player.carryOut(step) : player.perform([step]));
      steps.done++;
    }
  }
  return { seed: file.seed, name: path, advice: '', steps, play };
}

/** Returns why the game was not won. */
async function win(page: GamePage, plan: Plan): Promise<string | undefined> {
  const player = await Player.begin(page);
  let cause: string | undefined;
  try {
    await plan.play(player);
    const frames = page.project.file.game.tickRate;
    for (let left = END_SECONDS; left > 0 && !player.isOver; left--)
      await player.perform([{ action: 'wait', frames }]);
  } catch (error) {
    if (!(error instanceof UsageError || error instanceof PageGameError || error instanceof GameError))
      throw error;
    cause = error.message;
  } finally {
    player.sim.dispose();
  }
  const problem = whyNoWin(await page.tape(), await page.observe());
  return (
    problem && [`${plan.name} ${problem}`, player.unanswered, cause].filter(Boolean).join('; ') + plan.advice
  );
}

export async function playthrough(
  project: Project,
  folder: string,
  { profile = 'desktop', shows = [], browser, progress, detours }: PlaythroughOptions = {},
): Promise<PlaythroughResult> {
  const plan = await readPlan(project, profile);
  async function play(page: GamePage): Promise<PlaythroughResult> {
    const watcher = new Watcher(page, folder, shows);
    page.onStep = async (isDue) => {
      // One order may take minutes, and a client that hears nothing gives up.
      progress?.(`playing through, at tick ${watcher.tick}`, plan.steps.done, plan.steps.total);
      await watcher.visit(isDue);
    };
    await watcher.visit();
    const problem = await win(page, plan);
    await watcher.visit();
    const note = `a playthrough, ${profile}`;
    const claims = [{ path: 'won', op: '==', value: true } as const];
    const tape = await saveEvidence(folder, 'tape.json', annotate(await page.tape(), note, claims));
    const problems = [problem && `${problem} (${tape})`, watcher.heroProblem].filter(
      (each) => each !== undefined,
    );
    const { errors } = page.driver;
    // What lies beyond the point where a game got stuck was never in view.
    for (const name of problem ? [] : shows) {
      for (const detour of detours?.(name) ?? []) {
        if (watcher.shownIn.has(name)) break;
        watcher.leaveMainRun();
        await detour(page);
        await watcher.visit(true);
      }
      if (watcher.shownIn.has(name)) continue;
      problems.push(
        watcher.verdicts.get(name) === 'absent'
          ? `"${name}" is not drawn: no three.js object has that name, and no element has it as its data-feature`
          : `"${name}" shows in no picture: it is invisible, covered, too small or out of view`,
      );
    }
    return {
      ...resultOf([...problems, ...errors]),
      profile,
      won: !problem,
      tape,
      pictures: [...watcher.pictures.values()],
      shown: Object.fromEntries(watcher.shownIn),
    };
  }
  try {
    return await withGamePage(project, { profile, browser, seed: plan.seed }, play);
  } catch (error) {
    if (!(error instanceof LaunchError || error instanceof PageGameError)) throw error;
    return { ...resultOf([error.message]), profile, won: false, tape: null, pictures: [], shown: {} };
  }
}
