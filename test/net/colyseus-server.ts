import { createServer } from 'node:http';
import { Server } from '@colyseus/core';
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
  publicAddress: `127.0.0.1:${port}`,
});
server.define('tag', await sametickRoom({ game, out, maxPlayers: 2, graceSeconds: 60 }));
await server.listen(Number(port), '127.0.0.1');
console.log('listening');
