/** One end of a connection that carries packets. Whoever takes the link sets its two handlers. */
export interface Link {
  /** Whether every packet arrives, once and in order. If not, the match resends what is lost. */
  readonly reliable: boolean;
  /** Never throws. The bytes are the link's to keep. */
  send(packet: Uint8Array): void;
  close(): void;
  onPacket?: ((packet: Uint8Array) => void) | undefined;
  /** The other end closed, or the connection broke. */
  onClose?: (() => void) | undefined;
}

/** The other end broke the protocol or a limit. It costs them their connection. */
export class ProtocolError extends Error {
  override name = 'ProtocolError';
}
