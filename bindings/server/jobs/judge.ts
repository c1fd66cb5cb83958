// The referee's work: a stranger's tape, played under the server's own start.
import { isDeepStrictEqual } from 'node:util';
import { getHeapStatistics } from 'node:v8';
import type { Tree } from '../../../kernel/data/data.js';
import { GameError, messageOf, show, UsageError } from '../../../kernel/data/errors.js';
import type { Game } from '../../../kernel/game/game.js';
import { countPlayers, type Start } from '../../../kernel/game/start.js';
import { isTestCommand } from '../../../kernel/net/protocol/wire.js';
import { timelineFromTape } from '../../../kernel/tape/play.js';
import { type OpenTape, readTape } from '../../../kernel/tape/read.js';
import { readStart, type TimelineStart } from '../../../kernel/timeline/start.js';
import type { Timeline } from '../../../kernel/timeline/timeline.js';
import type { GameFile } from '../../node/game-file.js';
import { parseTapeBytes } from '../../tape-bytes.js';
import { MemoryError } from './limits.js';

export interface Submission {
  /** JSON, as text or UTF-8, or a compact tape. */
  readonly tape: string | Uint8Array;
  readonly start: TimelineStart;
  readonly maxTicks: number;
  readonly maxMemoryMb: number;
}

export type Verdict<Observed = unknown> =
  | {
      readonly ok: true;
      /** How many ran: all of the tape's, or up to the game's `world.end`. */
      readonly ticks: number;
      /** What `observe` gave after the last of them. */
      readonly observed: Observed;
      /** What the game gave to `world.end`, if it has ended. */
      readonly result: Readonly<Tree> | undefined;
    }
  | { readonly ok: false; readonly reason: string };

function open(source: Submission['tape'], game: Game, start: Start, maxTicks: number): OpenTape {
  const parsed = parseTapeBytes(typeof source === 'string' ? Buffer.from(source) : source);
  const tape = readTape(parsed, game, { maxTicks, withoutHashes: true });
  if (tape.torn) throw new UsageError('the tape is cut short');
  // What a tape leaves out is the server's. What it states must be the server's too.
  for (const [key, value] of Object.entries(tape.start))
    if (key in tape.tape && !isDeepStrictEqual(value, start[key as keyof Start]))
      throw new UsageError(`"${key}" is ${show(value)} on the tape, which is not what the server set`);
  for (let tick = 0; tick < Math.min(tape.ticks, tape.log.length); tick++)
    for (const action of tape.log.at(tick).actions)
      if (!('command' in action) || isTestCommand(action.command) || action.player >= countPlayers(start))
        throw new UsageError(`tick ${tick}: a player may send only inputs and commands, not ${show(action)}`);
  return { ...tape, start };
}

function play(timeline: Timeline, ticks: number, maxMemoryMb: number): Verdict {
  const { engine } = timeline;
  while (timeline.tick < ticks && !engine.ending) {
    timeline.advanceTo(timeline.tick + 1);
    timeline.events.take();
    // The thread's own limit covers only the JavaScript heap.
    if (getHeapStatistics().external_memory > maxMemoryMb * 2 ** 20) throw new MemoryError(maxMemoryMb);
  }
  return { ok: true, ticks: timeline.tick, observed: engine.observe(), result: engine.ending?.result };
}

/** Throws only if the server's own settings or setup are at fault, or memory runs out. */
export async function judge(file: GameFile, submission: Submission): Promise<Verdict> {
  const start = readStart(file.game, submission.start);
  const refuse = (error: unknown): Verdict => ({ ok: false, reason: messageOf(error) });
  let tape: OpenTape;
  try {
    tape = open(submission.tape, file.game, start, submission.maxTicks);
  } catch (error) {
    return refuse(error);
  }
  const timeline = await timelineFromTape(await file.load(), tape);
  try {
    return play(timeline, tape.ticks, submission.maxMemoryMb);
  } catch (error) {
    if (error instanceof GameError || error instanceof UsageError) return refuse(error);
    throw error;
  } finally {
    timeline.engine.dispose();
  }
}
