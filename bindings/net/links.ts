// The links that hosts provide. Each takes packets at once, and holds them until its connection is open.
import type { Link } from '../../kernel/net/protocol/link.js';

/** A reader that has let this much pile up is not coming back. */
const MAX_BUFFERED_BYTES = 80 * 1024 * 1024;
/** An unreliable connection that is this far behind drops packets rather than delay newer ones. */
const MAX_BUFFERED_DATAGRAM_BYTES = 256 * 1024;

/** What a browser's `WebSocket`, the `ws` package's and an `RTCDataChannel` have in common. */
export interface Channel {
  binaryType: string;
  readonly readyState: number | string;
  readonly bufferedAmount: number;
  send(packet: Uint8Array<ArrayBuffer>): void;
  close(): void;
  addEventListener(type: 'open' | 'close' | 'error' | 'message', listener: (event: object) => void): void;
}

/** A way to reach a match. `connect` is called again after each drop. */
export interface Transport {
  readonly reliable: boolean;
  connect(): Link | Promise<Link>;
}

function channelLink(channel: Channel, reliable: boolean): Link {
  const waiting: Uint8Array[] = [];
  const link: Link = {
    reliable,
    close: () => channel.close(),
    send(packet) {
      const { readyState, bufferedAmount } = channel;
      if (readyState === 0 || readyState === 'connecting') waiting.push(packet);
      else if (bufferedAmount > MAX_BUFFERED_BYTES) broke();
      else if (
        (readyState === 1 || readyState === 'open') &&
        (reliable || bufferedAmount < MAX_BUFFERED_DATAGRAM_BYTES)
      )
        channel.send(packet as Uint8Array<ArrayBuffer>);
    },
  };
  function broke(): void {
    const { onClose } = link;
    link.onClose = link.onPacket = undefined;
    channel.close();
    onClose?.();
  }
  channel.binaryType = 'arraybuffer';
  channel.addEventListener('open', () => waiting.splice(0).forEach(link.send));
  channel.addEventListener('message', (event) => {
    const { data } = event as MessageEvent;
    if (data instanceof ArrayBuffer) link.onPacket?.(new Uint8Array(data));
    else broke();
  });
  channel.addEventListener('close', broke);
  channel.addEventListener('error', broke);
  return link;
}

export const webSocketLink = (socket: Channel): Link => channelLink(socket, true);

/** For a channel made with `{ ordered: false, maxRetransmits: 0 }`. */
export const dataChannelLink = (channel: Channel): Link => channelLink(channel, false);

/** One end of a `MessageChannel`. Null stands for the close, which a port does not report. */
export function portLink(port: MessagePort, reliable: boolean): Link {
  const link: Link = {
    reliable,
    send: (packet) => port.postMessage(packet),
    close() {
      port.postMessage(null);
      port.close();
    },
  };
  port.onmessage = ({ data }) => {
    if (data) return link.onPacket?.(data);
    port.close();
    link.onClose?.();
  };
  return link;
}

/** Passes each link's packets, and its close, on to the other. */
export function pipeLinks(a: Link, b: Link): void {
  a.onPacket = (packet) => b.send(packet);
  b.onPacket = (packet) => a.send(packet);
  a.onClose = () => b.close();
  b.onClose = () => a.close();
}
