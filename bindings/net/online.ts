import { transfer } from 'comlink';
import { messageOf, requireKnownKeys, show, UsageError } from '../../kernel/data/errors.js';
import type { Confirmed } from '../../kernel/net/client/client.js';
import { isTestCommand } from '../../kernel/net/protocol/wire.js';
import type { DesyncReport } from '../../kernel/net/server/desync.js';
import { AnyOriginWorker as Worker } from '../page/any-origin-worker.js';
import type { RunSetup, TimedChange } from '../page/base-run.js';
import { Connection } from '../page/connection.js';
import { extensions } from '../page/extensions.js';
import { toRunError } from '../page/failure.js';
import { safely } from '../page/listeners.js';
import { Run } from '../page/run.js';
import type { RunSource } from '../page/start.js';
import { randomName, socketUrl } from './addresses.js';
import { Follower } from './follower.js';
import { pipeLinks, portLink, type Transport } from './links.js';
import type { Notice, OnlineHost, Route } from './online-host.js';
import { takeSeatKey } from './seat-key.js';
import type { OnlineStatus } from './status.js';
import { Signalling } from './webrtc.js';

export interface OnlineOptions {
  /** Default: `room` in the page's address. */
  room?: string;
  /** Where `sametick serve` runs. Default: where the page came from. */
  server?: string;
  /** This player's data, as the game's `player` declares it. The server's `onJoin` has the last word. */
  player?: object;
  /** For the server's `onJoin`. It is sent in the first message, never in an address, and no other client sees it. */
  token?: string;
  /** Default: whether the page's address has `spectate`. */
  spectate?: boolean;
  /** With `webrtc`, the first browser in the room hosts the match. Default: `via` in the page's address, else `websocket`. */
  via?: 'websocket' | 'webrtc';
  /** STUN and TURN servers. With none, WebRTC reaches only browsers on the same network. */
  iceServers?: RTCIceServer[];
  /** A connection of your own, such as a Colyseus room. It is called again after each drop. */
  transport?: Transport;
  /** The secret that gets this player's seat back. Default: one for each tab and room, which outlasts a reload or a closed tab. */
  key?: string;
  /** On the page that hosts a WebRTC match. Default: the summary goes to the console. */
  onDesync?(report: DesyncReport): void;
}

const KEYS = [
  'room',
  'server',
  'player',
  'token',
  'spectate',
  'via',
  'iceServers',
  'transport',
  'key',
  'onDesync',
];

/** One page's place in a match. Pass it to `start`. */
export class Online implements RunSource {
  status: OnlineStatus;
  readonly #options: OnlineOptions;
  readonly #subscribers = new Set<(status: OnlineStatus) => void>();
  #joined?: { readonly host: Connection<OnlineHost>; readonly run: Run };

  /** @internal */
  constructor(options: OnlineOptions) {
    this.#options = options;
    this.status = {
      phase: 'connecting',
      player: null,
      spectating: options.spectate ?? false,
      roundTripMs: 0,
      delayTicks: 0,
      predictedTicks: 0,
      rollbacks: 0,
      desyncs: 0,
      reconnections: 0,
      lostCommands: [],
    };
  }

  /** The player that this page controls, or null for a spectator. Known once `start` has resolved. */
  get player(): number | null {
    return this.status.player;
  }

  /** Calls `listener` now, when the phase changes, and twice a second. */
  subscribe(listener: (status: OnlineStatus) => void): () => void {
    this.#subscribers.add(listener);
    listener(this.status);
    return () => this.#subscribers.delete(listener);
  }

  /** Gives the seat up at once, and disposes of the run. A page that just closes keeps its seat for the grace time. */
  async leave(): Promise<void> {
    const { host, run } = this.#joined ?? {};
    if (host && !host.signal.aborted) await host.call('leave').finally(() => run?.dispose());
  }

  /** The hashes that this page has confirmed since it last joined or recovered, to compare with another's. */
  async confirmed(): Promise<Confirmed> {
    return this.#joined?.host.call('confirmed') ?? { firstTick: 0, hashes: [] };
  }

  #setStatus(status: OnlineStatus): void {
    this.status = status;
    for (const subscriber of this.#subscribers) safely(subscriber, status);
  }

  /** How the worker reaches the match, and the page's own transport if it has to lend one. */
  async #route(
    port: MessagePort,
    signal: AbortSignal,
  ): Promise<{ route: Route; transport?: Pick<Transport, 'connect'> }> {
    const { room = '', server = location.href, via, iceServers = [], transport } = this.#options;
    if (transport) return { route: { reliable: transport.reliable }, transport };
    if (via !== 'webrtc') return { route: { socketUrl: socketUrl(server, 'match', room) } };
    const url = socketUrl(server, 'signal', room);
    const signalling = await Signalling.open(url, iceServers, signal);
    if (signalling.role.role !== 'host') {
      signalling.socket.close();
      const connect = async () => (await Signalling.open(`${url}?guest`, iceServers, signal)).call();
      return { route: { reliable: false }, transport: { connect } };
    }
    signalling.host((link) => {
      const { port1, port2 } = new MessageChannel();
      pipeLinks(link, portLink(port1, link.reliable));
      port.postMessage(null, [port2]);
    });
    return { route: { host: signalling.role.setup } };
  }

  /** For `start`. */
  connect(): Connection {
    for (const tool of extensions) tool.online?.();
    return Connection.worker(
      new Worker(new URL('./worker.js', import.meta.url), { type: 'module', name: 'sametick' }),
    );
  }

  /** For `start`. */
  async open(connection: Connection, setup: RunSetup, onProgress?: (fraction: number) => void): Promise<Run> {
    const host = connection as unknown as Connection<OnlineHost>;
    const { signal } = connection;
    const {
      room = '',
      spectate,
      player,
      token,
      key = spectate ? randomName(16) : takeSeatKey(room, signal),
      onDesync = ({ summary }) => console.error(summary),
    } = this.#options;
    const { port1, port2 } = new MessageChannel();
    const { route, transport } = await this.#route(port1, signal).catch((error) => {
      this.#setStatus({ ...this.status, phase: 'ended', cause: 'refused', reason: messageOf(error) });
      throw error;
    });
    const dial = async (port: MessagePort) => {
      const link = await transport?.connect();
      if (!link || signal.aborted) return link?.close();
      pipeLinks(link, portLink(port, link.reliable));
      signal.addEventListener('abort', () => link.close());
    };
    port1.onmessage = ({ data, ports: [port] }: MessageEvent<Notice>) => {
      if ('status' in data) this.#setStatus(data.status);
      else if ('report' in data) safely(onDesync, data.report);
      else if (port) dial(port).catch(() => port.postMessage(null));
    };
    signal.addEventListener('abort', () => {
      port1.close();
      this.#setStatus({ cause: 'left', reason: 'this page has left', ...this.status, phase: 'ended' });
    });
    const opened = await host.call(
      'join',
      { route, key, spectate, player, token, columns: setup.columns, buffers: setup.buffers },
      transfer(port2, [port2]),
      onProgress,
    );
    this.#setStatus(opened.status);
    if (opened.failure) throw await toRunError(opened.failure);
    const feed = (changes: readonly TimedChange[]) => {
      for (const change of changes)
        if ('action' in change && (!('command' in change.action) || isTestCommand(change.action.command)))
          throw new UsageError(
            `online, a page may send only its inputs and the game's own commands, not ${show(change.action)}`,
          );
      host.call('feed', changes).catch(() => {});
    };
    const pacer = new Follower(opened.game?.tickRate ?? 60);
    const run = new Run(connection, opened, { ...setup, online: { pacer, feed } });
    this.#joined = { host, run };
    return run;
  }
}

/** A place in a match, for `start({ online })`. */
export function online(options: OnlineOptions = {}): Online {
  requireKnownKeys('option of online', options, KEYS);
  const query = new URLSearchParams(location.search);
  const {
    room = query.get('room') ?? undefined,
    spectate = query.has('spectate'),
    via = query.get('via') ?? 'websocket',
  } = options;
  if (via !== 'websocket' && via !== 'webrtc')
    throw new UsageError(`via must be 'websocket' or 'webrtc', got ${show(via)}`);
  if (room === undefined && !options.transport)
    throw new UsageError("online needs a room: pass { room }, or put ?room=NAME in the page's address");
  return new Online({ ...options, room, spectate, via });
}
