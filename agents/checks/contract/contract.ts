import { z } from 'zod';
import { ACTIVE_PLAY, type PageAction } from '../../../bindings/test-hooks/controller.js';
import { copyData, isPlainObject, type Tree } from '../../../kernel/data/data.js';
import { messageOf, UsageError } from '../../../kernel/data/errors.js';
import { type Expectation, readExpectation, unmet, valueAt } from '../../../kernel/tape/expect.js';
import { LaunchError, PageGameError } from '../../browser/driver.js';
import { type GamePage, withGamePage } from '../../browser/game-page.js';
import { MAX_FRAMES, readGesture } from '../../browser/gestures.js';
import { annotate, readAs, readJson, saveEvidence } from '../../project/files.js';
import type { Project } from '../../project/project.js';
import { inFile } from '../../project/tapes.js';
import { type BrowserOptions, type Result, resultOf } from '../result.js';
import { digestContract, isLocked, type LockOptions, requireLock } from './lock.js';

export const CONTRACT_VIEWPORT = { width: 480, height: 270 };
const tree = z.record(z.string(), z.unknown());

const keypointSchema = z.strictObject({
  id: z.string().min(1).max(100),
  title: z.string().default(''),
  state: tree.default({}),
  actions: z.array(tree).max(1000).default([]),
  frames: z.int().min(0).max(MAX_FRAMES).default(60),
  expect: z.array(tree).min(1),
});

const contractSchema = z.strictObject({
  v: z.literal(1, 'this release reads "v": 1'),
  keypoints: z
    .array(keypointSchema)
    .min(1)
    .max(1000)
    .refine(
      (keypoints) => new Set(keypoints.map(({ id }) => id)).size === keypoints.length,
      'two keypoints have the same id',
    ),
});

export type Keypoint = Omit<z.output<typeof keypointSchema>, 'expect'> & { expect: Expectation[] };
type KeypointOutcome =
  'passed' | 'launch_failed' | 'state_not_realized' | 'actions_incomplete' | 'outcome_mismatch';

interface KeypointResult {
  readonly id: string;
  readonly title: string;
  readonly outcome: KeypointOutcome;
  readonly detail: string;
  readonly tape: string | null;
}

export interface ContractOptions extends BrowserOptions, LockOptions {
  /** Default: contract.json in the project. */
  file?: string | undefined;
  seed?: number | undefined;
}

export interface ContractResult extends Result {
  readonly sha256: string;
  /** `none`: it is not locked yet, because a keypoint cannot be played as it is written. */
  readonly lock: 'held' | 'made' | 'none';
  readonly keypoints: readonly KeypointResult[];
}

/** That `observe` shows each value of a state. */
function claimsOf(state: Tree, prefix = ''): Expectation[] {
  return Object.entries(state).flatMap(([key, value]) =>
    isPlainObject(value)
      ? claimsOf(value, `${prefix}${key}.`)
      : [{ path: prefix + key, op: '==', value } as const],
  );
}

/** A command is not checked here: the game may not have it yet. */
function checkAction(action: Tree, place: string): void {
  // Format 1 lets a key have fields that mean nothing here.
  const isKey = action.action === undefined && typeof action.key === 'string';
  if (!isKey && (action.action === undefined || action.action === 'wait')) readGesture(action, place);
}

export function act(page: GamePage, action: Tree): Promise<void> {
  const isPointing = action.action === undefined && action.key === undefined;
  return isPointing ? page.perform(readGesture(action, 'the action')) : page.act(action as PageAction);
}

type KeypointRun = { outcome: KeypointOutcome; detail: string; claims?: Expectation[] };

/** The page must be freshly loaded. */
export async function runKeypoint(
  page: GamePage,
  { state, actions, frames, expect }: Keypoint,
): Promise<KeypointRun> {
  let outcome: KeypointOutcome = 'launch_failed';
  const judge = async (claims: Expectation[]) => {
    const observed = await page.observe();
    return { outcome, claims, detail: claims.flatMap((claim) => unmet(observed, claim) ?? []).join('; ') };
  };
  try {
    await page.setState(ACTIVE_PLAY);
    outcome = 'state_not_realized';
    if (Object.keys(state).length > 0) await page.setState(state);
    const realized = await judge(claimsOf(state));
    // The set-up reaches the tape with its tick.
    if (realized.detail) {
      await page.step(1);
      return realized;
    }
    outcome = 'actions_incomplete';
    for (const action of actions) await act(page, action);
    await page.step(frames);
    outcome = 'outcome_mismatch';
    const result = await judge(expect);
    return result.detail ? result : { ...result, outcome: 'passed' };
  } catch (error) {
    if (error instanceof UsageError || error instanceof PageGameError)
      return { outcome, detail: error.message };
    throw error;
  }
}

export async function readContract(file: string): Promise<{ keypoints: Keypoint[]; sha256: string }> {
  const json = await readJson(file);
  try {
    copyData('the contract', json, { json: true });
  } catch (error) {
    throw new UsageError(`${file}: ${messageOf(error)}`);
  }
  const keypoints = readAs(contractSchema, json, file).keypoints.map((keypoint) => ({
    ...keypoint,
    expect: keypoint.expect.map((fields) =>
      inFile(`${file}, keypoint ${keypoint.id}`, () => readExpectation(fields)),
    ),
  }));
  for (const { id, actions } of keypoints)
    for (const [index, action] of actions.entries())
      checkAction(action, `${file}, keypoint ${id}, action ${index + 1}`);
  return { keypoints, sha256: digestContract(json) };
}

/** Plays each keypoint on a fresh load of the game's own page. */
export async function checkContract(
  project: Project,
  folder: string,
  options: ContractOptions = {},
): Promise<ContractResult> {
  const { file = project.path('contract.json'), seed = 1, browser, progress } = options;
  const { keypoints, sha256 } = await readContract(file);
  const isHeld = await isLocked(file, sha256, options);
  let isPlayable = true;
  const results: KeypointResult[] = [];
  try {
    await withGamePage(project, { browser, seed, viewport: CONTRACT_VIEWPORT }, async (page) => {
      for (const [index, keypoint] of keypoints.entries()) {
        progress?.('keypoints', index, keypoints.length);
        if (index > 0) await page.reload({ seed });
        const { claims, ...run } = await runKeypoint(page, keypoint);
        const { id, title } = keypoint;
        const observed = await page.observe();
        const isMisspelt = keypoint.expect.some(({ path }) => valueAt(observed, path) === undefined);
        isPlayable &&= run.outcome === 'passed' || (run.outcome === 'outcome_mismatch' && !isMisspelt);
        const tape = await saveEvidence(
          folder,
          `${index + 1}-${id}.json`,
          annotate(await page.tape(), title || id, claims),
        );
        results.push({ id, title, ...run, tape });
      }
    });
  } catch (error) {
    if (!(error instanceof LaunchError)) throw error;
    isPlayable = false;
    for (const { id, title } of keypoints.slice(results.length))
      results.push({ id, title, outcome: 'launch_failed', detail: error.message, tape: null });
  }
  const problems = results
    .filter(({ outcome }) => outcome !== 'passed')
    .map(({ id, detail, tape }) => `${id}: ${detail}${tape ? ` (${tape})` : ''}`);
  const lock = isHeld ? 'held' : isPlayable ? await requireLock(file, sha256, options) : 'none';
  return { ...resultOf(problems), sha256, lock, keypoints: results };
}
