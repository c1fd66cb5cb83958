// 'sametick/test': the command line's checks, for a game's own test suite.
import { GameFile } from '../bindings/node/game-file.js';
import type { AnyGame, Game } from '../kernel/game/game.js';
import type { Tape } from '../kernel/tape/format.js';
import type { BudgetOptions, BudgetResult } from './checks/budget/budget.js';
import { type CheckOptions, type CheckResult, checkTape } from './checks/check.js';
import type { ContractOptions, ContractResult } from './checks/contract/contract.js';
import { recorded } from './checks/evidence.js';
import type { ExploreOptions, ExploreResult } from './checks/explore.js';
import type { LookOptions, LookResult } from './checks/look/look.js';
import type { PlaytestOptions, PlaytestResult } from './checks/playtest/playtest.js';
import type { PlaythroughOptions, PlaythroughResult } from './checks/playthrough/playthrough.js';
import { type ReplayOptions, type ReplayResult, replayTape } from './checks/replay.js';
import type { Outcome, Result } from './checks/result.js';
import type { VerifyOptions, VerifyResult } from './checks/verify/verify.js';
import { type Project, withProject } from './project/project.js';
import { openTape, type TapeFile } from './project/tapes.js';

export type { Decision, Move, Playing } from './bots/playing.js';
export type { Aim } from './browser/aim.js';
export type { Gesture } from './browser/gestures.js';
export type {
  BudgetOptions,
  BudgetResult,
  CheckOptions,
  CheckResult,
  ContractOptions,
  ContractResult,
  ExploreOptions,
  ExploreResult,
  LookOptions,
  LookResult,
  Outcome,
  PlaytestOptions,
  PlaytestResult,
  PlaythroughOptions,
  PlaythroughResult,
  ReplayOptions,
  ReplayResult,
  Result,
  VerifyOptions,
  VerifyResult,
};

interface Throws {
  /** By default a failed check rejects, so that a test cannot pass by ignoring the result. */
  throws?: boolean;
}

export class CheckError<Own extends Result = Outcome> extends Error {
  override name = 'CheckError';

  constructor(readonly result: Own) {
    super(result.problems.join('\n'));
    if (result.error) this.stack = result.error.stack;
  }
}

function requireOk<Own extends Result>(result: Own, { throws }: Throws): Own {
  if (!result.ok && throws !== false) throw new CheckError(result);
  return result;
}

function onFiles<Options extends object, Own extends Outcome>(
  run: (file: GameFile, tape: TapeFile, options: Options) => Promise<Own>,
) {
  return async (tape: string | Tape, gameFile: string, options = {} as Options & Throws): Promise<Own> => {
    const file = await GameFile.open(gameFile);
    const result = await run(
      file,
      await openTape(tape, file.game, (options as ReplayOptions).update),
      options,
    );
    return requireOk(result, options);
  };
}

/** `project` is a project's folder or a bare game file. `out` is the folder for evidence. */
function onProject<Options extends object, Own extends Result>(
  name: (options: Options) => string,
  load: () => Promise<(project: Project, folder: string, options: Options) => Promise<Own>>,
) {
  return async (
    project = '.',
    options = {} as Options & Throws & { out?: string | undefined },
  ): Promise<Own> => {
    const run = await load();
    const result = await withProject(project, (opened) =>
      recorded(opened, name(options), options.out, (folder) => run(opened, folder, options)),
    );
    return requireOk(result, options);
  };
}

/** Replays a tape against its stored hashes and its expectations. */
export const replay = onFiles<ReplayOptions, ReplayResult>(replayTape);

/** Mispredicts and rolls back on every tick, against a straight run in a fresh load. */
export const check = onFiles<CheckOptions, CheckResult>(checkTape);

/** Plays a tape in a browser at each refresh rate, against a fresh run in Node. */
export const verify = onFiles<VerifyOptions, VerifyResult>(async (...args) =>
  (await import('./checks/verify/verify.js')).verifyTape(...args),
);

/** Plays a script of real input in a browser, then a loss and a retry. */
export const playtest = onProject<PlaytestOptions, PlaytestResult>(
  ({ profile = 'desktop' }) => `playtest-${profile}`,
  async () => (await import('./checks/playtest/playtest.js')).playtest,
);

/** Wins the whole game by real input in a browser, and judges by pixels what is drawn. */
export const playthrough = onProject<PlaythroughOptions, PlaythroughResult>(
  ({ profile = 'desktop' }) => `playthrough-${profile}`,
  async () => (await import('./checks/playthrough/playthrough.js')).playthrough,
);

/** Searches in Node for a win, crashes, falls, stuck places and broken invariants. */
export const explore = onProject<ExploreOptions, ExploreResult>(
  () => 'explore',
  async () => (await import('./checks/explore.js')).explore,
);

/** Plays the keypoints of a locked contract. */
export const contract = onProject<ContractOptions, ContractResult>(
  () => 'contract',
  async () => (await import('./checks/contract/contract.js')).checkContract,
);

/** Compares pictures at exact ticks of a tape with their baselines. */
export const look = onProject<LookOptions, LookResult>(
  () => 'look',
  async () => (await import('./checks/look/look.js')).look,
);

/** Measures a tape against the desktop and mobile budgets. */
export const budget = onProject<BudgetOptions, BudgetResult>(
  () => 'budget',
  async () => (await import('./checks/budget/budget.js')).checkBudget,
);

/** Loads a game file as the page does: bundled, with exact maths from its first line, and with fresh module state. */
export async function loadGame<G extends AnyGame = Game>(gameFile: string): Promise<G> {
  return (await GameFile.open(gameFile)).game as unknown as G;
}
