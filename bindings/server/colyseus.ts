// 'sametick/colyseus': the same match host as a Colyseus room. Matchmaking and scaling are Colyseus's own.
import { setTimeout as sleep } from 'node:timers/promises';
import { type Client, Room } from '@colyseus/core';
import type { Tree } from '../../kernel/data/data.js';
import type { Link } from '../../kernel/net/protocol/link.js';
import { returnWindowMs } from '../../kernel/net/protocol/wire.js';
import { COLYSEUS_MESSAGE } from '../net/colyseus-link.js';
import { Caller } from './caller.js';
import { endingOf } from './hooks.js';
import { type HostOptions, MatchHost } from './host.js';
import { HostedMatch } from './hosted-match.js';

export type RoomOptions = HostOptions;

const LISTING_EVERY_MS = 100;
/** Only those who were in a match are told its result. */
const OVER = { cause: 'closed', reason: 'this match is over' } as const;

/** A class for `server.define`. What a client passes to `joinOrCreate` reaches only `onCreate`. */
export async function sametickRoom(options: RoomOptions): Promise<new () => Room> {
  // A spectator's place is one that the matchmaker would fill with a player.
  const host = await MatchHost.open({ ...options, maxSpectators: options.maxSpectators ?? 0 });

  return class SametickRoom extends Room {
    /** A dropped player may come back to an empty room. */
    override autoDispose = false;
    #hosted?: HostedMatch;
    readonly #closing = new AbortController();
    readonly #links = new Map<Client, Link>();

    override async onCreate(given: Tree = {}): Promise<void> {
      const match = await host.createMatch({ room: this.roomId, options: given }).catch((error) => {
        throw new Error(endingOf(error).reason);
      });
      this.#hosted = new HostedMatch(this.roomId, match, host);
      const { maxPlayers, maxSpectators } = match.settings;
      const places = maxPlayers + maxSpectators;
      this.maxClients = places;
      this.onMessageBytes<Uint8Array>(COLYSEUS_MESSAGE, (client, bytes) =>
        this.#links.get(client)?.onPacket?.(bytes),
      );
      // A seat that is held for a dropped player is no place for a newcomer. `joinById` still finds a private room, which
      // has spare places for those who come back before Colyseus has noticed that their old connection is dead.
      let hidden = false;
      const list = () => {
        const isClosed = match.ended !== undefined || !match.seats.some(({ isFree }) => isFree);
        if (hidden === isClosed) return;
        hidden = isClosed;
        this.setMatchmaking({ private: hidden, maxClients: hidden ? 2 * places : places }).catch(() => {});
      };
      const listing = setInterval(list, LISTING_EVERY_MS);
      void this.#hosted.finished.then(async () => {
        clearInterval(listing);
        list();
        // The room stays for as long as a player who was away may come back for the result.
        const { signal } = this.#closing;
        if (!match.abandoned)
          await sleep(returnWindowMs(match.settings), undefined, { signal }).catch(() => {});
        await this.disconnect().catch(() => {});
      });
    }

    override onJoin(client: Client): void {
      const link: Link = {
        reliable: true,
        send: (packet) => client.sendBytes(COLYSEUS_MESSAGE, packet),
        close: () => client.leave(),
      };
      this.#links.set(client, link);
      const { match } = this.#hosted as HostedMatch;
      const { ended, lobby } = match;
      if (ended) {
        const caller = new Caller(link, host.loaded);
        void caller.hello.then((hello) => caller.turnAway(hello?.resume?.match === lobby.id ? ended : OVER));
      } else match.accept(link);
    }

    override onLeave(client: Client): void {
      this.#links.get(client)?.onClose?.();
      this.#links.delete(client);
    }

    /** The room closes once the players have been told and the tape is written. */
    override onBeforeShutdown(): void {
      this.#closing.abort();
      void this.#hosted?.stop('the server is stopping');
    }

    override async onDispose(): Promise<void> {
      this.#closing.abort();
      this.#hosted?.match.end('the room was closed');
      await this.#hosted?.done;
    }
  };
}
