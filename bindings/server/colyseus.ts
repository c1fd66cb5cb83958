// 'sametick/colyseus': the same match host as a Colyseus room. Matchmaking and scaling are Colyseus's own.
import { type Client, Room } from '@colyseus/core';
import type { Tree } from '../../kernel/data/data.js';
import type { Link } from '../../kernel/net/protocol/link.js';
import { COLYSEUS_MESSAGE } from '../net/colyseus-link.js';
import { endingOf } from './hooks.js';
import { Host, type HostOptions } from './host.js';
import { HostedMatch } from './hosted-match.js';

export type RoomOptions = HostOptions;

const LISTING_EVERY_MS = 100;

/** A class for `server.define`. What a client passes to `joinOrCreate` reaches only `onCreate`. */
export async function sametickRoom(options: RoomOptions): Promise<new () => Room> {
  // A spectator's place is one that the matchmaker would fill with a player.
  const host = await Host.open({ ...options, maxSpectators: options.maxSpectators ?? 0 });

  return class SametickRoom extends Room {
    /** A dropped player may come back to an empty room. */
    override autoDispose = false;
    #hosted?: HostedMatch;
    readonly #links = new Map<Client, Link>();

    override async onCreate(given: Tree = {}): Promise<void> {
      const match = await host.createMatch({ room: this.roomId, options: given }).catch((error) => {
        throw new Error(endingOf(error).reason);
      });
      this.#hosted = new HostedMatch(this.roomId, match, host);
      this.maxClients = match.settings.maxPlayers + match.settings.maxSpectators;
      this.onMessageBytes<Uint8Array>(COLYSEUS_MESSAGE, (client, bytes) =>
        this.#links.get(client)?.onPacket?.(bytes),
      );
      // A seat that is held for a dropped player is no place for a newcomer. `joinById` still finds a private room.
      let hidden = false;
      const listing = setInterval(() => {
        const isFull = !match.seats.some(({ isFree }) => isFree);
        if (hidden === isFull) return;
        hidden = isFull;
        this.setPrivate(hidden).catch(() => {});
      }, LISTING_EVERY_MS);
      void this.#hosted.finished
        .then(() => {
          clearInterval(listing);
          return this.disconnect();
        })
        .catch(() => {});
    }

    override onJoin(client: Client): void {
      const link: Link = {
        reliable: true,
        send: (packet) => client.sendBytes(COLYSEUS_MESSAGE, packet),
        close: () => client.leave(),
      };
      this.#links.set(client, link);
      this.#hosted?.match.accept(link);
    }

    override onLeave(client: Client): void {
      this.#links.get(client)?.onClose?.();
      this.#links.delete(client);
    }

    /** The room closes once the players have been told and the tape is written. */
    override onBeforeShutdown(): void {
      void this.#hosted?.stop('the server is stopping');
    }

    override async onDispose(): Promise<void> {
      this.#hosted?.match.end('the room was closed');
      await this.#hosted?.done;
    }
  };
}
