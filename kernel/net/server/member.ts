// One connection, as the server sees it. Nothing from it is trusted, and whatever it does wrong ends it alone.

import { ByteQueue, type ByteReader, setBits } from '../../data/bytes.js';
import type { Tree } from '../../data/data.js';
import { requireInteger, show } from '../../data/errors.js';
import type { Game } from '../../game/game.js';
import type { Action } from '../../input/actions.js';
import { type PackedInput, sameInput } from '../../input/input.js';
import { type InputChange, InputQueue, type StampedChange } from '../../input/input-queue.js';
import type { Inputs } from '../../input/input-runs.js';
import { readAction } from '../../input/read-action.js';
import { Allowance } from '../protocol/allowance.js';
import { type Link, ProtocolError } from '../protocol/link.js';
import { Stream } from '../protocol/stream.js';
import * as wire from '../protocol/wire.js';

export interface Desync {
  /** Null for a spectator. */
  readonly player: number | null;
  /** The first tick whose hash differed. */
  readonly tick: number;
  /** How many ticks had run when the client dumped its state. */
  readonly stateTick: number;
  /** Abridged, if it is large. Null if the client sent none. */
  readonly state: Tree | null;
}

export interface ConfirmedTick {
  readonly tick: number;
  readonly actions: readonly Action[];
  readonly inputs: Inputs;
  readonly before: Inputs;
  /** A bit for each player whose input differs from the one before. */
  readonly changed: number;
  readonly hashByte: number;
}

/** What a connection may read of its match. */
export interface MatchState {
  readonly game: Game;
  readonly tick: number;
  readonly nowMs: number;
  /** How far into the open tick the clock is, or undefined before the start. */
  readonly phase: number | undefined;
}

/** One client's stay in a seat, over any number of connections. */
export interface Stay {
  readonly id: number;
  /** How many of its commands are in the log. */
  applied: number;
}

export type PendingCheckpoint = Uint8Array | Promise<Uint8Array>;

/** What a client asks of the match. */
type Request =
  | { readonly type: 'hello'; readonly hello: Tree }
  | { readonly type: 'ready' | 'bye' }
  | { readonly type: 'desync'; readonly desync: Desync };

/** `checking` waits for the host's answer, `admitted` for a checkpoint, `loading` has been sent one, and `ready` has said that it runs. */
type Stage = 'new' | 'checking' | 'admitted' | 'loading' | 'ready' | 'ending' | 'gone';

/** A player who has been silent this long lets go of their controls. */
const QUIET_MS = 750;

export class Member {
  readonly stream: Stream;
  stage: Stage = 'new';
  player: number | null = null;
  session?: Stay;
  /** With its next checkpoint, it is sent the events from this tick on. */
  eventsFrom = Infinity;
  heardMs: number;
  /** When it is next due a checkpoint. */
  checkpointDueMs = Infinity;
  /** When it was last due one because of a desync. */
  recoveredMs = -Infinity;
  readonly #inputWire: wire.InputWire;
  /** Late inputs move to the next open tick, and a tap among them is kept. */
  readonly #queue: InputQueue;
  /** Queued once a tick, because each push sorts. */
  readonly #arrived: StampedChange[] = [];
  readonly #records: Allowance;
  readonly #bytes = new Allowance('bytes', 64 * 1024, 2 * wire.MAX_DUMP_BYTES);
  readonly #commandBytes = new Allowance(
    'bytes of commands',
    wire.COMMAND_BYTES_PER_SECOND,
    wire.COMMAND_BURST_BYTES,
  );
  /** What it has sent for ticks that are still open. */
  readonly #offered = new Map<number, PackedInput>();
  #input: PackedInput;
  #inputTick = -1;
  /** What must follow a checkpoint that is still being compressed. */
  #held?: ByteQueue;
  #dump: Uint8Array | undefined;

  constructor(
    link: Link,
    readonly match: MatchState,
  ) {
    const { codec, tickRate } = match.game;
    this.#inputWire = new wire.InputWire(codec);
    this.stream = new Stream(link);
    this.#queue = new InputQueue(codec);
    this.#input = codec.neutral;
    this.heardMs = match.nowMs;
    const perSecond = 4 * tickRate + 400;
    this.#records = new Allowance('packets and records', perSecond, 10 * perSecond);
  }

  /** Whether it is sent the confirmed ticks. */
  get follows(): boolean {
    return this.stage === 'loading' || this.stage === 'ready';
  }

  get isAdmitted(): boolean {
    return this.follows || this.stage === 'admitted';
  }

  get open(): boolean {
    return this.stage !== 'ending' && this.stage !== 'gone';
  }

  /** Whether it plays, and has been heard lately. */
  get isHeard(): boolean {
    return this.stage === 'ready' && this.match.nowMs - this.heardMs < QUIET_MS;
  }

  /** Moves on to a stage, whose time limit counts from now. */
  enter(stage: Stage): void {
    this.stage = stage;
    this.heardMs = this.match.nowMs;
  }

  send(message: wire.ServerMessage): void {
    wire.writeMessage(this.#out, message);
  }

  get #out(): ByteQueue {
    return this.#held ?? this.stream.out;
  }

  get awaitsCheckpoint(): boolean {
    return this.#held !== undefined;
  }

  /** `missed` is the encoded events of the ticks that it skips. */
  async sendCheckpoint(checkpoint: PendingCheckpoint, missed: Uint8Array): Promise<void> {
    const held = new ByteQueue();
    this.#held = held;
    const bytes = checkpoint instanceof Uint8Array ? checkpoint : await checkpoint;
    if (this.#held !== held) return;
    if (bytes.length > wire.MAX_CHECKPOINT_BYTES)
      throw new Error(
        `the world's checkpoint has ${bytes.length} bytes, and the limit is ${wire.MAX_CHECKPOINT_BYTES}`,
      );
    this.#held = undefined;
    wire.writeSized(this.stream.out, wire.BLOB, bytes);
    this.stream.out.uint(missed.length).append(missed).append(held.view());
  }

  /** A client that is recovering can run the held ticks without it. A new one has no use for them. */
  cancelCheckpoint(): void {
    if (this.#held && this.stage === 'ready') this.stream.out.append(this.#held.view());
    this.#held = undefined;
  }

  /** This and `next` throw if the client breaks the protocol or a limit. */
  receive(packet: Uint8Array): void {
    const { nowMs } = this.match;
    this.#records.spend(nowMs);
    this.#bytes.spend(nowMs, packet.length);
    this.stream.receive(packet);
    if (this.isAdmitted) this.heardMs = nowMs;
  }

  /** Takes in inputs, commands and pings, up to the next request. */
  next(): Request | undefined {
    if (!this.open) return undefined;
    return this.stream.read((reader) => {
      const request = this.#readRecord(reader);
      this.#records.spend(this.match.nowMs);
      return request;
    });
  }

  #readRecord(reader: ByteReader): Request | undefined {
    const { game, phase, tick } = this.match;
    if (this.stage === 'new') return { type: 'hello', hello: wire.readFirstMessage(reader) };
    const kind = reader.uint();
    if (kind === wire.MESSAGE) return this.#readMessage(wire.readSized(reader, wire.MAX_MESSAGE_BYTES));
    if (kind === wire.BLOB) this.#dump = wire.readSized(reader, wire.MAX_DUMP_BYTES).slice();
    else if (kind === wire.PING)
      this.#out.uint(wire.PING).byte(phase === undefined ? 0 : 1 + Math.floor(phase * 254));
    else {
      const before = this.#inputWire.rest(this.#input);
      const head = kind - wire.FIRST_STEP;
      const skipped = head % 2 === 1 ? reader.uint() : 0;
      this.#input = this.#inputWire.read(reader, before, Math.floor(head / 2));
      this.#inputTick += skipped + 1;
      this.#arrive(this.#inputTick, { player: 0, set: game.codec.unpack(this.#input, before) });
      if (this.#inputTick >= tick) this.#offered.set(this.#inputTick, this.#input);
    }
    return undefined;
  }

  #arrive(tick: unknown, change: InputChange): void {
    if (this.player === null || this.stage !== 'ready')
      throw new ProtocolError('only a seated player may send inputs and commands');
    const lastTick = this.match.tick + wire.windowTicks(this.match.game.tickRate);
    this.#arrived.push({ ...change, tick: requireInteger("an input's tick", tick, 0, lastTick) });
  }

  #readMessage(bytes: Uint8Array): Request | undefined {
    const message = wire.parseObject(bytes);
    const { type, command, args } = message;
    if (type === 'bye' || (type === 'ready' && this.stage === 'loading')) return { type };
    if (type === 'command') {
      this.#commandBytes.spend(this.match.nowMs, wire.commandCost(bytes));
      if (wire.isTestCommand(command))
        throw new ProtocolError(`${show(command)} sets a test up, which a player may not do`);
      // No record names a player, so a client can speak for no other.
      const action = readAction(this.match.game, { command, args, player: this.player ?? 0 });
      this.#arrive(message.tick, { action });
      return undefined;
    }
    if (type === 'desync' && this.stage === 'ready') {
      const stateTick = requireInteger('stateTick', message.stateTick, 1, this.match.tick);
      const tick = requireInteger('tick', message.tick, 0, stateTick - 1);
      const state = this.#dump ? wire.parseObject(this.#dump) : null;
      this.#dump = undefined;
      return { type, desync: { player: this.player, tick, stateTick, state } };
    }
    throw new ProtocolError(`the message ${show(type)} is unknown or out of turn`);
  }

  /** Its part of the tick that is being confirmed. */
  take(tick: number): ReturnType<InputQueue['take']> {
    this.#queue.push(this.#arrived.splice(0));
    const taken = this.#queue.take(tick);
    if (this.session && taken.actions.length > 0) {
      this.session.applied += taken.actions.length;
      this.send({ type: 'applied', count: this.session.applied });
    }
    return taken;
  }

  sendTick({ tick, actions, inputs, before, changed, hashByte }: ConfirmedTick): void {
    const { neutral } = this.match.game.codec;
    const out = this.#out;
    const own = this.player ?? 0;
    const offered = this.#offered.get(tick);
    const taken = offered !== undefined && sameInput(offered, inputs[own] ?? neutral);
    const listed = (taken ? changed & ~(1 << own) : changed) >>> 0;
    this.#offered.delete(tick);
    for (const action of actions) this.send({ type: 'action', action });
    out.uint(wire.FIRST_STEP + 2 * listed + +taken);
    for (const player of setBits(listed))
      this.#inputWire.write(out, inputs[player] ?? neutral, before[player] ?? neutral);
    out.byte(hashByte);
  }
}
