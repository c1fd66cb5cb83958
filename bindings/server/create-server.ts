import { requireInteger, show, UsageError } from '../../kernel/data/errors.js';
import { type HostOptions, MatchHost } from './host.js';
import { Rooms } from './rooms.js';

export interface ServerOptions extends HostOptions {
  /** Default 64. */
  readonly maxRooms?: number | undefined;
  /** Connections from one address, which may also open a quarter as many rooms. Default 64. */
  readonly perAddress?: number | undefined;
  /** Pages that may connect besides the server's own, such as `https://example.com`. */
  readonly origins?: readonly string[] | undefined;
}

function readOrigin(origin: string): string {
  // What every sandboxed frame sends.
  if (origin === 'null') return origin;
  if (!/^https?:\/\//.test(origin) || !URL.canParse(origin))
    throw new UsageError(`an origin looks like https://example.com, got ${show(origin)}`);
  return new URL(origin).origin;
}

/** Hosts a game's matches. It listens on nothing by itself: `attach` it to an HTTP server. */
export async function createServer(options: ServerOptions): Promise<Rooms> {
  const { maxRooms = 64, perAddress = 64, origins = [], ...hosting } = options;
  const limits = {
    maxRooms: requireInteger('maxRooms', maxRooms, 1, Number.MAX_SAFE_INTEGER),
    perAddress: requireInteger('perAddress', perAddress, 1, Number.MAX_SAFE_INTEGER),
    origins: origins.map(readOrigin),
  };
  return new Rooms(await MatchHost.open(hosting), limits);
}
