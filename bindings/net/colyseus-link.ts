import { messageOf } from '../../kernel/data/errors.js';
import type { Link } from '../../kernel/net/protocol/link.js';
import { type Ending, endPacket } from '../../kernel/net/protocol/wire.js';
import type { Transport } from './links.js';

/** The part of a room from @colyseus/sdk that a link needs. */
export interface ColyseusClientRoom {
  readonly roomId: string;
  sendBytes(type: string, bytes: Uint8Array): void;
  onMessage(type: string, callback: (bytes: Uint8Array) => void): unknown;
  onLeave(callback: () => void): unknown;
  leave(): unknown;
  readonly reconnection: { enabled: boolean };
}

export const COLYSEUS_MESSAGE = 's';
/** Colyseus's transport refuses messages over 4 KB by default. */
const COLYSEUS_CHUNK_BYTES = 4000;

export function colyseusLink(room: ColyseusClientRoom): Link {
  let open = true;
  // The match's own client comes back, on a new stream. Colyseus would resume the old one with bytes missing.
  room.reconnection.enabled = false;
  const link: Link = {
    reliable: true,
    send(packet) {
      for (let at = 0; open && at < packet.length; at += COLYSEUS_CHUNK_BYTES)
        room.sendBytes(COLYSEUS_MESSAGE, packet.subarray(at, at + COLYSEUS_CHUNK_BYTES));
    },
    close() {
      if (open) room.leave();
      open = false;
    },
  };
  room.onMessage(COLYSEUS_MESSAGE, (bytes) => link.onPacket?.(bytes));
  room.onLeave(() => {
    open = false;
    link.onClose?.();
  });
  return link;
}

/** Colyseus's codes for no such kind of room, a failed `onCreate`, a failed `onAuth` and an error of the application. */
const REFUSALS: unknown[] = [520, 523, 525, 526];
const NO_SUCH_ROOM = 522;

/** Answers a client's hello as the match would have, so that it shows the reason and does not try again. */
function endingLink(ending: Ending): Link {
  const link: Link = {
    reliable: true,
    send: () => queueMicrotask(() => link.onPacket?.(endPacket(ending))),
    close() {},
  };
  return link;
}

/** `enter` finds the room, as with `joinOrCreate`. After a drop, the transport comes back to that room by its id. */
export function colyseusTransport(
  client: { joinById(roomId: string): Promise<ColyseusClientRoom> },
  enter: () => Promise<ColyseusClientRoom>,
): Transport & { readonly roomId: string | undefined } {
  let roomId: string | undefined;
  return {
    reliable: true,
    get roomId() {
      return roomId;
    },
    async connect() {
      try {
        const room = await (roomId === undefined ? enter() : client.joinById(roomId));
        roomId = room.roomId;
        return colyseusLink(room);
      } catch (error) {
        const { code } = error as { code?: unknown };
        const reason = messageOf(error);
        if (REFUSALS.includes(code)) return endingLink({ cause: 'refused', reason });
        // A room that is only locked has the same code, and may yet take this player back.
        if (code === NO_SUCH_ROOM && !reason.includes('locked'))
          return endingLink({ cause: 'closed', reason: 'the match ended while this player was away' });
        throw error;
      }
    },
  };
}
