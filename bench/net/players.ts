// Four players for each room. They speak the whole protocol and simulate nothing, so that one process can load a server.
import { WebSocket } from 'ws';
import { seededRandom } from '#dist/agents/checks/mispredict.js';
import { socketUrl } from '#dist/bindings/net/addresses.js';
import { webSocketLink } from '#dist/bindings/net/links.js';
import { GameFile } from '#dist/bindings/node/game-file.js';
import type { Inputs } from '#dist/kernel/input/input-runs.js';
import type { Replica } from '#dist/kernel/net/client/replica.js';
import { Uplink } from '#dist/kernel/net/client/uplink.js';
import { PROTOCOL } from '#dist/kernel/net/protocol/wire.js';
import type { Confirmed } from './rooms.js';

const [path = '', url = '', count] = process.argv.slice(2);
const { game, build } = await (await GameFile.open(path)).load();
const random = seededRandom(1);

const players = Array.from({ length: 4 * Number(count) }, (_, index) => {
  const link = webSocketLink(new WebSocket(socketUrl(url, 'match', `room-${index >> 2}`)));
  const uplink = new Uplink(link, game);
  const counter = {
    confirmed: 0,
    player: 0,
    confirmedInputs: [] as Inputs,
    // The next tick's inputs come as differences from these.
    confirm(inputs: Inputs) {
      this.confirmedInputs = inputs;
      this.confirmed++;
    },
    sent: 0,
  };
  uplink.send({
    type: 'hello',
    protocol: PROTOCOL,
    game: game.name,
    build,
    key: `the key of ${index}`,
    spectate: false,
  });
  link.onClose = () => process.exit(1);
  link.onPacket = (packet) => {
    uplink.stream.receive(packet);
    for (let arrival = uplink.next(performance.now()); arrival; arrival = uplink.next(performance.now())) {
      if (arrival.type === 'welcome') counter.player = arrival.player ?? 0;
      if (arrival.type !== 'checkpoint') continue;
      uplink.replica = counter as unknown as Replica;
      uplink.send({ type: 'ready' });
    }
  };
  return { uplink, counter };
});

setInterval(() => {
  for (const { uplink, counter } of players) {
    // Each player changes their input about seven times a second.
    if (counter.confirmed > counter.sent && random() < 0.12) {
      counter.sent = counter.confirmed;
      uplink.sendInput(counter.sent + 2, game.codec.sample(random));
    }
    if (uplink.replica) uplink.ping(performance.now());
    uplink.stream.flush();
  }
}, 1000 / game.tickRate);

process.on('disconnect', () => process.exit());
process.on('message', () => {
  const confirmed = players.map(({ counter }) => counter.confirmed);
  process.send?.({
    least: Math.min(...confirmed),
    mean: confirmed.reduce((sum, ticks) => sum + ticks) / confirmed.length,
  } satisfies Confirmed);
});
