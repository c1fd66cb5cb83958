// One simulated player or spectator: its connection, its clock, what it does, and what it saw confirmed.
import type { GameFile } from '../../../bindings/node/game-file.js';
import { Client } from '../../../kernel/net/client/client.js';
import type { Link } from '../../../kernel/net/protocol/link.js';
import type { Faults, Loopback } from '../../../kernel/net/protocol/loopback.js';
import type { Match } from '../../../kernel/net/server/match.js';
import type { Timeline } from '../../../kernel/timeline/timeline.js';

export interface PeerPlan {
  readonly faults?: Faults;
  /** How much faster than the server's its clock runs, as a share. */
  readonly drift?: number;
  readonly spectate?: boolean;
  readonly seat?: number;
  /** The data that it joins with. */
  readonly player?: object | undefined;
  /** These are the server's ticks. */
  readonly joinTick?: number;
  readonly leaveTick?: number;
  /** Nothing gets through from the first tick to the second. */
  readonly partitions?: readonly (readonly [number, number])[];
  /** The connection breaks at these ticks. */
  readonly drops?: readonly number[];
  /** Its page stops running from the first tick to the second. */
  readonly freeze?: readonly [number, number];
  /** Called once for each of the server's ticks, to put changes in the client's queue. */
  play?(client: Client, tick: number): void;
  /** Shown each end of each of its connections, to measure them. */
  tap?(link: Link, serverTick: () => number): void;
  /** Another build of the game. */
  readonly file?: GameFile;
}

const MAX_BEHIND_SECONDS = 4;

export class Peer {
  client: Client | undefined;
  /** For each tick as it became final: the tick, and the two words of its hash. */
  readonly hashes: number[] = [];
  readonly events = { predicted: 0, confirmed: 0, cancelled: 0 };
  /** The most ticks that it ever ran past the last confirmed one. */
  deepest = 0;
  readonly #faults: Faults;
  readonly #problems: [number, string][] = [];
  /** By id: whether an event is still only predicted. */
  readonly #unsettled = new Map<number, boolean>();
  #link: Link | undefined;
  #starting: Promise<void> | undefined;
  #timeline: Timeline | undefined;
  #noted = 0;
  #played = -1;

  constructor(
    readonly plan: PeerPlan,
    readonly name: string,
    readonly file: GameFile,
    readonly match: Match,
    readonly network: Loopback,
  ) {
    this.#faults = { ...plan.faults };
  }

  busy(): Promise<void> | undefined {
    if (this.client) return this.client.loading;
    if (this.match.tick >= (this.plan.joinTick ?? 0)) this.#starting ??= this.#start();
    return this.#starting;
  }

  async #start(): Promise<void> {
    const { network, plan } = this;
    const load = () => (plan.file ?? this.file).load();
    const originMs = network.random() * 1e6;
    this.client = new Client(await load(), {
      load,
      key: `the key of ${this.name}`,
      spectate: plan.spectate,
      seat: plan.seat,
      player: plan.player,
      clock: () => originMs + network.nowMs * (1 + (plan.drift ?? 0)),
      connect: () => {
        const [near, far] = network.pair(this.#faults);
        for (const end of [near, far]) plan.tap?.(end, () => this.match.tick);
        this.match.accept(far);
        this.#link = near;
        return near;
      },
    });
  }

  update(): void {
    const { client, plan } = this;
    const { tick } = this.match;
    const within = ([from, to]: readonly [number, number]) => tick >= from && tick < to;
    this.#faults.partitioned = plan.partitions?.some(within) ?? false;
    if (!client || (plan.freeze && within(plan.freeze))) return;
    this.#follow(client.timeline);
    if (tick > this.#played) {
      this.#played = tick;
      plan.play?.(client, tick);
      if (plan.drops?.includes(tick)) this.#drop();
      if (tick >= (plan.leaveTick ?? Infinity)) client.leave();
    }
    client.update();
    this.deepest = Math.max(this.deepest, client.predictedTicks);
    if (client.timeline) this.#note(client.timeline);
  }

  /** A reconnection or a recovery replaces the timeline, and the old one has last events to give. */
  #follow(timeline: Timeline | undefined): void {
    if (!timeline || timeline === this.#timeline) return;
    if (this.#timeline) this.#note(this.#timeline);
    this.#timeline = timeline;
    this.#noted = timeline.tick;
    this.#unsettled.clear();
  }

  #drop(): void {
    const link = this.#link;
    link?.close();
    link?.onClose?.();
  }

  #note(timeline: Timeline): void {
    for (; this.#noted < timeline.finalTick; this.#noted++)
      this.hashes.push(
        this.#noted,
        timeline.hashes.get(this.#noted * 2) ?? 0,
        timeline.hashes.get(this.#noted * 2 + 1) ?? 0,
      );
    for (const { id, type, status, tick } of timeline.events.take()) {
      const unsettled = this.#unsettled.get(id);
      const inTurn = status === 'predicted' ? unsettled === undefined : unsettled === true;
      if (!inTurn)
        this.#problems.push([tick, `tick ${tick}: ${this.name} was told twice of the event "${type}"`]);
      this.#unsettled.set(id, status === 'predicted');
      this.events[status]++;
    }
  }

  /** What went wrong here, given the true hashes. */
  faults(truth: Int32Array): [tick: number, problem: string][] {
    const { hashes, client, name, match } = this;
    const faults = this.#problems.slice(0, 1);
    for (let at = 0; at < hashes.length; at += 3) {
      const tick = hashes[at] as number;
      if (truth[tick * 2] === hashes[at + 1] && truth[tick * 2 + 1] === hashes[at + 2]) continue;
      faults.push([
        tick,
        `tick ${tick}: ${name} confirmed a state that a straight replay of the match does not reach`,
      ]);
      break;
    }
    const failure = client?.predictionFailure;
    if (failure)
      faults.push([failure.tick ?? 0, `on guessed inputs, the game threw for ${name}: ${failure.message}`]);
    if (match.ended || match.tick >= (this.plan.leaveTick ?? Infinity)) return faults;
    // A peer that confirms nothing would agree with anything.
    const reached = Math.max(this.#noted, this.plan.joinTick ?? 0);
    if (client?.ended) faults.push([reached, `${name} lost the match: ${client.ended.reason}`]);
    else if (match.tick - reached > MAX_BEHIND_SECONDS * match.game.tickRate)
      faults.push([reached, `tick ${reached}: ${name} got no further`]);
    return faults;
  }
}
