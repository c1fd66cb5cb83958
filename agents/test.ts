// 'sametick/test': the command line's checks, for a game's own test suite.
import { GameFile } from '../bindings/node/game-file.js';
import type { AnyGame, Game } from '../kernel/game.js';
import type { Tape } from '../kernel/tape/format.js';
import { type CheckOptions, type CheckResult, checkTape } from './checks/check.js';
import type { Outcome } from './checks/outcome.js';
import { type ReplayOptions, type ReplayResult, replayTape } from './checks/replay.js';
import { openTape, type TapeFile } from './checks/tapes.js';
import type { VerifyOptions, VerifyResult } from './harness/verify.js';

export type { Decision, Move, Playing } from './playing/playing.js';
export type { CheckOptions, CheckResult, Outcome, ReplayOptions, ReplayResult, VerifyOptions, VerifyResult };

interface Throws {
  /** By default a failed check rejects, so that a test cannot pass by ignoring the result. */
  throws?: boolean;
}

export class CheckError<Result extends Outcome = Outcome> extends Error {
  override name = 'CheckError';

  constructor(readonly result: Result) {
    super(result.problems.join('\n'));
    if (result.error) this.stack = result.error.stack;
  }
}

function onFiles<Options extends object, Result extends Outcome>(
  run: (file: GameFile, tape: TapeFile, options: Options) => Promise<Result>,
) {
  return async (tape: string | Tape, gameFile: string, options = {} as Options & Throws): Promise<Result> => {
    const file = await GameFile.open(gameFile);
    const result = await run(file, await openTape(tape, file.game, (options as ReplayOptions).update), options);
    if (!result.ok && options.throws !== false) throw new CheckError(result);
    return result;
  };
}

/** Replays a tape against its stored hashes and its expectations. */
export const replay = onFiles<ReplayOptions, ReplayResult>(replayTape);

/** Mispredicts and rolls back on every tick, against a straight run in a fresh load. */
export const check = onFiles<CheckOptions, CheckResult>(checkTape);

/** Plays a tape in a browser at each refresh rate, against a fresh run in Node. */
export const verify = onFiles<VerifyOptions, VerifyResult>(async (...args) => (await import('./harness/verify.js')).verifyTape(...args));

/** Loads a game file as the page does: bundled, with exact maths from its first line, and with fresh module state. */
export async function loadGame<G extends AnyGame = Game>(gameFile: string): Promise<G> {
  return (await GameFile.open(gameFile)).game as unknown as G;
}
