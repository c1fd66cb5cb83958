// One connection, as a client sees it: records in and out, and the clock that its pings keep.

import { strToU8 } from 'fflate';
import { abridge } from '../../data/abridge.js';
import { type ByteReader, setBits } from '../../data/bytes.js';
import { decodeData } from '../../data/decode.js';
import { MAX_PLAYERS } from '../../data/limits.js';
import type { Game } from '../../game/game.js';
import type { Action } from '../../input/actions.js';
import { type PackedInput, sameInput } from '../../input/input.js';
import { readAction } from '../../input/read-action.js';
import type { GameEvent } from '../../timeline/events.js';
import type { Timeline } from '../../timeline/timeline.js';
import { type Link, ProtocolError } from '../protocol/link.js';
import { Stream } from '../protocol/stream.js';
import * as wire from '../protocol/wire.js';
import { SyncedClock } from './clock.js';
import type { Replica } from './replica.js';

const PING_EVERY_MS = 100;
const MAX_UNANSWERED_PINGS = 8;
const STALLED_AFTER_MS = 400;
/** A game that keeps diverging would otherwise spend this connection's allowance on dumps. */
const LATER_DUMP_BYTES = 256 * 1024;

export interface ReceivedCheckpoint {
  readonly type: 'checkpoint';
  readonly bytes: Uint8Array;
  /** The events of the ticks that it skips. */
  readonly missed: readonly GameEvent[];
}

type Arrival = Exclude<wire.ServerMessage, { type: 'action' }> | ReceivedCheckpoint;

export class Uplink {
  readonly stream: Stream;
  readonly clock: SyncedClock;
  /** Set once this connection's checkpoint has been loaded. */
  replica: Replica | undefined;
  /** Time since the last packet, stalls of this host left out. */
  silentMs = 0;
  closed = false;
  readonly #inputWire: wire.InputWire;
  /** When each unanswered ping left. One that waited through a stall is undefined, as it would measure only the stall. */
  readonly #pingsMs: (number | undefined)[] = [];
  #pingedMs = -Infinity;
  readonly #actions: Action[] = [];
  /** What was sent for ticks that are not confirmed. The server does not send it back. */
  readonly #offered = new Map<number, PackedInput>();
  #input: PackedInput;
  #inputTick = -1;

  constructor(
    link: Link,
    readonly game: Game,
  ) {
    this.stream = new Stream(link);
    this.clock = new SyncedClock(game.tickRate);
    this.#inputWire = new wire.InputWire(game.codec);
    this.#input = game.codec.neutral;
  }

  get stalled(): boolean {
    return this.silentMs > STALLED_AFTER_MS + 1000 / this.game.tickRate;
  }

  send(message: wire.ClientMessage): void {
    wire.writeMessage(this.stream.out, message);
  }

  ping(nowMs: number): void {
    if (this.stalled) this.#pingsMs.fill(undefined);
    const waiting = this.#pingsMs.length >= MAX_UNANSWERED_PINGS;
    if (nowMs - this.#pingedMs < (waiting ? 5 : 1) * PING_EVERY_MS) return;
    this.#pingedMs = nowMs;
    this.#pingsMs.push(nowMs);
    this.stream.out.uint(wire.PING);
  }

  /** An input that stays as it was costs nothing. */
  sendInput(tick: number, input: PackedInput): void {
    const before = this.#inputWire.rest(this.#input);
    this.#input = input;
    if (sameInput(input, before)) return;
    const skipped = tick - this.#inputTick - 1;
    const out = this.stream.out.uint(
      wire.FIRST_STEP + 2 * this.#inputWire.changes(input, before) + Math.sign(skipped),
    );
    this.#inputWire.write(skipped > 0 ? out.uint(skipped) : out, input, before, true);
    this.#inputTick = tick;
    this.#offered.set(tick, input);
  }

  /** Sends the last final state. `count` says which of this client's desyncs it is. The next advance comes back to the present. */
  reportDesync(timeline: Timeline, tick: number, count: number): void {
    timeline.advanceTo(timeline.finalTick);
    if (count <= wire.MAX_DESYNC_REPORTS) {
      const state = abridge(timeline.engine.dump(), count === 1 ? wire.MAX_DUMP_BYTES : LATER_DUMP_BYTES);
      wire.writeSized(this.stream.out, wire.BLOB, strToU8(JSON.stringify(state)));
    }
    this.send({ type: 'desync', tick, stateTick: timeline.tick });
  }

  /** Takes in ticks and pongs, up to the next thing that the client must handle. */
  next(nowMs: number): Arrival | undefined {
    return this.stream.read((reader) => this.#readRecord(reader, nowMs));
  }

  #readRecord(reader: ByteReader, nowMs: number): Arrival | undefined {
    const { replica } = this;
    const kind = reader.uint();
    if (kind === wire.BLOB) {
      const bytes = wire.readSized(reader, wire.MAX_CHECKPOINT_BYTES);
      const missed = decodeData(wire.readSized(reader, wire.MAX_CHECKPOINT_BYTES).slice()) as GameEvent[];
      return { type: 'checkpoint', bytes: bytes.slice(), missed };
    }
    if (kind === wire.MESSAGE) {
      const message = wire.parseObject(
        wire.readSized(reader, wire.MAX_CHECKPOINT_BYTES),
      ) as wire.ServerMessage;
      if (message.type !== 'action') return message;
      this.#actions.push(readAction(this.game, message.action));
    } else if (!replica) throw new ProtocolError('the server sent ticks before a checkpoint');
    else if (kind === wire.PING) {
      const phase = reader.byte();
      const sentMs = this.#pingsMs.shift();
      if (phase > 0 && sentMs !== undefined)
        this.clock.sample(sentMs, replica.confirmed + (phase - 1) / 254, nowMs);
    } else this.#readTick(reader, kind - wire.FIRST_STEP, replica);
    return undefined;
  }

  #readTick(reader: ByteReader, head: number, replica: Replica): void {
    const listed = Math.floor(head / 2);
    const offered = this.#offered.get(replica.confirmed);
    if (listed >= 2 ** MAX_PLAYERS || (head % 2 === 1 && !offered))
      throw new ProtocolError('the server sent an unknown record');
    const inputs = replica.confirmedInputs.slice();
    if (head % 2 === 1) inputs[replica.player as number] = offered;
    for (const player of setBits(listed))
      inputs[player] = this.#inputWire.read(reader, inputs[player] ?? this.game.codec.neutral);
    const hashByte = reader.byte();
    this.#offered.delete(replica.confirmed);
    replica.confirm(inputs, this.#actions.splice(0), hashByte);
  }

  close(): void {
    this.closed = true;
    this.stream.link.onPacket = this.stream.link.onClose = undefined;
    this.stream.link.close();
  }
}
