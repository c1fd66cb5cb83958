// A network in memory, with every fault drawn from one stream of random numbers.
import { requireKnownKeys, show, UsageError } from '../../data/errors.js';
import type { Link } from './link.js';

export interface Faults {
  /** There and back, before jitter. */
  roundTripMs?: number;
  /** Each packet takes up to this much longer, which also reorders them. */
  jitterMs?: number;
  /** The share of packets that are lost, from 0 to 1. */
  loss?: number;
  /** The share that arrive twice. */
  duplication?: number;
  /** The share that are held back for up to another round trip. */
  reordering?: number;
  /** While true, nothing gets through. */
  partitioned?: boolean;
  /** As TCP: packets keep their order, and a lost one is late instead. */
  reliable?: boolean;
}

const SHARES = ['loss', 'duplication', 'reordering'] as const;

export function checkFaults(faults: Faults): void {
  requireKnownKeys('fault', faults, ['roundTripMs', 'jitterMs', ...SHARES, 'partitioned', 'reliable']);
  for (const name of SHARES) {
    const share = faults[name] ?? 0;
    if (!(share >= 0 && share <= 1))
      throw new UsageError(`${name} is a share from 0 to 1, such as 0.05, got ${show(share)}`);
  }
}

interface Delivery {
  readonly atMs: number;
  /** Undefined closes the link. */
  readonly packet: Uint8Array | undefined;
}

class LoopbackLink implements Link {
  readonly reliable: boolean;
  other!: LoopbackLink;
  closed = false;
  onPacket: Link['onPacket'];
  onClose: Link['onClose'];
  /** In the order of arrival. */
  readonly inbound: Delivery[] = [];

  constructor(
    readonly network: Loopback,
    readonly faults: Faults,
  ) {
    this.reliable = faults.reliable ?? false;
  }

  #post(packet: Uint8Array | undefined, extraMs: number): void {
    const { roundTripMs = 0, jitterMs = 0 } = this.faults;
    const { inbound } = this.other;
    const atMs = this.network.nowMs + roundTripMs / 2 + this.network.random() * jitterMs + extraMs;
    const place = this.reliable ? inbound.length : inbound.findLastIndex((other) => other.atMs <= atMs) + 1;
    if (!this.other.closed) inbound.splice(place, 0, { atMs, packet });
  }

  send(packet: Uint8Array): void {
    if (this.closed) return;
    const { roundTripMs = 0, loss = 0, duplication = 0, reordering = 0, partitioned } = this.faults;
    const { random, counts } = this.network;
    counts.packets++;
    counts.bytes += packet.length;
    const lost = random() < loss;
    if (this.reliable) this.#post(packet, lost ? roundTripMs : 0);
    else if (!lost && !partitioned) {
      this.#post(packet, random() < reordering ? random() * roundTripMs : 0);
      if (random() < duplication) this.#post(packet, 0);
    }
  }

  close(): void {
    if (!this.closed && (this.reliable || !this.faults.partitioned))
      this.#post(undefined, this.faults.jitterMs ?? 0);
    this.closed = true;
  }

  deliver(): void {
    const { inbound, network, faults } = this;
    while (
      !this.closed &&
      inbound[0] &&
      inbound[0].atMs <= network.nowMs &&
      !(this.reliable && faults.partitioned)
    ) {
      const { packet } = inbound.shift() as Delivery;
      if (packet) this.onPacket?.(packet);
      else {
        this.closed = true;
        this.onClose?.();
      }
    }
  }
}

export class Loopback {
  nowMs = 0;
  /** All that was sent, lost or not. */
  readonly counts = { packets: 0, bytes: 0 };
  readonly #links = new Set<LoopbackLink>();

  /** `random` gives numbers from 0 to 1. With a seeded one, a run repeats exactly. */
  constructor(readonly random: () => number) {}

  /** Two ends of one connection. `faults` is read for each packet, so it may be changed at any time. */
  pair(faults: Faults = {}): [Link, Link] {
    const a = new LoopbackLink(this, faults);
    const b = new LoopbackLink(this, faults);
    a.other = b;
    b.other = a;
    this.#links.add(a).add(b);
    return [a, b];
  }

  /** Lets time pass, and delivers what is due. */
  advance(ms: number): void {
    this.nowMs += ms;
    for (const link of this.#links) {
      link.deliver();
      if (link.closed) this.#links.delete(link);
    }
  }
}
