import { abridgeLike, isDigest } from '../../data/abridge.js';
import { type Difference, describeDifference, diffDumps } from '../../data/diff.js';
import type { Dump } from '../../game/dump.js';
import type { Tape, TapeSource } from '../../tape/format.js';
import { timelineFromTape } from '../../tape/play.js';
import { readTape } from '../../tape/read.js';
import type { LoadedGame } from '../../timeline/start.js';
import type { Desync } from './member.js';

export type { Desync };

export interface DesyncReport<Source = Tape> extends Pick<Desync, 'player' | 'tick'> {
  readonly desync: 1;
  /** One line that names the first field that differs. */
  readonly summary: string;
  /** `a` is the server's value and `b` the client's. */
  readonly differences: readonly Difference[];
  readonly server: Dump;
  /** A large one has digests in place of its largest parts. Null if the client sent none. */
  readonly client: object | null;
  /** In a server's file, the name of the match's tape, which lies beside it. */
  readonly tape: Source;
}

const TICKS_PER_PAUSE = 16;

function describe(difference: Difference): string {
  if (isDigest(difference.b))
    return `${difference.path} differs; the state was too large to send in more detail`;
  return `${describeDifference(difference)} (the server's against the client's)`;
}

/**
 * The server keeps no past states, so its side is replayed from the tape, in a fresh load of the game.
 * `pause` lets the host go on with its matches meanwhile.
 */
export async function reportDesync<Source extends TapeSource>(
  loaded: LoadedGame,
  tape: Source,
  { player, tick, stateTick, state }: Desync,
  pause?: () => Promise<unknown>,
): Promise<DesyncReport<Source>> {
  const opened = readTape(tape, loaded.game);
  const timeline = await timelineFromTape(loaded, opened);
  try {
    while (timeline.tick < stateTick) {
      timeline.advanceTo(Math.min(stateTick, timeline.tick + TICKS_PER_PAUSE));
      timeline.events.take();
      await pause?.();
    }
    const server = timeline.engine.dump();
    const differences = state ? diffDumps(abridgeLike(server, state) as object, state) : [];
    const found = differences[0]
      ? describe(differences[0])
      : state
        ? 'the states were equal again by the time of the dump'
        : 'the client sent no state';
    const replays = timeline.engine.hash[0] === opened.hashes?.[(stateTick - 1) * 2];
    const who = player === null ? 'a spectator' : `player ${player}`;
    const summary = `${who} diverged at tick ${tick}: ${found}${replays ? '' : "; the server's own tape does not replay either"}`;
    return { desync: 1, summary, player, tick, differences, server, client: state, tape };
  } finally {
    timeline.engine.dispose();
  }
}
