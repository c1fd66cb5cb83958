// The records in a stream. Each begins with one number: the kinds below, or from `FIRST_STEP` up a tick or an input.
import { strFromU8, strToU8 } from 'fflate';
import type { Build } from '../../data/build-info.js';
import { ByteQueue, type ByteReader } from '../../data/bytes.js';
import { isPlainObject, type Tree } from '../../data/data.js';
import type { InputCodec, InputKind, PackedInput } from '../../input/input.js';
import type { TickEntry } from '../../input/log.js';
import { ProtocolError } from './link.js';

/** Raised whenever a record changes. `MESSAGE`, `hello` and `end` never do, so that any version can say why it refuses another. */
export const PROTOCOL = 2;

/** A length, then JSON. */
export const MESSAGE = 0;
/** From a client, nothing more. From the server, in answer: how far into its open tick it is, in 256ths. */
export const PING = 1;
/** A length, then bytes: a checkpoint from the server, or a state dump from a client. */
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

/** How a client runs ahead of the server. */
export interface Prediction {
  /** How long a player's own input waits before it shows. */
  readonly delayTicks: number;
  /** How far a client may run past the last confirmed tick. 0 is lockstep. */
  readonly predictTicks: number;
}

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

export type ClientMessage =
  | {
      type: 'hello';
      protocol: number;
      game: string;
      build: Build;
      key: string;
      spectate: boolean;
      seat?: number | undefined;
      player?: object | undefined;
      token?: string | undefined;
    }
  | { type: 'ready' }
  | { type: 'command'; tick: number; command: string; args: Readonly<Tree> }
  | { type: 'desync'; tick: number; stateTick: number }
  | { type: 'bye' };

export type ServerMessage =
  | ({
      type: 'welcome';
      match?: string | undefined;
      player: number | null;
      graceSeconds: number;
    } & Prediction)
  /** They belong to the next confirmed tick. */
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

/** For a reliable link that never gets as far as a match. */
export function endPacket(ending: Ending): Uint8Array {
  const out = new ByteQueue();
  writeMessage(out, { type: 'end', ...ending });
  return out.take();
}

export function parseObject(bytes: Uint8Array): Tree {
  try {
    const parsed: unknown = JSON.parse(strFromU8(bytes));
    if (isPlainObject(parsed)) return parsed;
  } catch {}
  throw new ProtocolError('a message is not a JSON object');
}

export type Inputs = TickEntry['inputs'];

/** Inputs as differences: a bit for each value, in groups of eight, and for each changed one that is no button, its change. */
export class InputWire {
  readonly #kinds: InputKind[];
  readonly #hasDelta: boolean;

  constructor(readonly codec: InputCodec) {
    this.#kinds = codec.layout.map(({ kind }) => kind);
    this.#hasDelta = this.#kinds.includes('delta');
  }

  /** What follows `input` if the player does nothing. */
  rest(input: PackedInput): PackedInput {
    return this.#hasDelta ? input.map((value, index) => (this.#kinds[index] === 'delta' ? 0 : value)) : input;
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
      if (value !== before[at] && this.#kinds[at] !== 'button') out.int(value - (before[at] as number));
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
