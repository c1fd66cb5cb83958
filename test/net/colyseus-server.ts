import { createServer } from 'node:http';
import { matchMaker, Server } from '@colyseus/core';
import { RedisDriver } from '@colyseus/redis-driver';
import { RedisPresence } from '@colyseus/redis-presence';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { sametickRoom } from 'sametick/colyseus';

const [game, out, redisPort, port] = process.argv.slice(2);
const redis = { host: '127.0.0.1', port: Number(redisPort) };
const server = new Server({
  greet: false,
  transport: new WebSocketTransport({ server: createServer() }),
  presence: new RedisPresence(redis),
  driver: new RedisDriver(redis),
  // A room opens on the process that was asked, so that the test knows where each one is.
  selectProcessIdToCreateRoom: async () => matchMaker.processId,
  publicAddress: `127.0.0.1:${port}`,
});
const room = await sametickRoom({
  game,
  out,
  maxPlayers: 2,
  delayTicks: 0,
  graceSeconds: 60,
  onCreate: ({ options }) => (options.banned ? { refuse: 'no such mode' } : { params: { goal: 1000 } }),
  onJoin: ({ token }) =>
    token ? { player: { name: token, power: token === 'Ace' ? 255 : 0 } } : { refuse: 'sign in' },
  onEnd: ({ room, cause, result }) => console.log(`onEnd ${room} ${cause} ${result?.name}`),
});
server.define(
  'duel',
  class extends room {
    static async onAuth(_, options) {
      if (options.stranger) throw new Error('members only');
      return true;
    }
  },
);
await server.listen(Number(port), '127.0.0.1');
console.log('listening');
