// A connection's first message: which build it runs, and who it says it is.
import { type Build, compareBuilds } from '../../data/build-info.js';
import type { Tree } from '../../data/data.js';
import { messageOf, requireInteger, requireObject, show } from '../../data/errors.js';
import { readPlayerData } from '../../input/actions.js';
import type { LoadedGame } from '../../timeline/start.js';
import { ProtocolError } from '../protocol/link.js';
import { type Attempt, type Ending, MAX_TOKEN_LENGTH, PROTOCOL, type Resume } from '../protocol/wire.js';

export const HELLO_TIMEOUT_MS = 10_000;

export interface Hello {
  readonly key: string;
  readonly token: string | undefined;
  readonly spectate: boolean;
  /** The player number that it asks for. */
  readonly seat: unknown;
  readonly resume: Resume | undefined;
  readonly attempt: Attempt;
  /** It fits the game's `player`, but nobody has vouched for it. */
  readonly data: Readonly<Tree>;
}

/** Who the host says that a connection is. */
export interface Admission {
  readonly data: Readonly<Tree>;
  /** An account. It gets the seat back in place of the key. */
  readonly id?: string | undefined;
}

/** How the build that a client's hello names differs from the server's. Empty if it does not. */
function buildDifference({ protocol, game, build }: Tree, own: LoadedGame): string {
  if (protocol !== PROTOCOL) return `the protocol was ${show(protocol)} and is ${PROTOCOL}`;
  if (game !== own.game.name) return `the game was ${show(game)} and is ${show(own.game.name)}`;
  const theirs: Partial<Build> = requireObject('build', build);
  if (Object.keys(own.build).some((key) => !(key in theirs)))
    throw new ProtocolError('hello lacks part of its build');
  return compareBuilds(theirs, own.build)
    .map(({ detail }) => detail)
    .join('; ');
}

function readResume(resume: unknown): Resume {
  const { match, session, tick } = requireObject('resume', resume);
  const count = (name: string, value: unknown) => requireInteger(name, value, 0, Number.MAX_SAFE_INTEGER);
  return {
    match: typeof match === 'string' ? match : undefined,
    session: count('session', session),
    tick: count('tick', tick),
  };
}

/** Whether `hello` is of a connection that its client had given up before it sent `known`. */
export function isStale(hello: Hello, known: Hello | undefined): boolean {
  const { beganMs, count } = hello.attempt;
  return hello.key === known?.key && beganMs === known.attempt.beganMs && count < known.attempt.count;
}

/** Returns an ending if the client cannot play here, and throws if it breaks the protocol. */
export function readHello(message: Tree, loaded: LoadedGame): Hello | Ending {
  const differs = buildDifference(message, loaded);
  if (differs)
    return {
      cause: 'outdated',
      reason: `this page's build is not the server's: ${differs} on the server. Reload the page, or build both again`,
    };
  const { key, token, spectate, seat, player = {} } = message;
  if (typeof key !== 'string' || key.length < 8 || key.length > 128)
    throw new ProtocolError('a key has 8 to 128 characters');
  if (token !== undefined && (typeof token !== 'string' || token.length > MAX_TOKEN_LENGTH))
    return { cause: 'refused', reason: `a token is a string of at most ${MAX_TOKEN_LENGTH} characters` };
  const resume = message.resume === undefined ? undefined : readResume(message.resume);
  const { beganMs, count } = requireObject('attempt', message.attempt ?? {});
  const attempt = { beganMs: Number(beganMs), count: Number(count) };
  try {
    return {
      key,
      token,
      seat,
      resume,
      attempt,
      spectate: spectate === true,
      data: readPlayerData(loaded.game, player),
    };
  } catch (error) {
    return { cause: 'refused', reason: messageOf(error) };
  }
}
