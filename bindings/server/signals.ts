// Introduces browsers to each other for WebRTC. The first in a room is its host, and guests can talk only to it.
import type { WebSocket } from 'ws';
import { Allowance } from '../../kernel/net/protocol/allowance.js';
import { parseObject } from '../../kernel/net/protocol/wire.js';
import type { Role } from '../net/webrtc.js';

/** A guest needs the server only until its connection is open. */
const GUEST_TIMEOUT_MS = 30_000;

export const tell = (socket: WebSocket, role: Role): void => socket.send(JSON.stringify(role));

/** Passes a socket's messages on, and drops it if one is malformed or they come too fast. */
function listen(
  socket: WebSocket,
  perSecond: number,
  pass: (guest: unknown, negotiation: object) => void,
): void {
  const allowance = new Allowance('bytes of signals', perSecond, 10 * perSecond);
  socket.on('message', (data: Buffer) => {
    try {
      allowance.spend(performance.now(), Math.max(256, data.length));
      const { guest, description, candidate } = parseObject(data);
      pass(guest, { description, candidate });
    } catch {
      socket.terminate();
    }
  });
}

export class SignalRoom {
  readonly #guests = new Map<unknown, WebSocket>();
  #lastGuest = 0;

  constructor(readonly host: WebSocket) {
    listen(host, 64 * 1024, (guest, negotiation) =>
      this.#guests.get(guest)?.send(JSON.stringify(negotiation)),
    );
    host.on('close', () => {
      for (const guest of this.#guests.values()) guest.close();
    });
  }

  admit(socket: WebSocket): void {
    const guest = ++this.#lastGuest;
    const timeout = setTimeout(() => socket.terminate(), GUEST_TIMEOUT_MS);
    this.#guests.set(guest, socket);
    socket.on('close', () => {
      clearTimeout(timeout);
      this.#guests.delete(guest);
    });
    listen(socket, 4 * 1024, (_, negotiation) => this.host.send(JSON.stringify({ ...negotiation, guest })));
    tell(socket, { role: 'guest' });
  }
}
