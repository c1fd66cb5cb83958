// One connection, as the server sees it. Nothing from it is trusted, and whatever it does wrong ends it alone.

import { type ByteReader, setBits } from '../../data/bytes.js';
import type { Tree } from '../../data/data.js';
import { requireInteger, show } from '../../data/errors.js';
import type { Game } from '../../game/game.js';
import { type Action, readAction } from '../../input/actions.js';
import { type PackedInput, sameInput } from '../../input/input.js';
import { InputQueue, type StampedChange } from '../../input/input-queue.js';
import { Allowance } from '../protocol/allowance.js';
import { type Link, ProtocolError } from '../protocol/link.js';
import type { MatchSettings } from '../protocol/settings.js';
import { Stream } from '../protocol/stream.js';
import * as wire from '../protocol/wire.js';

export interface ClaimedDesync {
  /** The first tick whose hash differed. */
  readonly tick: number;
  /** How many ticks had run when the client dumped its state. */
  readonly stateTick: number;
  /** Null if it was too large to send. */
  readonly state: Tree | null;
}

export interface ConfirmedTick {
  readonly tick: number;
  readonly actions: readonly Action[];
  readonly inputs: wire.Inputs;
  readonly before: wire.Inputs;
  /** A bit for each player whose input differs from the one before. */
  readonly changed: number;
  readonly hashByte: number;
}

export interface MatchTime {
  readonly tick: number;
  readonly nowMs: number;
  /** How far into the open tick the clock is, or undefined before the start. */
  readonly phase: number | undefined;
}

/** What a client asks of the match. */
export type Request =
  | { readonly type: 'hello'; readonly hello: Tree }
  | { readonly type: 'ready' | 'bye' }
  | { readonly type: 'desync'; readonly desync: ClaimedDesync };

export class Member {
  readonly stream: Stream;
  /** `checking` waits for the host's answer, `admitted` for a checkpoint, `loading` has been sent one, and `ready` has said that it runs. */
  stage: 'new' | 'checking' | 'admitted' | 'loading' | 'ready' | 'ending' | 'gone' = 'new';
  player: number | null = null;
  heardMs: number;
  /** When it is next due a checkpoint. */
  checkpointDueMs = Infinity;
  /** Late inputs move to the next open tick, and a tap among them is kept. */
  readonly #queue: InputQueue;
  /** Queued once a tick, because each push sorts. */
  readonly #arrived: StampedChange[] = [];
  readonly #records: Allowance;
  readonly #bytes = new Allowance('bytes', 64 * 1024, 2 * wire.MAX_DUMP_BYTES);
  readonly #commandBytes = new Allowance('bytes of commands', 16 * 1024, 256 * 1024);
  /** What it has sent for ticks that are still open. */
  readonly #offered = new Map<number, PackedInput>();
  #input: PackedInput;
  #inputTick = -1;
  #dump: Uint8Array | undefined;

  constructor(
    link: Link,
    readonly game: Game,
    readonly inputWire: wire.InputWire,
    nowMs: number,
  ) {
    const { codec, tickRate } = game;
    this.stream = new Stream(link);
    this.#queue = new InputQueue(codec);
    this.#input = codec.neutral;
    this.heardMs = nowMs;
    const perSecond = 4 * tickRate + 400;
    this.#records = new Allowance('packets and records', perSecond, 10 * perSecond);
  }

  /** Whether it is sent the confirmed ticks. */
  get follows(): boolean {
    return this.stage === 'loading' || this.stage === 'ready';
  }

  get open(): boolean {
    return this.stage !== 'ending' && this.stage !== 'gone';
  }

  /** Lets it in. Its checkpoint is due at once. */
  welcome(match: string | undefined, settings: MatchSettings, nowMs: number): void {
    const { delayTicks, predictTicks, graceSeconds } = settings;
    const { player } = this;
    this.stage = 'admitted';
    this.checkpointDueMs = this.heardMs = nowMs;
    wire.writeMessage(this.stream.out, {
      type: 'welcome',
      match,
      player,
      delayTicks,
      predictTicks,
      graceSeconds,
    });
  }

  /** This and `next` throw if the client breaks the protocol or a limit. */
  receive(packet: Uint8Array, nowMs: number): void {
    this.#records.spend(nowMs);
    this.#bytes.spend(nowMs, packet.length);
    this.stream.receive(packet);
    if (this.open && this.stage !== 'new' && this.stage !== 'checking') this.heardMs = nowMs;
  }

  /** Takes in inputs, commands and pings, up to the next request. */
  next(time: MatchTime): Request | undefined {
    if (!this.open) return undefined;
    return this.stream.read((reader) => {
      const request = this.#readRecord(reader, time);
      this.#records.spend(time.nowMs);
      return request;
    });
  }

  #readRecord(reader: ByteReader, time: MatchTime): Request | undefined {
    const kind = reader.uint();
    if (kind === wire.MESSAGE) return this.#readMessage(wire.readSized(reader, wire.MAX_MESSAGE_BYTES), time);
    if (this.stage === 'new') throw new ProtocolError('a connection must begin with hello');
    if (kind === wire.BLOB) this.#dump = wire.readSized(reader, wire.MAX_DUMP_BYTES).slice();
    else if (kind === wire.PING)
      this.stream.out.uint(wire.PING).byte(time.phase === undefined ? 0 : 1 + Math.floor(time.phase * 254));
    else {
      const before = this.inputWire.rest(this.#input);
      const head = kind - wire.FIRST_STEP;
      const skipped = head % 2 === 1 ? reader.uint() : 0;
      this.#input = this.inputWire.read(reader, before, Math.floor(head / 2));
      this.#inputTick += skipped + 1;
      this.#arrived.push({
        ...this.#stamp(this.#inputTick, time),
        set: this.game.codec.unpack(this.#input, before),
      });
      if (this.#inputTick >= time.tick) this.#offered.set(this.#inputTick, this.#input);
    }
    return undefined;
  }

  /** No record names a player, so a client can speak for no other. */
  #stamp(tick: unknown, time: MatchTime): { tick: number; player: number } {
    const { player } = this;
    if (player === null || this.stage !== 'ready')
      throw new ProtocolError('only a seated player may send inputs and commands');
    return {
      player,
      tick: requireInteger("an input's tick", tick, 0, time.tick + wire.windowTicks(this.game.tickRate)),
    };
  }

  #readMessage(bytes: Uint8Array, time: MatchTime): Request | undefined {
    const message = wire.parseObject(bytes);
    const { type, command, args } = message;
    if (type === 'hello' && this.stage === 'new') return { type, hello: message };
    if (type === 'bye' || (type === 'ready' && this.stage === 'loading')) return { type };
    if (type === 'command') {
      this.#commandBytes.spend(time.nowMs, Math.max(256, bytes.length));
      const { tick, player } = this.#stamp(message.tick, time);
      if (wire.isTestCommand(command))
        throw new ProtocolError(`${show(command)} sets a test up, which a player may not do`);
      this.#arrived.push({ tick, action: readAction(this.game, { command, args, player }) });
      return undefined;
    }
    if (type === 'desync' && this.stage === 'ready') {
      const stateTick = requireInteger('stateTick', message.stateTick, 1, time.tick);
      const tick = requireInteger('tick', message.tick, 0, stateTick - 1);
      const state = this.#dump ? wire.parseObject(this.#dump) : null;
      this.#dump = undefined;
      return { type, desync: { tick, stateTick, state } };
    }
    throw new ProtocolError(`the message ${show(type)} is unknown or out of turn`);
  }

  /** Its part of the tick that is being confirmed. */
  take(tick: number): ReturnType<InputQueue['take']> {
    this.#queue.push(this.#arrived.splice(0));
    return this.#queue.take(tick);
  }

  sendTick({ tick, actions, inputs, before, changed, hashByte }: ConfirmedTick): void {
    const { inputWire } = this;
    const { neutral } = inputWire.codec;
    const { out } = this.stream;
    const own = this.player ?? 0;
    const offered = this.#offered.get(tick);
    const taken = offered !== undefined && sameInput(offered, inputs[own] ?? neutral);
    const listed = (taken ? changed & ~(1 << own) : changed) >>> 0;
    this.#offered.delete(tick);
    for (const action of actions) wire.writeMessage(out, { type: 'action', action });
    out.uint(wire.FIRST_STEP + 2 * listed + +taken);
    for (const player of setBits(listed))
      inputWire.write(out, inputs[player] ?? neutral, before[player] ?? neutral);
    out.byte(hashByte);
  }
}
