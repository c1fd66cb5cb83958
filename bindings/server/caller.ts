// A reliable connection that has no match yet. Its hello is read first, so that nothing is spent on a client that is refused.
import { messageOf } from '../../kernel/data/errors.js';
import { type Link, ProtocolError } from '../../kernel/net/protocol/link.js';
import { Stream } from '../../kernel/net/protocol/stream.js';
import * as wire from '../../kernel/net/protocol/wire.js';
import { HELLO_TIMEOUT_MS, type Hello, readHello } from '../../kernel/net/server/hello.js';
import type { LoadedGame } from '../../kernel/timeline/start.js';

/** A hello of the largest size, cut into Colyseus's small messages, takes 17. */
const MAX_PACKETS = 64;

export class Caller {
  /** Undefined if the client has gone, or has been turned away. */
  readonly hello: Promise<Hello | undefined>;
  gone = false;

  constructor(
    readonly link: Link,
    loaded: LoadedGame,
  ) {
    const stream = new Stream(link);
    const timeout = setTimeout(() => this.#hangUp(), HELLO_TIMEOUT_MS).unref();
    let packets = 0;
    this.hello = new Promise<Hello | undefined>((resolve) => {
      link.onClose = () => {
        this.gone = true;
        resolve(undefined);
      };
      link.onPacket = (packet) => {
        try {
          if (++packets > MAX_PACKETS)
            throw new ProtocolError(`a hello takes at most ${MAX_PACKETS} packets`);
          stream.receive(packet);
          const message = stream.read(wire.readFirstMessage);
          if (!message) return;
          // Until it is welcomed, a client has nothing more to say but goodbye.
          link.onPacket = () => this.#hangUp();
          const hello = readHello(message, loaded);
          if ('cause' in hello) this.turnAway(hello);
          else resolve(hello);
        } catch (error) {
          this.turnAway(wire.droppedFor(messageOf(error)));
        }
      };
    }).finally(() => clearTimeout(timeout));
  }

  turnAway(ending: wire.Ending): void {
    if (!this.gone) this.link.send(wire.endPacket(ending));
    this.#hangUp();
  }

  #hangUp(): void {
    if (this.gone) return;
    this.link.onPacket = undefined;
    this.link.onClose?.();
    this.link.close();
  }
}
