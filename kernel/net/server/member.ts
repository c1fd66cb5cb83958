// One connection, as the server sees it. Nothing from it is trusted, and whatever it does wrong ends it alone.

import type { Tree } from '../../data/data.js';
import { messageOf, requireInteger, show } from '../../data/errors.js';
import type { Game } from '../../game/game.js';
import { type Action, readAction } from '../../input/actions.js';
import { type PackedInput, sameInput } from '../../input/input.js';
import { InputQueue, type StampedChange } from '../../input/input-queue.js';
import { Allowance } from '../protocol/allowance.js';
import type { ByteReader } from '../protocol/bytes.js';
import { type Link, ProtocolError } from '../protocol/link.js';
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

interface ConfirmedTick {
  readonly tick: number;
  readonly actions: readonly Action[];
  readonly inputs: wire.Inputs;
  readonly before: wire.Inputs;
  /** A bit for each player whose input differs from the one before. */
  readonly changed: number;
  readonly hashByte: number;
}

/** What a member needs of its match. */
export interface MemberHost {
  readonly game: Game;
  readonly inputWire: wire.InputWire;
  readonly tick: number;
  readonly nowMs: number;
  /** How far into the open tick the clock is, or undefined before the start. */
  readonly phase: number | undefined;
  /** Returns the reason if it refuses. */
  greet(member: Member, hello: Tree): string | undefined;
  ready(member: Member): void;
  desynced(member: Member, desync: ClaimedDesync): void;
  /** `forGood` if it will not be back. */
  lost(member: Member, forGood: boolean): void;
}

/** An unreliable link stays open this long, for the last words to get through. */
const LINGER_MS = 1500;

export class Member {
  readonly stream: Stream;
  /** `admitted` waits for a checkpoint, `loading` has been sent one, and `ready` has said that it runs. */
  stage: 'new' | 'admitted' | 'loading' | 'ready' | 'ending' | 'gone' = 'new';
  player: number | null = null;
  heardMs: number;
  /** When it is next due a checkpoint. */
  checkpointDueMs = Infinity;
  /** Late inputs move to the next open tick, and a tap among them is kept. */
  readonly #queue: InputQueue;
  /** Queued once a tick, because each push sorts. */
  readonly #arrived: StampedChange[] = [];
  readonly #host: MemberHost;
  readonly #records: Allowance;
  readonly #bytes = new Allowance('bytes', 64 * 1024, 2 * wire.MAX_DUMP_BYTES);
  readonly #commandBytes = new Allowance('bytes of commands', 16 * 1024, 256 * 1024);
  /** What it has sent for ticks that are still open. */
  readonly #offered = new Map<number, PackedInput>();
  #input: PackedInput;
  #inputTick = -1;
  #dump: Uint8Array | undefined;

  constructor(link: Link, host: MemberHost) {
    const { codec, tickRate } = host.game;
    this.#host = host;
    this.stream = new Stream(link);
    this.#queue = new InputQueue(codec);
    this.#input = codec.neutral;
    this.heardMs = host.nowMs;
    const perSecond = 4 * tickRate + 400;
    this.#records = new Allowance('packets and records', perSecond, 10 * perSecond);
    link.onPacket = (packet) => this.#receive(packet);
    link.onClose = () => this.close();
  }

  /** Whether it is sent the confirmed ticks. */
  get follows(): boolean {
    return this.stage === 'loading' || this.stage === 'ready';
  }

  get #open(): boolean {
    return this.stage !== 'ending' && this.stage !== 'gone';
  }

  #receive(packet: Uint8Array): void {
    if (this.stage === 'gone') return;
    const { nowMs } = this.#host;
    try {
      this.#records.spend(nowMs);
      this.#bytes.spend(nowMs, packet.length);
      this.stream.receive(packet);
      if (!this.#open) return;
      if (this.stage !== 'new') this.heardMs = nowMs;
      this.stream.read((reader) => {
        this.#readRecord(reader);
        this.#records.spend(nowMs);
        return this.#open;
      });
    } catch (error) {
      this.end(`the server dropped this connection: ${messageOf(error)}`);
    }
  }

  #readRecord(reader: ByteReader): void {
    const host = this.#host;
    const kind = reader.uint();
    if (kind === wire.MESSAGE) this.#readMessage(wire.readSized(reader, wire.MAX_MESSAGE_BYTES));
    else if (this.stage === 'new') throw new ProtocolError('a connection must begin with hello');
    else if (kind === wire.BLOB) this.#dump = wire.readSized(reader, wire.MAX_DUMP_BYTES).slice();
    else if (kind === wire.PING)
      this.stream.out.uint(wire.PING).byte(host.phase === undefined ? 0 : 1 + Math.floor(host.phase * 254));
    else {
      const before = host.inputWire.rest(this.#input);
      const head = kind - wire.FIRST_STEP;
      const skipped = head % 2 === 1 ? reader.uint() : 0;
      this.#input = host.inputWire.read(reader, before, Math.floor(head / 2));
      this.#inputTick += skipped + 1;
      this.#arrived.push({
        ...this.#stamp(this.#inputTick),
        set: host.game.codec.unpack(this.#input, before),
      });
      if (this.#inputTick >= host.tick) this.#offered.set(this.#inputTick, this.#input);
    }
  }

  /** No record names a player, so a client can speak for no other. */
  #stamp(tick: unknown): { tick: number; player: number } {
    const { player } = this;
    if (player === null || this.stage !== 'ready')
      throw new ProtocolError('only a seated player may send inputs and commands');
    return {
      player,
      tick: requireInteger(
        "an input's tick",
        tick,
        0,
        this.#host.tick + wire.windowTicks(this.#host.game.tickRate),
      ),
    };
  }

  #readMessage(bytes: Uint8Array): void {
    const host = this.#host;
    const message = wire.parseObject(bytes);
    const { type, command, args } = message;
    if (type === 'hello' && this.stage === 'new') {
      const refusal = host.greet(this, message);
      if (refusal) this.end(refusal);
    } else if (type === 'ready' && this.stage === 'loading') host.ready(this);
    else if (type === 'bye') this.close(true);
    else if (type === 'command') {
      this.#commandBytes.spend(host.nowMs, Math.max(256, bytes.length));
      const { tick, player } = this.#stamp(message.tick);
      if (wire.isTestCommand(command))
        throw new ProtocolError(`${show(command)} sets a test up, which a player may not do`);
      this.#arrived.push({ tick, action: readAction(host.game, { command, args, player }) });
    } else if (type === 'desync' && this.stage === 'ready') {
      const stateTick = requireInteger('stateTick', message.stateTick, 1, host.tick);
      const tick = requireInteger('tick', message.tick, 0, stateTick - 1);
      host.desynced(this, { tick, stateTick, state: this.#dump ? wire.parseObject(this.#dump) : null });
      this.#dump = undefined;
    } else throw new ProtocolError(`the message ${show(type)} is unknown or out of turn`);
  }

  /** Its part of the tick that is being confirmed. */
  take(tick: number): ReturnType<InputQueue['take']> {
    this.#queue.push(this.#arrived.splice(0));
    return this.#queue.take(tick);
  }

  sendTick({ tick, actions, inputs, before, changed, hashByte }: ConfirmedTick): void {
    const { inputWire } = this.#host;
    const { neutral } = inputWire.codec;
    const { out } = this.stream;
    const [own, offered] = [this.player ?? 0, this.#offered.get(tick)];
    const taken = offered !== undefined && sameInput(offered, inputs[own] ?? neutral);
    const listed = taken ? changed & ~(1 << own) : changed;
    this.#offered.delete(tick);
    for (const action of actions) wire.writeMessage(out, { type: 'action', action });
    out.uint(wire.FIRST_STEP + 2 * listed + +taken);
    for (let player = 0; listed >> player > 0; player++)
      if ((listed >> player) & 1) inputWire.write(out, inputs[player] ?? neutral, before[player] ?? neutral);
    out.byte(hashByte);
  }

  /** Says why, and closes. */
  end(reason: string): void {
    if (!this.#open) return;
    this.stage = 'ending';
    this.heardMs = this.#host.nowMs;
    this.#host.lost(this, true);
    wire.writeMessage(this.stream.out, { type: 'end', reason: reason.slice(0, 2000) });
    this.flush();
  }

  flush(): void {
    this.stream.flush();
    if (this.stage === 'ending' && (this.stream.link.reliable || this.#host.nowMs - this.heardMs > LINGER_MS))
      this.close();
  }

  close(forGood = false): void {
    if (this.stage === 'gone') return;
    this.stage = 'gone';
    this.#host.lost(this, forGood);
    this.stream.link.close();
  }
}
