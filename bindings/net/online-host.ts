// Runs one online game for a page, in a worker and by its own clock: a hidden tab gets no frames, but its match goes on.

import { UsageError } from '../../kernel/data/errors.js';
import { describe } from '../../kernel/game/game.js';
import type { InputChange } from '../../kernel/input/input-queue.js';
import { Client, type Confirmed } from '../../kernel/net/client/client.js';
import { FrameFeed } from '../../kernel/net/client/feed.js';
import type { Link } from '../../kernel/net/protocol/link.js';
import type { Identity } from '../../kernel/net/protocol/wire.js';
import { type DesyncReport, reportDesync } from '../../kernel/net/server/desync.js';
import { Match, type MatchSetup } from '../../kernel/net/server/match.js';
import type { Tape } from '../../kernel/tape/format.js';
import { recordTape } from '../../kernel/tape/write.js';
import type { ColumnName } from '../../kernel/timeline/frames.js';
import type { Timeline } from '../../kernel/timeline/timeline.js';
import {
  BaseHost,
  type Failure,
  type Load,
  type Opened,
  toFailure,
  type Update,
} from '../worker/base-host.js';
import { randomName } from './addresses.js';
import { portLink, webSocketLink } from './links.js';
import { type OnlineStatus, statusOf } from './status.js';

/** How the worker reaches the match. */
export type Route =
  | { readonly socketUrl: string }
  /** The page makes each link. */
  | { readonly reliable: boolean }
  /** The match runs here, and the page passes its guests' links on. */
  | { readonly host: MatchSetup };

interface JoinSetup extends Identity {
  readonly route: Route;
  readonly columns: readonly ColumnName[];
  readonly buffers: readonly string[];
}

/** What the worker posts on its port. `dial` comes with a port for a new link. */
export type Notice =
  { readonly status: OnlineStatus } | { readonly report: DesyncReport } | { readonly dial: true };

const UPDATE_EVERY_MS = 4;
/** A page that has not drawn for this long is hidden, and is sent nothing until it asks. */
const HIDDEN_AFTER_MS = 250;
/** An input shows within this time, on top of the input delay. */
const URGENT_MS = 40;
const STATUS_EVERY_MS = 500;
/** A change in these is sent at once. */
const URGENT_STATUS = ['phase', 'player', 'lostCommands'] as const;
const clock = () => performance.now();

export class OnlineHost extends BaseHost {
  #client!: Client;
  #feed!: FrameFeed;
  #match?: Match;
  /** Since the last update. */
  #busyMs = 0;
  #steps = 0;
  /** How long a new tick takes to be ready, rollback included, of late. */
  #lagMs = 0;
  #updatedMs = 0;
  #askedMs = -Infinity;
  #urgentUntilMs = 0;
  #endReported = false;
  /** The status that the page has, and when it was sent. */
  #told?: OnlineStatus;
  #toldMs = 0;

  constructor(
    load: Load,
    readonly push: (update: Update) => void,
  ) {
    super(load);
  }

  /** Resolves once the match's state is here, with this page's player in it. */
  async join(
    { route, columns, buffers, ...identity }: JoinSetup,
    port: MessagePort,
    onProgress?: (fraction: number) => void,
  ): Promise<Opened & { status: OnlineStatus }> {
    const loaded = await this.load(onProgress);
    if ('host' in route) await this.#host(route.host, port);
    this.#feed = new FrameFeed(columns, buffers);
    const client = new Client(loaded, {
      ...identity,
      load: this.load,
      connect: () => this.#connect(route, port),
      clock,
      feed: this.#feed,
    });
    this.#client = client;
    await new Promise<void>((arrived) => {
      const timer = setInterval(() => {
        this.#match?.update();
        this.#run();
        this.#tell(port);
        if (client.ended || client.hasArrived) arrived();
        if (client.ended && (this.#match?.finished ?? true)) clearInterval(timer);
      }, UPDATE_EVERY_MS);
    });
    return { ...this.#take(), game: describe(loaded.game), status: statusOf(client) };
  }

  async #host(setup: MatchSetup, port: MessagePort): Promise<void> {
    const match = await Match.open(await this.load(), clock, setup);
    match.lobby.id = randomName(8);
    match.onDesync = async (desync) => {
      const pause = () => new Promise((resume) => setTimeout(resume));
      port.postMessage({
        report: await reportDesync(await this.load(), match.tape(), desync, pause),
      } satisfies Notice);
    };
    port.onmessage = ({ ports }) => match.accept(portLink(ports[0] as MessagePort, false));
    this.#match = match;
  }

  #connect(route: Route, port: MessagePort): Link {
    if ('socketUrl' in route) return webSocketLink(new WebSocket(route.socketUrl));
    const { port1, port2 } = new MessageChannel();
    if ('host' in route) this.#match?.accept(portLink(port2, true));
    else port.postMessage({ dial: true } satisfies Notice, [port2]);
    return portLink(port1, 'host' in route || route.reliable);
  }

  #tell(port: MessagePort): void {
    const status = statusOf(this.#client);
    const isNews = URGENT_STATUS.some((key) => status[key] !== this.#told?.[key]);
    if (!isNews && clock() - this.#toldMs < STATUS_EVERY_MS) return;
    this.#told = status;
    this.#toldMs = clock();
    port.postMessage({ status } satisfies Notice);
  }

  /** Whichever local player they name, changes are this page's own, and belong to its next tick. */
  feed(changes: readonly InputChange[]): void {
    const { queue, ended, pacing, loaded } = this.#client;
    if (ended) return;
    queue.push(changes.map((change) => ({ ...change, player: 0, tick: 0 })));
    this.#urgentUntilMs = clock() + URGENT_MS + (pacing.delayTicks * 1000) / loaded.game.tickRate;
    this.#run();
  }

  /** Runs what is due, and sends it to a page that is drawing. */
  #run(): void {
    const client = this.#client;
    const counts = client.timeline?.counts ?? { steps: 0 };
    const stepsBefore = counts.steps;
    this.#updatedMs = clock();
    client.update();
    if (counts.steps === stepsBefore) return;
    const busyMs = clock() - this.#updatedMs;
    this.#busyMs += busyMs;
    this.#steps += counts.steps - stepsBefore;
    this.#lagMs += (busyMs - this.#lagMs) / 16;
    if (clock() - this.#askedMs < HIDDEN_AFTER_MS) this.push(this.#take());
  }

  /** Called in each frame. The page has no say in how far the match has got: it learns which moment to draw. */
  advance(_target: number, _changes: unknown, spares: readonly ArrayBuffer[]): Update {
    const { pacing, loaded } = this.#client;
    this.#askedMs = clock();
    // A tick waits for the timer and then for its own steps, so the page stays that far behind.
    const aheadMs = this.#askedMs - this.#updatedMs - UPDATE_EVERY_MS - this.#lagMs;
    return { ...this.#take(spares), present: pacing.present + (aheadMs * loaded.game.tickRate) / 1000 };
  }

  #take(spares?: readonly ArrayBuffer[]): Update {
    const stepMs = this.#steps > 0 ? this.#busyMs / this.#steps : undefined;
    this.#busyMs = this.#steps = 0;
    return {
      ...this.#feed.take(spares),
      scriptedUntil: 0,
      stepMs,
      urgent: clock() < this.#urgentUntilMs,
      failure: this.#failure(),
    };
  }

  #failure(): Failure | undefined {
    const { ended, timeline, hasArrived } = this.#client;
    // A match that the game has ended is no error. The status has its result.
    if (ended?.cause === 'finished' && hasArrived) return undefined;
    if (!ended || this.#endReported) return undefined;
    this.#endReported = true;
    // A long match's tape is large, and only a failure needs reproducing.
    return toFailure(
      ended.reason,
      ended.error,
      timeline?.firstTick === 0 && ended.cause === 'failed' ? this.tape() : undefined,
    );
  }

  protected get timeline(): Timeline {
    const { timeline } = this.#client;
    if (!timeline) throw new UsageError('this page is in no match; start again');
    return timeline;
  }

  /** The confirmed ticks, from the start of the match. */
  tape(): Tape {
    if (this.#match) return this.#match.tape();
    if (this.timeline.firstTick > 0)
      throw new UsageError(
        "this page has not seen the match from its start; the match's host has the whole tape",
      );
    return recordTape(this.timeline, this.#client.loaded.build);
  }

  confirmed(): Confirmed {
    return this.#client.confirmed();
  }

  script(): Tape {
    const { hashes: _, ...tape } = this.tape();
    return tape;
  }

  /** Resolves once the goodbye has had time to leave. */
  async leave(): Promise<void> {
    this.#endReported = true;
    this.#client.leave();
    this.#match?.end('the host has left');
    await new Promise((sent) => setTimeout(sent, 100));
  }
}
