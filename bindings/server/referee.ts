import { messageOf, requireInteger, requireKnownKeys } from '../../kernel/data/errors.js';
import { MAX_TAPE_BYTES, MAX_TICKS } from '../../kernel/data/limits.js';
import type { AnyGame, Game, ObservedOf } from '../../kernel/game/game.js';
import type { Tape } from '../../kernel/tape/format.js';
import type { TimelineStart } from '../../kernel/timeline/start.js';
import { gameBundles } from './game-bundles.js';
import type { Verdict } from './jobs/judge.js';
import { LimitError } from './jobs/limits.js';
import { runJob } from './jobs/run-job.js';

export interface RefereeOptions extends TimelineStart {
  /** Default 216,000, an hour at 60 Hz. */
  readonly maxTicks?: number;
  /** Of the tape. Default 16 MB. */
  readonly maxBytes?: number;
  /** Default 30. */
  readonly maxSeconds?: number;
  /** For the JavaScript heap, and as much again for Wasm and typed arrays. Default 512. */
  readonly maxMemoryMb?: number;
}

const KEYS = ['seed', 'params', 'players', 'maxTicks', 'maxBytes', 'maxSeconds', 'maxMemoryMb'];

/**
 * Plays a tape that a player has sent in, on another thread. A string is the tape's JSON, never a path.
 * Whatever is wrong with the tape gives `ok: false`. It rejects if the game file or an option is at fault, or the queue is full.
 */
export async function referee<G extends AnyGame = Game>(
  tape: Tape | string | Uint8Array,
  gameFile: string,
  options: RefereeOptions = {},
): Promise<Verdict<ObservedOf<G>>> {
  requireKnownKeys('option of referee', options, KEYS);
  const {
    maxTicks = 216_000,
    maxBytes = 16 * 2 ** 20,
    maxSeconds = 30,
    maxMemoryMb = 512,
    ...start
  } = options;
  requireInteger('maxTicks', maxTicks, 0, MAX_TICKS);
  requireInteger('maxBytes', maxBytes, 1, MAX_TAPE_BYTES);
  requireInteger('maxSeconds', maxSeconds, 1, 86_400);
  requireInteger('maxMemoryMb', maxMemoryMb, 32, 65_536);
  const bundle = await gameBundles.get(gameFile);
  let source: string | Uint8Array;
  try {
    source = typeof tape === 'string' || tape instanceof Uint8Array ? tape : JSON.stringify(tape ?? null);
  } catch (error) {
    return { ok: false, reason: `this is not a tape: ${messageOf(error)}` };
  }
  if (Buffer.byteLength(source) > maxBytes)
    return { ok: false, reason: `the tape is larger than the limit of ${maxBytes} bytes` };
  try {
    const job = { kind: 'referee', tape: source, start, maxTicks, maxMemoryMb } as const;
    const verdict = await runJob(bundle, job, { seconds: maxSeconds, megabytes: maxMemoryMb });
    return verdict as Verdict<ObservedOf<G>>;
  } catch (error) {
    if (error instanceof LimitError) return { ok: false, reason: `the tape was stopped: ${error.message}` };
    throw error;
  }
}
