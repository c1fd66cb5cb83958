// A service's own code around each match. Whatever a hook does wrong ends only that join or room.
import type { Tree } from '../../kernel/data/data.js';
import { messageOf, requireKnownKeys, requireObject, show, UsageError } from '../../kernel/data/errors.js';
import type { GameDescription } from '../../kernel/game/game.js';
import { readPlayerData } from '../../kernel/input/actions.js';
import type { MatchOptions } from '../../kernel/net/protocol/settings.js';
import type { Ending } from '../../kernel/net/protocol/wire.js';
import type { Admission } from '../../kernel/net/server/hello.js';

export interface CreateRequest {
  readonly room: string;
  /** On Colyseus, what was passed to `create` or `joinOrCreate`, perhaps by a client. Otherwise empty. */
  readonly options: Readonly<Tree>;
}

/** What one room has of its own. Its params are laid over the server's. */
export interface RoomSetup extends MatchOptions {
  /** Default: a new one for each match. */
  readonly seed?: number | undefined;
  readonly params?: object | undefined;
}

export interface JoinRequest {
  readonly room: string;
  readonly token: string | undefined;
  /** What the client says of itself. It has the types of the game's `player`, and may be a lie. */
  readonly player: Readonly<Tree>;
  readonly spectate: boolean;
}

export interface Vouched {
  /** Replaces what the client said. A field that is left out is empty or 0. */
  readonly player?: object | undefined;
  /** The account. It holds one seat, gets it back from any device, and is known only to the server. */
  readonly id?: string | undefined;
}

export interface Refusal {
  /** The reason, which the client is shown. */
  readonly refuse: string;
}

export interface MatchEnd extends Ending {
  readonly room: string;
  readonly ticks: number;
  /** By player number, whoever had that seat last. */
  readonly players: readonly (Admission | undefined)[];
  /** The whole match, as a compact tape. Null if it never started. */
  readonly tape: Uint8Array | null;
  /** Where that tape is. Null also if it could not be written. */
  readonly tapeFile: string | null;
}

// biome-ignore lint/suspicious/noConfusingVoidType: a hook may end without a return
type Answer<T> = T | Refusal | void | Promise<T | Refusal | void>;

export interface Hooks {
  /** Runs when a room's first client has passed `onJoin`. On Colyseus, it runs when the matchmaker creates the room. */
  onCreate?: ((request: CreateRequest) => Answer<RoomSetup>) | undefined;
  /** Runs for each player and spectator, but not for a player who comes back to a seat that is still held. */
  onJoin?: ((request: JoinRequest) => Answer<Vouched>) | undefined;
  /** Runs once for each room that opened, however it ends. */
  onEnd?: ((match: MatchEnd) => unknown) | undefined;
}

/** A client waits 6 seconds for the server's first word. Nobody waits for `onEnd` but a server that is stopping. */
const TIMEOUT_SECONDS = { onCreate: 5, onJoin: 5, onEnd: 30 };

/** A client is turned away. Unlike any other error's, its message is meant for them. */
export class TurnedAway extends Error {
  constructor(readonly ending: Ending) {
    super(ending.reason);
  }
}

/** What to tell a client. An error of the service's own may hold secrets, so it goes only to the log. */
export function endingOf(error: unknown): Ending {
  if (error instanceof TurnedAway) return error.ending;
  return { cause: 'failed', reason: 'the server could not let this page in. Try again later' };
}

/** Runs a hook, and the check of its answer, within the hook's time. Errors name the hook. */
export async function callHook<T>(name: keyof Hooks, call: () => T): Promise<Awaited<T>> {
  const seconds = TIMEOUT_SECONDS[name];
  let timer: NodeJS.Timeout | undefined;
  const timeout = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error(`it gave no answer in ${seconds} seconds`)), seconds * 1000);
  });
  try {
    return await Promise.race([call(), timeout]);
  } catch (error) {
    throw error instanceof TurnedAway ? error : new Error(`${name} failed: ${messageOf(error)}`);
  } finally {
    clearTimeout(timer);
  }
}

/** Anything but an object or nothing is an error, so that `return false` lets nobody in. */
export function readAnswer(answer: unknown = {}): Tree {
  const fields = requireObject('its answer', answer);
  if ('refuse' in fields) throw new TurnedAway({ cause: 'refused', reason: String(fields.refuse) });
  return fields;
}

export function readAdmission(
  answer: unknown,
  { player: claimed }: JoinRequest,
  game: GameDescription,
): Admission {
  const fields = readAnswer(answer);
  requireKnownKeys('key in its answer', fields, ['player', 'id', 'refuse']);
  const { player = claimed, id } = fields;
  if (id !== undefined && typeof id !== 'string')
    throw new UsageError(`id must be a string, got ${show(id)}`);
  return { data: readPlayerData(game, player), id };
}
