// Payload bytes, counted as they are sent, for one script of inputs over connections with the same delay and loss.
import { createSession, LocalTransport, type Game as PeerGame, type PlayerId } from 'rollback-netcode';
import { simulateMatch } from '#dist/agents/checks/online/simulate.js';
import type { GameFile } from '#dist/bindings/node/game-file.js';
import type { Client } from '#dist/kernel/net/client/client.js';
import type { Link } from '#dist/kernel/net/protocol/link.js';
import { type Players, playScript, type Script, writeScript } from './script.js';

const TICK_RATE = 60;
const ROUND_TRIP_MS = 100;
/** Joining is left out of the count on both sides. */
const WARM_UP_TICKS = 120;

interface Case extends Players {
  readonly loss: number;
}

/** Counts the guests' connections, and apart from them the first player's, which a hosting browser does not need. */
async function sametick(file: GameFile, { players, loss }: Case, script: Script, ticks: number) {
  const counts = { guests: 0, first: 0, packets: 0 };
  const peers = script.map((inputs, seat) => ({
    seat,
    faults: { roundTripMs: ROUND_TRIP_MS, loss },
    play: (client: Client, tick: number) => playScript(client, inputs, tick),
    tap(link: Link, serverTick: () => number) {
      const send = link.send.bind(link);
      link.send = (packet) => {
        if (serverTick() >= WARM_UP_TICKS) {
          counts[seat === 0 ? 'first' : 'guests'] += packet.length;
          counts.packets += seat === 0 ? 0 : 1;
        }
        send(packet);
      };
    },
  }));
  const result = await simulateMatch(file, { seed: 1, ticks, peers, setup: { settings: { players } } });
  if (!result.ok) throw new Error(result.problems.join('\n'));
  return counts;
}

/** Its defaults, with one-letter player names, five bytes of input and a four-byte state: as few bytes as it can send. */
async function rollbackNetcode({ loss }: Case, script: Script, ticks: number) {
  const counts = { bytes: 0, packets: 0 };
  let tick = -1;
  const transports = script.map((_, player) => {
    const transport = new LocalTransport('abcdefgh'.charAt(player), {
      latency: ROUND_TRIP_MS / 2,
      packetLoss: loss,
      deterministic: true,
      seed: player + 1,
    });
    const send = transport.send.bind(transport);
    transport.send = (peer, message, reliable) => {
      if (tick >= WARM_UP_TICKS)
        Object.assign(counts, { bytes: counts.bytes + message.length, packets: counts.packets + 1 });
      send(peer, message, reliable);
    };
    return transport;
  });
  const game = (): PeerGame => {
    const state = new Uint32Array(1);
    return {
      serialize: () => new Uint8Array(state.slice().buffer),
      deserialize: (bytes) => new Uint8Array(state.buffer).set(bytes),
      step(inputs: Map<PlayerId, Uint8Array>) {
        for (const input of inputs.values())
          state[0] = input.reduce((sum, byte) => sum + byte, state[0] as number);
      },
      hash: () => state[0] as number,
    };
  };
  const sessions = transports.map((transport) => createSession({ game: game(), transport }));
  const [host, ...guests] = sessions;
  const [hostTransport] = transports;
  if (!host || !hostTransport) throw new Error('a match needs a player to host it');
  const settle = () => [...transports, ...transports].forEach((transport) => transport.flush());
  const room = await host.createRoom();
  for (const [index, session] of guests.entries()) {
    LocalTransport.link(hostTransport, transports[index + 1] as LocalTransport);
    await session.joinRoom(room, hostTransport.localPeerId);
    settle();
  }
  host.start();
  settle();
  for (tick = 0; tick < ticks; tick++) {
    for (const [player, session] of sessions.entries()) {
      const [x = 0, y = 0, jump = 0] = script[player]?.[tick] ?? [];
      session.tick(Uint8Array.of(x, x >> 8, y, y >> 8, jump));
    }
    for (const transport of transports) transport.tick(1000 / TICK_RATE);
  }
  const reached = Math.min(...sessions.map((session) => session.currentTick));
  for (const session of sessions) session.destroy();
  return { ...counts, reached };
}

/** Returns whether sametick sends at most half as much in every case. */
export async function compareBytes(file: GameFile, seconds: number): Promise<boolean> {
  const ticks = WARM_UP_TICKS + seconds * TICK_RATE;
  const cases = [2, 4].flatMap((players) =>
    [0, 0.05, 0.2].flatMap((loss) =>
      (['keys', 'stick'] as const).map((device) => ({ players, loss, device })),
    ),
  );
  const rows = [];
  for (const one of cases) {
    const script = writeScript(one, ticks);
    const ours = await sametick(file, one, script, ticks);
    const theirs = await rollbackNetcode(one, script, ticks);
    rows.push({
      ...one,
      sametick: Math.round(ours.guests / seconds),
      'rollback-netcode': Math.round(theirs.bytes / seconds),
      share: Math.ceil((ours.guests / theirs.bytes) * 100) / 100,
      'packets, share': Math.ceil((ours.packets / theirs.packets) * 100) / 100,
      'with a server': Math.round((ours.guests + ours.first) / seconds),
      'its ticks run': `${theirs.reached} of ${ticks}`,
    });
  }
  console.log(
    `Payload bytes a second for a whole match, at ${ROUND_TRIP_MS} ms. In both, one player hosts; a server adds one more line.`,
  );
  console.table(rows);
  return rows.every(({ share }) => share <= 0.5);
}
