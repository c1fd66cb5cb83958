// The records in a stream. Each begins with one number: the kinds below, or from `FIRST_STEP` up a tick or an input.
import { strFromU8, strToU8 } from 'fflate';
import type { Build } from '../../data/build-info.js';
import { ByteQueue, type ByteReader } from '../../data/bytes.js';
import { isPlainObject, type Tree } from '../../data/data.js';
import type { InputCodec, PackedInput } from '../../input/input.js';
import { ProtocolError } from './link.js';
import type { MatchSettings } from './settings.js';

/** Raised whenever a record changes. `MESSAGE`, `hello` and `end` never do, so that any version can say why it refuses another. */
export const PROTOCOL = 2;

/** A length, then JSON. */
export const MESSAGE = 0;
/** From a client, nothing more. From the server, in answer: how far into its open tick it is, in 256ths. */
export const PING = 1;
/** A length, then bytes. From a client, a state dump. From the server, a checkpoint, and in the same way the events that it skips. */
export const BLOB = 2;
/**
 * From the server, a confirmed tick: plus 1 if the receiver's input is the one that it sent for this tick, plus `2 << player`
 * for each other input that changed; those inputs; one byte of the hash.
 * From a client, an input: plus 1 if ticks have passed with none, plus twice its first group of bits; how many ticks; the rest of it.
 */
export const FIRST_STEP = 3;

export const MAX_MESSAGE_BYTES = 64 * 1024;
export const MAX_TOKEN_LENGTH = 8192;
export const MAX_DUMP_BYTES = 2 * 1024 * 1024;
export const MAX_CHECKPOINT_BYTES = 64 * 1024 * 1024;

export const COMMAND_BYTES_PER_SECOND = 16 * 1024;
export const COMMAND_BURST_BYTES = 256 * 1024;
/** A short command counts as 256 bytes, so 64 fit in a second. */
export const commandCost = ({ length }: Uint8Array): number =>
  Math.max(256, Math.min(length, MAX_MESSAGE_BYTES));

/** After a silent cut, a client needs time to find that the network is back, and to connect. Its seat waits that much longer. */
export const RECONNECT_MS = 3000;
/** A client goes on trying this long past the grace time, and then joins again as a new player. */
export const AFTER_GRACE_MS = 20_000;
/** For how long after a drop a client may still come back. */
export const returnWindowMs = ({ graceSeconds }: MatchSettings): number =>
  graceSeconds * 1000 + AFTER_GRACE_MS + 10_000;

/** Each report replays the match, and any client can ask for one. */
export const MAX_DESYNC_REPORTS = 3;

export type EndCause =
  /** The game called `world.end`. */
  | 'finished'
  /** The server or the host stopped the match. */
  | 'closed'
  | 'full'
  /** A hook said no, or the player's data does not fit the game. */
  | 'refused'
  /** The client is another build than the server. */
  | 'outdated'
  /** The same player has connected from elsewhere. */
  | 'replaced'
  /** The game or a hook threw, or the protocol was broken. */
  | 'failed'
  /** The server cannot be reached. */
  | 'lost'
  | 'left';

/** Why a match, or one client's part in it, is over. */
export interface Ending {
  readonly cause: EndCause;
  readonly reason: string;
  /** What the game gave to `world.end`. */
  readonly result?: Readonly<Tree> | undefined;
}

/** An ending, with what was thrown if the fault was on this side. */
export interface LocalEnding extends Ending {
  readonly error?: unknown;
}

/** What a client says of itself when it connects. */
export interface Identity {
  /** A secret of 8 to 128 characters. Whoever brings it gets this player's seat back. */
  readonly key: string;
  readonly spectate?: boolean;
  /** The player number to ask for. */
  readonly seat?: number;
  /** The data that this player joins with. */
  readonly player?: object;
  /** For the server's `onJoin`. */
  readonly token?: string;
}

/** Where a client that comes back after a drop had got to. */
export interface Resume {
  readonly match: string | undefined;
  readonly session: number;
  /** It has had the events of all earlier ticks. With no state yet, it needs none, and gives `MAX_TICKS`. */
  readonly tick: number;
}

/** Orders one client's connections. The hello of one that it has given up may still arrive, after a later one's. */
export interface Attempt {
  /** When the client began, by its own clock. It tells a reloaded page from the last one, which had the same key. */
  readonly beganMs: number;
  readonly count: number;
}

export interface SentCommand {
  readonly command: string;
  readonly args: Readonly<Tree>;
}

export interface Welcome {
  readonly type: 'welcome';
  readonly match: string | undefined;
  readonly player: number | null;
  readonly settings: MatchSettings;
  readonly session: number;
  /** Whether that is the session that the hello named. */
  readonly resumed: boolean;
  /** How many commands were applied in the session that the hello named. */
  readonly applied: number;
}

export type ClientMessage =
  | ({
      type: 'hello';
      protocol: number;
      game: string;
      build: Build;
      resume?: Resume;
      attempt?: Attempt;
    } & Identity)
  | { type: 'ready' | 'bye' }
  | ({ type: 'command'; tick: number } & SentCommand)
  | { type: 'desync'; tick: number; stateTick: number };

export type ServerMessage =
  | Welcome
  /** How many of the session's commands have been applied. */
  | { type: 'applied'; count: number }
  /** It belongs to the next confirmed tick. */
  | { type: 'action'; action: Tree }
  | ({ type: 'end' } & Ending);

/** How far past the last confirmed tick an input may be. */
export const windowTicks = (tickRate: number): number => Math.max(8, 2 * tickRate);

export const isTestCommand = (command: unknown): boolean => String(command).startsWith('test:');

export function writeSized(out: ByteQueue, kind: number, bytes: Uint8Array): void {
  out.uint(kind).uint(bytes.length).append(bytes);
}

export function readSized(reader: ByteReader, maxBytes: number): Uint8Array {
  const length = reader.uint();
  if (length > maxBytes) throw new ProtocolError(`a record of this kind holds at most ${maxBytes} bytes`);
  return reader.bytes(length);
}

export function writeMessage(out: ByteQueue, message: ClientMessage | ServerMessage): void {
  writeSized(out, MESSAGE, strToU8(JSON.stringify(message)));
}

export function readFirstMessage(reader: ByteReader): Tree {
  const message = reader.uint() === MESSAGE ? parseObject(readSized(reader, MAX_MESSAGE_BYTES)) : {};
  if (message.type !== 'hello') throw new ProtocolError('a connection must begin with hello');
  return message;
}

export function droppedFor(fault: string): Ending {
  return { cause: 'failed', reason: `the server dropped this connection: ${fault}` };
}

/** For a reliable link that never gets as far as a match. */
export function endPacket({ cause, reason, result }: Ending): Uint8Array {
  const out = new ByteQueue();
  writeMessage(out, { type: 'end', cause, reason: reason.slice(0, 2000), result });
  return out.take();
}

export function parseObject(bytes: Uint8Array): Tree {
  try {
    const parsed: unknown = JSON.parse(strFromU8(bytes));
    if (isPlainObject(parsed)) return parsed;
  } catch {}
  throw new ProtocolError('a message is not a JSON object');
}

/** Writes an input as its difference from the last: a byte of changed bits for each eight values, then each change. A button needs only its bit. */
export class InputWire {
  constructor(readonly codec: InputCodec) {}

  /** What follows `input` if the player does nothing. */
  rest(input: PackedInput): PackedInput {
    return input.map((value, at) => (this.codec.layout[at]?.kind === 'delta' ? 0 : value));
  }

  /** The bits of the group that begins at `first`. */
  changes(input: PackedInput, before: PackedInput, first = 0): number {
    let changed = 0;
    for (let at = first; at < Math.min(input.length, first + 8); at++)
      if (input[at] !== before[at]) changed |= 1 << (at - first);
    return changed;
  }

  /** With `headless`, the caller has already written the first group's bits. */
  write(out: ByteQueue, input: PackedInput, before: PackedInput, headless = false): void {
    for (const [at, value] of input.entries()) {
      if (at % 8 === 0 && !(headless && at === 0)) out.byte(this.changes(input, before, at));
      if (value !== before[at] && this.codec.layout[at]?.kind !== 'button')
        out.int(value - (before[at] as number));
    }
  }

  read(reader: ByteReader, before: PackedInput, firstChanges?: number): PackedInput {
    let changed = 0;
    return this.codec.layout.map(({ kind, least, most }, at) => {
      const old = before[at] as number;
      if (at % 8 === 0) changed = at === 0 && firstChanges !== undefined ? firstChanges : reader.byte();
      if ((changed & (1 << (at % 8))) === 0) return old;
      const value = kind === 'button' ? 1 - old : old + reader.int();
      if (value < least || value > most) throw new ProtocolError('an input is out of range');
      return value | 0;
    });
  }
}
