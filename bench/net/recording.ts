// Records what the first player of a real match receives, and plays it to a client that has the machine to itself.
import type { Game } from 'sametick';
import { seededRandom } from '#dist/agents/checks/mispredict.js';
import { platform } from '#dist/bindings/node/platform.js';
import { Client } from '#dist/kernel/net/client/client.js';
import type { FrameFeed } from '#dist/kernel/net/client/feed.js';
import type { Link } from '#dist/kernel/net/protocol/link.js';
import { type Faults, Loopback } from '#dist/kernel/net/protocol/loopback.js';
import { Match } from '#dist/kernel/net/server/match.js';
import { load } from '#dist/kernel/timeline/start.js';
import { playScript, type Script } from './script.js';

/** As in `simulateMatch`. */
export const UPDATES_PER_TICK = 2;

interface Update {
  readonly nowMs: number;
  /** The server's. */
  readonly tick: number;
  /** What has arrived since the last update, and when. */
  readonly packets: readonly (readonly [atMs: number, packet: Uint8Array])[];
}

async function join(game: Game, seat: number, setup: Omit<Client['setup'], 'load' | 'key'>): Promise<Client> {
  const loaded = await load(game, platform);
  return new Client(loaded, { ...setup, load: async () => loaded, key: `the key of ${seat}`, seat });
}

async function update(client: Client, inputs: Script[number], tick: number): Promise<void> {
  while (client.loading) await client.loading;
  playScript(client, inputs, tick);
  client.update();
}

export async function recordMatch(
  game: Game,
  script: Script,
  faults: Faults,
  ticks: number,
): Promise<Update[]> {
  const network = new Loopback(seededRandom(1));
  const clock = () => network.nowMs;
  const match = await Match.open(await load(game, platform), clock, { settings: { players: script.length } });
  const links: Link[] = [];
  const connect = () => {
    const [near, far] = network.pair({ ...faults });
    match.accept(far);
    links.push(near);
    return near;
  };
  const clients: Client[] = [];
  // What a client sends does not depend on what it predicts.
  for (const seat of script.keys()) clients.push(await join(game, seat, { connect, clock, predict: false }));

  const packets: [number, Uint8Array][] = [];
  const first = links[0] as Link;
  const { onPacket } = first;
  first.onPacket = (packet) => {
    packets.push([network.nowMs, packet.slice()]);
    onPacket?.(packet);
  };
  const updates: Update[] = [];
  while (match.tick < ticks) {
    network.advance(1000 / game.tickRate / UPDATES_PER_TICK);
    match.update();
    if (match.ended) throw new Error(match.ended.reason);
    for (const [seat, client] of clients.entries()) await update(client, script[seat] ?? [], match.tick);
    updates.push({ nowMs: network.nowMs, tick: match.tick, packets: packets.splice(0) });
  }
  for (const each of [...clients, match]) each.dispose();
  return updates;
}

export async function replayingClient(game: Game, inputs: Script[number], feed: FrameFeed) {
  let clockMs = 0;
  const link: Link = { reliable: false, send() {}, close() {} };
  const client = await join(game, 0, { connect: () => link, clock: () => clockMs, feed });
  function play({ nowMs, tick, packets }: Update): Promise<void> {
    for (const [atMs, packet] of packets) {
      clockMs = atMs;
      link.onPacket?.(packet);
    }
    clockMs = nowMs;
    return update(client, inputs, tick);
  }
  return { client, play };
}
