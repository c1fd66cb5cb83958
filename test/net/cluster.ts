import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { Client } from '@colyseus/sdk';
import { colyseusTransport } from 'sametick/net';
import { joinMatch } from 'sametick/server';
import { DUEL } from './support.ts';

export const lacksRedis = spawnSync('redis-server', ['--version']).error !== undefined && !process.env.CI;

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return String(port);
}

/** Colyseus processes that share one Redis. */
export async function startCluster(launch, folder, count) {
  const redisPort = await freePort();
  await launch(
    'redis-server',
    ['--port', redisPort, '--bind', '127.0.0.1', '--save', '', '--dir', folder],
    /Ready to accept/,
  );
  // The script has no types in it, so Node runs it as it is.
  const script = [
    '--input-type=module',
    '--eval',
    readFileSync('test/net/colyseus-server.ts', 'utf8'),
    'server',
  ];
  const servers = [];
  for (let index = 0; index < count; index++) {
    const port = await freePort();
    const out = join(folder, `matches-${index}`);
    const running = await launch(process.execPath, [...script, DUEL, out, redisPort, port], /listening/);
    servers.push({ url: `http://127.0.0.1:${port}`, out, running });
  }
  return servers;
}

export async function enter({ url }, token, options = {}, faults = {}) {
  const colyseus = new Client(url);
  const real = colyseusTransport(colyseus, () => colyseus.joinOrCreate('duel', options));
  let link;
  const transport = {
    reliable: true,
    connect: async () => {
      link = await real.connect();
      return link;
    },
  };
  const client = await joinMatch({ game: DUEL, transport, token, faults });
  function abandonConnection() {
    link.close = () => {};
    client.drop();
  }
  return Object.assign(client, { roomId: real.roomId, abandonConnection });
}
