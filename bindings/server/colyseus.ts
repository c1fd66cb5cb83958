// 'sametick/colyseus': the same match host as a Colyseus room. Matchmaking and scaling are Colyseus's own.
import { type Client, Room } from '@colyseus/core';
import type { Link } from '../../kernel/net/protocol/link.js';
import { type MatchOptions, readSettings } from '../../kernel/net/protocol/settings.js';
import { readStart } from '../../kernel/timeline/start.js';
import { COLYSEUS_MESSAGE } from '../net/links.js';
import { GameFile } from '../node/game-file.js';
import { HostedMatch } from './hosted-match.js';

export interface RoomOptions extends MatchOptions {
  /** The game file. */
  game: string;
  /** The folder for tapes and desync reports. Default `matches`. */
  out?: string;
  /** Default: a new one for each match. */
  seed?: number;
  params?: object;
  /** Default `console.log`. */
  log?(line: string): void;
}

/** A class for `server.define`. What a client passes to `joinOrCreate` changes nothing in the match. */
export async function sametickRoom({
  game,
  out = 'matches',
  seed,
  params,
  log = console.log,
  ...given
}: RoomOptions): Promise<new () => Room> {
  const file = await GameFile.open(game);
  const settings = readSettings(file.game.tickRate, given);
  readStart(file.game.params, { seed, params });

  return class SametickRoom extends Room {
    override maxClients = settings.maxPlayers + (given.maxSpectators ?? 0);
    /** A dropped player may come back to an empty room. */
    override autoDispose = false;
    #hosted: HostedMatch | undefined;
    readonly #links = new Map<Client, Link>();

    override async onCreate(): Promise<void> {
      this.#hosted = await HostedMatch.open(this.roomId, file, { out, log, seed, params, settings });
      void this.#hosted.done.then(() => this.disconnect()).catch(() => {});
      this.onMessage(COLYSEUS_MESSAGE, (client, bytes: unknown) => {
        if (bytes instanceof Uint8Array) this.#links.get(client)?.onPacket?.(bytes);
        else client.leave();
      });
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
      this.#hosted?.match.end('the server is stopping');
    }

    override async onDispose(): Promise<void> {
      this.#hosted?.match.end('the room was closed');
      await this.#hosted?.done;
    }
  };
}
