// An ordered stream of bytes over any link. On one that loses packets, each packet repeats the last few, so that a loss
// costs a tick and not a round trip. What is lost all the same is asked for again.
//
//   sender        #acked        #starts[2] [1]  [0]       #sent
//   ────────────────┼───────────────┼───────┼────┼──────────┼─────────►  offset in the stream
//       dropped     │ kept in `out` └──── the last packet ──┘ unsent
//
//   receiver    #received                                #announced
//   ────────────────┼───────────┬──────────┬────────────────┼─────────►
//       delivered   │   hole    │  #early  │      hole      │
//
//   packet      offset * 2 + hasAck │ if hasAck: #received, count, each hole's start and length │ bytes
import { ByteQueue, ByteReader, SHORT } from '../../data/bytes.js';
import { type Link, ProtocolError } from './link.js';

export const MAX_PACKET_BYTES = 16_384;
/** Fits one UDP datagram, under DTLS and SCTP. */
const DATAGRAM_BYTES = 1100;
const DATAGRAMS_PER_FLUSH = 8;
/** How far the sender may run ahead of the receiver's acknowledgement. */
const WINDOW_BYTES = 128 * 1024;
const MAX_EARLY_PACKETS = 1024;
const MAX_HOLES = 8;
const FLUSHES_PER_ACK = 6;
/** How many packets repeat each byte, if they fit a datagram. */
const MIN_COPIES = 3;
/** The same, while a packet stays within `TINY_BYTES`. */
const MAX_COPIES = 6;
const TINY_BYTES = 11;

type Range = readonly [from: number, to: number];

export class Stream {
  /** Write whole records here, then `flush`. */
  readonly out = new ByteQueue();
  readonly #inbox = new ByteQueue();
  readonly #packet = new ByteQueue();
  #acked = 0;
  #sent = 0;
  /** Where the new bytes of each recent flush began, newest first. */
  readonly #starts: number[] = [];
  #repairs: Range[] = [];
  #received = 0;
  /** The furthest byte that the sender is known to have sent. */
  #announced = 0;
  /** Packets from beyond a hole, in order. */
  readonly #early: { from: number; bytes: Uint8Array }[] = [];
  #flushesSinceAck = 0;

  constructor(readonly link: Link) {}

  receive(packet: Uint8Array): void {
    if (packet.length > MAX_PACKET_BYTES)
      throw new ProtocolError(`a packet holds at most ${MAX_PACKET_BYTES} bytes`);
    if (this.link.reliable) {
      this.#inbox.append(packet);
      return;
    }
    try {
      const reader = new ByteReader(packet);
      const head = reader.uint();
      if (head % 2 === 1) this.#readAck(reader);
      this.#accept(Math.floor(head / 2), reader.bytes(reader.left));
    } catch (error) {
      throw error === SHORT ? new ProtocolError('a packet is cut short') : error;
    }
  }

  #readAck(reader: ByteReader): void {
    const ack = reader.uint();
    const count = reader.byte();
    if (ack > this.#sent || count > MAX_HOLES)
      throw new ProtocolError('a packet acknowledges what was never sent');
    const holes = Array.from({ length: count }, (): Range => {
      const from = ack + reader.uint();
      return [from, from + reader.uint()];
    });
    if (ack < this.#acked) return;
    this.out.drop(ack - this.#acked);
    this.#acked = ack;
    this.#repairs = holes;
  }

  #accept(from: number, bytes: Uint8Array): void {
    const early = this.#early;
    if (from + bytes.length > this.#received + WINDOW_BYTES)
      throw new ProtocolError('a packet lies outside the window');
    this.#announced = Math.max(this.#announced, from + bytes.length);
    if (from <= this.#received) this.#extend(from, bytes);
    else if (bytes.length > 0 && early.length < MAX_EARLY_PACKETS)
      early.splice(early.findLastIndex((other) => other.from <= from) + 1, 0, { from, bytes });
    for (let next = early[0]; next && next.from <= this.#received; next = early[0]) {
      this.#extend(next.from, next.bytes);
      early.shift();
    }
  }

  #extend(from: number, bytes: Uint8Array): void {
    const fresh = bytes.subarray(this.#received - from);
    this.#inbox.append(fresh);
    this.#received += fresh.length;
  }

  /** Calls `readOne` for each record, up to the first that gives a result. It must read all of a record before it acts. */
  read<T>(readOne: (reader: ByteReader) => T | undefined): T | undefined {
    if (this.#inbox.length === 0) return undefined;
    const reader = new ByteReader(this.#inbox.view());
    let whole = 0;
    let result: T | undefined;
    try {
      while (result === undefined && reader.left > 0) {
        result = readOne(reader);
        whole = reader.at;
      }
    } catch (error) {
      if (error !== SHORT) throw error;
    }
    if (whole > 0) this.#inbox.drop(whole);
    return result;
  }

  /** Call it once a tick, whether or not anything was written. */
  flush(): void {
    const { out } = this;
    if (this.link.reliable) {
      for (let at = 0; at < out.length; at += MAX_PACKET_BYTES)
        this.link.send(out.view().slice(at, at + MAX_PACKET_BYTES));
      out.drop(out.length);
      return;
    }
    this.#flushesSinceAck++;
    this.#repair();
    const starts = this.#starts;
    starts.length = Math.min(starts.unshift(this.#sent), MAX_COPIES);
    const end = this.#acked + Math.min(out.length, WINDOW_BYTES);
    const fits = (start: number, age: number) =>
      end - start <= (age < MIN_COPIES ? DATAGRAM_BYTES : TINY_BYTES);
    let from = Math.max(this.#acked, starts.findLast(fits) ?? this.#sent);
    // An empty packet still says how far the stream has got, which shows the receiver a lost tail.
    for (let count = 0; count < DATAGRAMS_PER_FLUSH && (from < end || this.#ackIsDue); count++) {
      this.#sent = Math.min(end, from + DATAGRAM_BYTES);
      this.#sendRange(from, this.#sent);
      from = this.#sent;
    }
  }

  /** The holes share `MAX_HOLES` datagrams, so that one long hole does not take a round trip for each. */
  #repair(): void {
    const holes = this.#repairs.splice(0);
    const shareBytes = Math.floor(MAX_HOLES / holes.length) * DATAGRAM_BYTES;
    for (const [start, to] of holes) {
      const end = Math.min(to, this.#sent, start + shareBytes);
      for (let from = start; from < end; from += DATAGRAM_BYTES)
        this.#sendRange(from, Math.min(end, from + DATAGRAM_BYTES));
    }
  }

  get #ackIsDue(): boolean {
    return this.#flushesSinceAck >= (this.#announced > this.#received ? 2 : FLUSHES_PER_ACK);
  }

  #holes(): Range[] {
    const holes: Range[] = [];
    let reached = this.#received;
    for (const { from, bytes } of this.#early) {
      if (from > reached) holes.push([reached, from]);
      reached = Math.max(reached, from + bytes.length);
    }
    if (this.#announced > reached) holes.push([reached, this.#announced]);
    return holes.slice(0, MAX_HOLES);
  }

  #sendRange(from: number, to: number): void {
    const withAck = this.#ackIsDue;
    const packet = this.#packet.uint(from * 2 + +withAck);
    if (withAck) {
      const holes = this.#holes();
      packet.uint(this.#received).byte(holes.length);
      for (const [start, end] of holes) packet.uint(start - this.#received).uint(end - start);
      this.#flushesSinceAck = 0;
    }
    this.link.send(packet.append(this.out.view(from - this.#acked, to - this.#acked)).take());
  }
}
