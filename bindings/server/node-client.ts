// A player or spectator in Node, for bots and load tests. It is the page's own client, on a timer.

import { WebSocket } from 'ws';
import { requireKnownKeys, show, UsageError } from '../../kernel/data/errors.js';
import type { AnyGame, Game, ObservedOf, PartsOf } from '../../kernel/game/game.js';
import type { World } from '../../kernel/game/world.js';
import { type ArgsOf, readPlayerData, type ValuesOf } from '../../kernel/input/actions.js';
import type { InputOf, InputValues } from '../../kernel/input/input.js';
import { readAction } from '../../kernel/input/read-action.js';
import { Client, type Confirmed } from '../../kernel/net/client/client.js';
import { EventStream } from '../../kernel/net/client/event-stream.js';
import type { Link } from '../../kernel/net/protocol/link.js';
import { checkFaults, type Faults, Loopback } from '../../kernel/net/protocol/loopback.js';
import { type Ending, isTestCommand } from '../../kernel/net/protocol/wire.js';
import type { GameEvent } from '../../kernel/timeline/events.js';
import type { LoadedGame } from '../../kernel/timeline/start.js';
import type { Timeline } from '../../kernel/timeline/timeline.js';
import type { Part, Parts } from '../../kernel/world/world.js';
import { randomName, socketUrl } from '../net/addresses.js';
import { pipeLinks, type Transport, webSocketLink } from '../net/links.js';
import { type OnlineStatus, statusOf } from '../net/status.js';
import { GameFile } from '../node/game-file.js';
import { gameBundles } from './game-bundles.js';

export interface JoinOptions<P extends Parts = Parts> {
  /** The game file. It must be the server's build. */
  readonly game: string;
  /** Such as `http://127.0.0.1:3000`. */
  readonly server?: string;
  readonly room?: string;
  /** In place of `server` and `room`: a connection of your own, such as a Colyseus room. */
  readonly transport?: Transport;
  readonly player?: Partial<ValuesOf<Part<P, 'player'>>>;
  readonly token?: string;
  readonly spectate?: boolean;
  /** The secret that gets this player's seat back. Default: a new one. */
  readonly key?: string;
  /** `false` follows the confirmed ticks only, at one step for each. Default true. */
  readonly predict?: boolean;
  /** Delay and loss, added to the real connection's. It is read for each packet, so it may be changed. */
  readonly faults?: Faults;
}

const KEYS = [
  'game',
  'server',
  'room',
  'transport',
  'player',
  'token',
  'spectate',
  'key',
  'predict',
  'faults',
];
const UPDATE_EVERY_MS = 4;

export class NodeClient<P extends Parts = Parts, Observed = unknown> {
  /** Resolves when this client's part in the match is over, for whatever cause. */
  readonly ended: Promise<Ending>;
  /** @internal */
  onArrival?(): void;
  readonly #client: Client;
  /** Every connection passes through it, to be given its faults. */
  readonly #network = new Loopback(Math.random);
  readonly #tickListeners = new Set<(tick: number) => void>();
  readonly #eventListeners = new Set<(event: GameEvent) => void>();
  readonly #events = new EventStream();
  #cut = () => {};

  /** @internal */
  constructor(
    file: GameFile,
    loaded: LoadedGame,
    transport: Transport,
    { key = randomName(16), faults = {}, ...setup }: JoinOptions,
  ) {
    this.#client = new Client(loaded, {
      ...setup,
      key,
      load: () => file.load(),
      connect: () => this.#connect(transport, faults),
      clock: () => performance.now(),
    });
    this.ended = this.#run();
  }

  #connect(transport: Transport, faults: Faults): Link {
    const [near, far] = this.#network.pair(
      Object.create(faults, { reliable: { value: transport.reliable } }),
    );
    const early: Uint8Array[] = [];
    let wanted = true;
    far.onPacket = (packet) => early.push(packet);
    far.onClose = () => {
      wanted = false;
    };
    const dial = async () => {
      const link = await transport.connect();
      if (!wanted) return link.close();
      pipeLinks(link, far);
      for (const packet of early) link.send(packet);
      this.#cut = () => {
        link.close();
        far.close();
      };
    };
    dial().catch(() => far.close());
    return near;
  }

  #run(): Promise<Ending> {
    const client = this.#client;
    const network = this.#network;
    const originMs = performance.now();
    let lastTick = 0;
    return new Promise((resolve) => {
      const timer = setInterval(() => {
        network.advance(performance.now() - originMs - network.nowMs);
        client.update();
        network.advance(0);
        const { timeline, ended } = client;
        if (client.hasArrived) this.onArrival?.();
        for (const event of this.#events.take(timeline))
          for (const listener of this.#eventListeners) listener(event);
        if (timeline && !ended && timeline.tick !== lastTick) {
          lastTick = timeline.tick;
          for (const listener of this.#tickListeners) listener(lastTick);
        }
        if (!ended) return;
        clearInterval(timer);
        // The goodbye, and the close behind it, are not held back.
        network.advance(Infinity);
        const { cause, reason, result } = ended;
        resolve({ cause, reason, result });
      }, UPDATE_EVERY_MS);
    });
  }

  get #timeline(): Timeline {
    const { timeline } = this.#client;
    if (!timeline) throw new UsageError('this client was disposed; join again');
    return timeline;
  }

  /** Null for a spectator. */
  get player(): number | null {
    return this.#client.player;
  }

  get status(): OnlineStatus {
    return statusOf(this.#client);
  }

  /** How many ticks have run here, predicted ones included. */
  get tick(): number {
    return this.#timeline.tick;
  }

  observe(): Observed {
    return this.#timeline.engine.observe() as Observed;
  }

  /** Reads the world as `observe` does. */
  read<T>(reader: (world: World<P>) => T): T {
    return this.#timeline.engine.read(reader as never);
  }

  /** The fields given hold until they are set again. A delta counts once. */
  setInput(values: Partial<InputOf<Part<P, 'input'>>>): void {
    const { queue, ended } = this.#client;
    // A bad value throws here, and not in the next tick.
    queue.codec.pack(values);
    if (!ended) queue.push([{ tick: 0, player: 0, set: structuredClone(values) as InputValues }]);
  }

  send<Name extends keyof Part<P, 'commands'> & string>(
    command: Name,
    args?: ArgsOf<Part<P, 'commands'>[Name]>,
  ): void {
    const { queue, ended, loaded } = this.#client;
    if (isTestCommand(command))
      throw new UsageError(`${show(command)} sets a test up, which a player may not do`);
    const action = readAction(loaded.game, { command, args });
    if (!ended) queue.push([{ tick: 0, action }]);
  }

  /** Calls `listener` whenever new ticks have run. Returns the function that stops it. */
  onTick(listener: (tick: number) => void): () => void {
    this.#tickListeners.add(listener);
    return () => this.#tickListeners.delete(listener);
  }

  /** Calls `listener` for each event as it is predicted, confirmed or cancelled. */
  onEvent(listener: (event: GameEvent) => void): () => void {
    this.#eventListeners.add(listener);
    return () => this.#eventListeners.delete(listener);
  }

  /** The hashes that it has confirmed since it last joined or recovered. */
  confirmed(): Confirmed {
    return this.#client.confirmed();
  }

  /** Breaks the connection as a network would. The client comes back by itself. */
  drop(): void {
    this.#cut();
  }

  /** Gives the seat up, and frees the simulation. */
  async leave(): Promise<void> {
    this.#client.dispose();
    await this.ended;
  }
}

function transportOf({ transport, server, room }: JoinOptions): Transport {
  if (transport) return transport;
  if (server === undefined || room === undefined)
    throw new UsageError(
      "joinMatch needs a server, such as 'http://127.0.0.1:3000', and a room; or a transport",
    );
  const url = socketUrl(server, 'match', room);
  return { reliable: true, connect: () => webSocketLink(new WebSocket(url)) };
}

/** Resolves once this client's player is in the game. If it is turned away, the error's `cause` is the `Ending`. */
export async function joinMatch<G extends AnyGame = Game>(
  options: JoinOptions<PartsOf<G>>,
): Promise<NodeClient<PartsOf<G>, ObservedOf<G>>> {
  requireKnownKeys('option of joinMatch', options, KEYS);
  checkFaults(options.faults ?? {});
  const transport = transportOf(options);
  const file = new GameFile(await gameBundles.get(options.game));
  readPlayerData(file.game, options.player ?? {});
  const client = new NodeClient<PartsOf<G>, ObservedOf<G>>(file, await file.load(), transport, options);
  return new Promise((resolve, reject) => {
    client.onArrival = () => resolve(client);
    void client.ended.then((ending) => reject(new UsageError(ending.reason, { cause: ending })));
  });
}
