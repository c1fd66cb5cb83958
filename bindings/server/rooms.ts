// The rooms of one process, behind WebSocket upgrades: who may connect, and how much they may hold.
import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import type { Duplex } from 'node:stream';
import { type WebSocket, WebSocketServer } from 'ws';
import { messageOf } from '../../kernel/data/errors.js';
import { ByteQueue } from '../../kernel/net/protocol/bytes.js';
import { MAX_PACKET_BYTES } from '../../kernel/net/protocol/stream.js';
import { writeMessage } from '../../kernel/net/protocol/wire.js';
import { SOCKET_PATH } from '../net/addresses.js';
import { webSocketLink } from '../net/links.js';
import type { GameFile } from '../node/game-file.js';
import { HostedMatch, type HostOptions, matchSetup } from './hosted-match.js';
import { SignalRoom, tell } from './signals.js';

export interface RoomsOptions extends HostOptions {
  readonly maxRooms: number;
  /** Connections from one address. It may have opened a quarter as many rooms. */
  readonly perAddress: number;
  /** Pages that may connect, besides the server's own. */
  readonly origins: readonly string[];
}

/** Finds sockets whose other end has vanished, and keeps proxies from closing idle ones. */
const HEARTBEAT_MS = 20_000;

/** How many of something each address holds. */
class Tally {
  readonly #counts = new Map<string, number>();

  of(address: string): number {
    return this.#counts.get(address) ?? 0;
  }

  /** Returns the function that gives it back. */
  take(address: string): () => void {
    this.#counts.set(address, this.of(address) + 1);
    return () =>
      void (this.of(address) > 1
        ? this.#counts.set(address, this.of(address) - 1)
        : this.#counts.delete(address));
  }
}

export class Rooms {
  readonly #sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_PACKET_BYTES });
  readonly #matches = new Map<string, Promise<HostedMatch>>();
  readonly #signalRooms = new Map<string, SignalRoom>();
  readonly #connections = new Tally();
  readonly #opened = new Tally();
  readonly #unanswered = new WeakSet<WebSocket>();
  readonly #heartbeat = setInterval(() => this.#beat(), HEARTBEAT_MS).unref();
  #closing = false;

  constructor(
    readonly file: GameFile,
    readonly options: RoomsOptions,
  ) {}

  #beat(): void {
    for (const socket of this.#sockets.clients) {
      if (this.#unanswered.has(socket)) socket.terminate();
      this.#unanswered.add(socket);
      socket.ping();
    }
  }

  /** Browsers always send an origin. A name that reaches a loopback server may be a stranger's, pointed here. */
  #allows({ headers: { origin, host }, socket }: IncomingMessage): boolean {
    if (origin === undefined || this.options.origins.includes(origin)) return true;
    if (!URL.canParse(origin) || new URL(origin).host !== host) return false;
    const name = new URL(origin).hostname.replace(/^\[|\]$/g, '');
    return (
      name === 'localhost' || isIP(name) !== 0 || !/^(::1$|(::ffff:)?127\.)/.test(socket.localAddress ?? '')
    );
  }

  /** For an HTTP server's `upgrade` event. */
  upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    const [, kind, room = '', guestOnly] = SOCKET_PATH.exec(request.url ?? '') ?? [];
    const address = request.socket.remoteAddress ?? '';
    const crowded = this.#connections.of(address) >= this.options.perAddress;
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
    stream.once('close', this.#connections.take(address));
    const accept = (use: (socket: WebSocket) => void) =>
      this.#sockets.handleUpgrade(request, stream, head, (socket) => {
        socket.on('error', () => socket.terminate()).on('pong', () => this.#unanswered.delete(socket));
        // Each ping is answered, and no client of ours sends one.
        socket.on('ping', () => socket.terminate());
        use(socket);
      });
    if (kind === 'signal') accept((socket) => this.#signal(socket, room, address, guestOnly !== undefined));
    else
      this.#match(room, address).then(
        ({ match }) => accept((socket) => match.accept(webSocketLink(socket as never))),
        (error) =>
          accept((socket) => {
            const out = new ByteQueue();
            writeMessage(out, { type: 'end', reason: messageOf(error) });
            socket.send(out.take());
            socket.close();
          }),
      );
  }

  #whyNoRoom(address: string): string | undefined {
    const { maxRooms, perAddress } = this.options;
    if (this.#closing) return 'the server is stopping';
    if (this.#matches.size + this.#signalRooms.size >= maxRooms)
      return `the server is full: it holds ${maxRooms} rooms. Try again later`;
    return this.#opened.of(address) >= perAddress / 4
      ? 'too many rooms are open from this address. Try again later'
      : undefined;
  }

  #match(room: string, address: string): Promise<HostedMatch> {
    const existing = this.#matches.get(room);
    if (existing) return existing;
    const refusal = this.#whyNoRoom(address);
    if (refusal) return Promise.reject(new Error(refusal));
    const release = this.#opened.take(address);
    const opening = HostedMatch.open(room, this.file, this.options);
    this.#matches.set(room, opening);
    void opening
      .then(
        ({ done }) => done,
        (error) => this.options.log(`room ${room}: did not open: ${messageOf(error)}`),
      )
      .finally(() => {
        this.#matches.delete(room);
        release();
      });
    return opening;
  }

  #signal(socket: WebSocket, room: string, address: string, guestOnly: boolean): void {
    const existing = this.#signalRooms.get(room);
    const reason = guestOnly ? "this room's host has left" : this.#whyNoRoom(address);
    if (existing) existing.admit(socket);
    else if (reason) {
      tell(socket, { role: 'refused', reason });
      socket.close();
    } else {
      this.#signalRooms.set(room, new SignalRoom(socket));
      socket.on('close', this.#opened.take(address)).on('close', () => this.#signalRooms.delete(room));
      tell(socket, { role: 'host', setup: matchSetup(this.options) });
    }
  }

  /** Ends every match, and resolves once their tapes are written. */
  async close(): Promise<void> {
    this.#closing = true;
    clearInterval(this.#heartbeat);
    await Promise.allSettled(
      [...this.#matches.values()].map(async (opening) => {
        const { match, done } = await opening;
        match.end('the server is stopping');
        await done;
      }),
    );
    for (const socket of this.#sockets.clients) socket.terminate();
  }
}
