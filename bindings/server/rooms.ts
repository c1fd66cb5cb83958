// The rooms of one process, behind WebSocket upgrades: who may connect, and how much they may hold.
import type { IncomingMessage, Server } from 'node:http';
import { isIP } from 'node:net';
import type { Duplex } from 'node:stream';
import { type WebSocket, WebSocketServer } from 'ws';
import { UsageError } from '../../kernel/data/errors.js';
import { MAX_PACKET_BYTES } from '../../kernel/net/protocol/stream.js';
import { type Ending, returnWindowMs } from '../../kernel/net/protocol/wire.js';
import type { Match } from '../../kernel/net/server/match.js';
import { SOCKET_PATH } from '../net/addresses.js';
import { webSocketLink } from '../net/links.js';
import { Caller } from './caller.js';
import { endingOf, TurnedAway } from './hooks.js';
import type { MatchHost } from './host.js';
import { HostedMatch } from './hosted-match.js';
import { SignalRoom, tell } from './signals.js';

interface ConnectionLimits {
  readonly maxRooms: number;
  /** Connections from one address. It may have opened a quarter as many rooms. */
  readonly perAddress: number;
  /** Pages that may connect, besides the server's own. */
  readonly origins: readonly string[];
}

/** Finds sockets whose other end has vanished, and keeps proxies from closing idle ones. */
const HEARTBEAT_MS = 20_000;

/** Adds one to an address's count. Returns the function that takes it off again. */
function count(counts: Map<string, number>, address: string): () => void {
  const add = (amount: number) => {
    const sum = (counts.get(address) ?? 0) + amount;
    if (sum > 0) counts.set(address, sum);
    else counts.delete(address);
  };
  add(1);
  return () => add(-1);
}

export class Rooms {
  readonly #sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_PACKET_BYTES });
  readonly #matches = new Map<string, Promise<HostedMatch>>();
  /** Those too that have ended, until their files are written. */
  readonly #unsaved = new Set<Promise<HostedMatch>>();
  /** How recent matches ended, by their ids. */
  readonly #endings = new Map<string | undefined, Ending>();
  readonly #signalRooms = new Map<string, SignalRoom>();
  /** By address: how many connections it holds, and how many of the rooms it has opened. */
  readonly #connections = new Map<string, number>();
  readonly #opened = new Map<string, number>();
  readonly #unanswered = new WeakSet<WebSocket>();
  readonly #heartbeat = setInterval(() => this.#beat(), HEARTBEAT_MS).unref();
  readonly #host: MatchHost;
  readonly #limits: ConnectionLimits;
  #closing = false;

  /** @internal */
  constructor(host: MatchHost, limits: ConnectionLimits) {
    this.#host = host;
    this.#limits = limits;
  }

  /** Takes the server's WebSockets under `/sametick/`. Requests, and other paths' listeners, are left alone. */
  attach(server: Pick<Server, 'on' | 'listenerCount'>): this {
    server.on('upgrade', (request, stream, head) => {
      // An upgrade that nobody answers would stay open.
      if (request.url?.startsWith('/sametick/') || server.listenerCount('upgrade') === 1)
        this.upgrade(request, stream, head);
    });
    return this;
  }

  #beat(): void {
    for (const socket of this.#sockets.clients) {
      if (this.#unanswered.has(socket)) socket.terminate();
      this.#unanswered.add(socket);
      socket.ping();
    }
  }

  /** Browsers always send an origin. Against DNS rebinding, a loopback server trusts no host name but localhost. */
  #allows({ headers: { origin, host }, socket }: IncomingMessage): boolean {
    if (origin === undefined || this.#limits.origins.includes(origin)) return true;
    if (!URL.canParse(origin) || new URL(origin).host !== host) return false;
    const name = new URL(origin).hostname.replace(/^\[|\]$/g, '');
    return (
      name === 'localhost' || isIP(name) !== 0 || !/^(::1$|(::ffff:)?127\.)/.test(socket.localAddress ?? '')
    );
  }

  /** Takes one `upgrade` event, for a server that routes them itself. */
  upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    const [, kind, room = '', query] = SOCKET_PATH.exec(request.url ?? '') ?? [];
    const address = request.socket.remoteAddress ?? '';
    const crowded = (this.#connections.get(address) ?? 0) >= this.#limits.perAddress;
    const status = !kind
      ? '404 Not Found'
      : !this.#allows(request)
        ? '403 Forbidden'
        : crowded
          ? '429 Too Many Requests'
          : undefined;
    stream.on('error', () => stream.destroy());
    if (status) {
      stream.end(`HTTP/1.1 ${status}\r\nConnection: close\r\n\r\n`, () => stream.destroy());
      return;
    }
    stream.once('close', count(this.#connections, address));
    const accept = (use: (socket: WebSocket) => void) =>
      this.#sockets.handleUpgrade(request, stream, head, (socket) => {
        socket.on('error', () => socket.terminate()).on('pong', () => this.#unanswered.delete(socket));
        // `ws` answers every ping, outside the rate limits, and no client of ours sends one.
        socket.on('ping', () => socket.terminate());
        use(socket);
      });
    if (kind === 'signal') accept((socket) => this.#signal(socket, room, address, query !== undefined));
    else
      accept((socket) => {
        const caller = new Caller(webSocketLink(socket), this.#host.loaded);
        this.#enter(caller, room, address).catch((error) => caller.turnAway(endingOf(error)));
      });
  }

  /** Only a client that `onJoin` has let in opens a room. In one that is open, the lobby asks, as it knows who holds a seat. */
  async #enter(caller: Caller, room: string, address: string): Promise<void> {
    const hello = await caller.hello;
    if (!hello) return;
    const ending = this.#endings.get(hello.resume?.match);
    if (ending) return caller.turnAway(ending);
    const verdict = this.#matches.has(room) ? undefined : await this.#host.admit(room, hello);
    if (verdict && 'cause' in verdict) return caller.turnAway(verdict);
    if (caller.gone) return;
    const { match } = await (this.#matches.get(room) ?? this.#open(room, address));
    if (!caller.gone) match.lobby.accept(caller.link, hello, verdict);
  }

  #whyNoRoom(address: string): string | undefined {
    const { maxRooms, perAddress } = this.#limits;
    if (this.#closing) return 'the server is stopping';
    if (this.#matches.size + this.#signalRooms.size >= maxRooms)
      return `the server is full: it holds ${maxRooms} rooms. Try again later`;
    return (this.#opened.get(address) ?? 0) >= perAddress / 4
      ? 'too many rooms are open from this address. Try again later'
      : undefined;
  }

  /** A player who was away at the end is told of it, and not put in the room's next match. */
  #remember({ lobby: { id = '' }, ended, abandoned, settings }: Match): void {
    if (!ended || abandoned) return;
    const { cause, reason, result } = ended;
    this.#endings.set(id, { cause, reason, result });
    setTimeout(() => this.#endings.delete(id), returnWindowMs(settings)).unref();
  }

  #open(room: string, address: string): Promise<HostedMatch> {
    const reason = this.#whyNoRoom(address);
    if (reason) throw new TurnedAway({ cause: 'closed', reason });
    const release = count(this.#opened, address);
    const opening = this.#host
      .createMatch({ room, options: {} })
      .then((match) => new HostedMatch(room, match, this.#host));
    this.#matches.set(room, opening);
    this.#unsaved.add(opening);
    // The name is free for a new match while the last one's `onEnd` still runs.
    void Promise.allSettled([
      opening.then(({ finished, match }) => finished.then(() => this.#remember(match))),
    ]).then(() => {
      this.#matches.delete(room);
      release();
    });
    void Promise.allSettled([opening.then(({ done }) => done)]).then(() => this.#unsaved.delete(opening));
    return opening;
  }

  /** A match in a browser would go round the hooks. */
  #whyNoPeerRoom(address: string): string | undefined {
    const hasHooks = Object.values(this.#host.hooks).some(Boolean);
    return hasHooks ? 'this server hosts its matches itself; leave via=webrtc out' : this.#whyNoRoom(address);
  }

  #signal(socket: WebSocket, room: string, address: string, guestOnly: boolean): void {
    const existing = this.#signalRooms.get(room);
    const reason = guestOnly ? "this room's host has left" : this.#whyNoPeerRoom(address);
    if (existing) existing.admit(socket);
    else if (reason) {
      tell(socket, { role: 'refused', reason });
      socket.close();
    } else {
      this.#signalRooms.set(room, new SignalRoom(socket));
      socket.on('close', count(this.#opened, address)).on('close', () => this.#signalRooms.delete(room));
      tell(socket, { role: 'host', setup: this.#host.setup() });
    }
  }

  /** Ends a room's match, if it has one. Its clients and `onEnd` are told the reason. */
  async end(room: string, reason = 'the server has closed this room'): Promise<void> {
    const hosted = await this.#matches.get(room)?.catch(() => undefined);
    hosted?.match.end(reason);
    await hosted?.done;
  }

  /** Ends every match, and waits for their tapes and `onEnd`. It rejects if a tape could not be written. */
  async close(): Promise<void> {
    this.#closing = true;
    clearInterval(this.#heartbeat);
    await Promise.allSettled(
      [...this.#unsaved].map(async (opening) => (await opening).stop('the server is stopping')),
    );
    for (const socket of this.#sockets.clients) socket.terminate();
    const { lostTapes } = this.#host;
    if (lostTapes.length > 0) throw new UsageError(`could not write ${lostTapes.join(', ')}`);
  }
}
