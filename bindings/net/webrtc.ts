// A match hosted by the first browser in the room. The server only passes offers, answers and candidates along.
import { UsageError } from '../../kernel/data/errors.js';
import type { Link } from '../../kernel/net/protocol/link.js';
import type { MatchSetup } from '../../kernel/net/server/match.js';
import { dataChannelLink } from './links.js';

/** Every message on a signalling socket but the first. */
interface Negotiation {
  /** The number that the server gave the guest. */
  readonly guest?: number;
  readonly description?: RTCSessionDescriptionInit;
  readonly candidate?: RTCIceCandidateInit;
}

/** The server's first message on a signalling socket. */
export type Role =
  | { readonly role: 'host'; readonly setup: MatchSetup }
  | { readonly role: 'guest' }
  | { readonly role: 'refused'; readonly reason: string };

/** A peer connection that has not opened by then is given up. */
const OPEN_TIMEOUT_MS = 15_000;
const MAX_OPENING = 32;

interface Peer {
  readonly link: Link;
  /** Settles when the connection is open, or never will be. */
  readonly opened: Promise<void>;
  offer(): void;
  receive(negotiation: Negotiation): void;
}

function createPeer(
  iceServers: RTCIceServer[],
  signal: AbortSignal,
  send: (negotiation: Negotiation) => void,
): Peer {
  const connection = new RTCPeerConnection({ iceServers });
  const channel = connection.createDataChannel('sametick', {
    negotiated: true,
    id: 0,
    ordered: false,
    maxRetransmits: 0,
  });
  const link = dataChannelLink(channel);
  let settle: () => void;
  const close = () => {
    signal.removeEventListener('abort', close);
    settle();
    connection.close();
    link.onClose?.();
  };
  const timeout = setTimeout(close, OPEN_TIMEOUT_MS);
  const opened = new Promise<void>((resolve) => {
    settle = resolve;
  }).finally(() => clearTimeout(timeout));
  signal.addEventListener('abort', close);
  channel.addEventListener('open', () => settle());
  channel.addEventListener('close', close);
  connection.onicecandidate = ({ candidate }) => candidate && send({ candidate: candidate.toJSON() });
  connection.onconnectionstatechange = () => connection.connectionState === 'failed' && close();
  const describe = async () => {
    await connection.setLocalDescription();
    send({ description: connection.localDescription as RTCSessionDescriptionInit });
  };
  const receive = async ({ description, candidate }: Negotiation) => {
    // One candidate that cannot be used leaves the others.
    if (candidate) await connection.addIceCandidate(candidate).catch(() => {});
    if (description) await connection.setRemoteDescription(description);
    if (description?.type === 'offer') await describe();
  };
  return {
    link,
    opened,
    offer: () => void describe().catch(close),
    receive: (negotiation) => void receive(negotiation).catch(close),
  };
}

export class Signalling {
  private constructor(
    readonly socket: WebSocket,
    readonly role: Role,
    readonly iceServers: RTCIceServer[],
    readonly signal: AbortSignal,
  ) {}

  static open(url: string, iceServers: RTCIceServer[], signal: AbortSignal): Promise<Signalling> {
    const socket = new WebSocket(url);
    const close = () => socket.close();
    signal.addEventListener('abort', close);
    return new Promise((resolve, reject) => {
      socket.onclose = () => {
        signal.removeEventListener('abort', close);
        reject(new UsageError(`the server at ${url} did not answer, or refused this page`));
      };
      socket.onmessage = ({ data }) => {
        const role: Role = JSON.parse(data);
        socket.onmessage = null;
        if (role.role === 'refused') reject(new UsageError(role.reason));
        else resolve(new Signalling(socket, role, iceServers, signal));
      };
    });
  }

  #send(signal: Negotiation): void {
    if (this.socket.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(signal));
  }

  /** As the host: answers each guest. */
  host(onGuest: (link: Link) => void): void {
    const opening = new Map<number, Peer>();
    this.socket.onmessage = ({ data }) => {
      const { guest = 0, ...negotiation }: Negotiation = JSON.parse(data);
      if (!opening.has(guest) && negotiation.description && opening.size < MAX_OPENING) {
        const peer = createPeer(this.iceServers, this.signal, (reply) => this.#send({ ...reply, guest }));
        opening.set(guest, peer);
        onGuest(peer.link);
        void peer.opened.then(() => opening.delete(guest));
      }
      opening.get(guest)?.receive(negotiation);
    };
  }

  /** As a guest: calls the host. The server is not needed once the connection is open. */
  call(): Link {
    const peer = createPeer(this.iceServers, this.signal, (negotiation) => this.#send(negotiation));
    this.socket.onmessage = ({ data }) => peer.receive(JSON.parse(data));
    void peer.opened.then(() => this.socket.close());
    peer.offer();
    return peer.link;
  }
}
