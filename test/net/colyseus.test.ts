import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { Client as Colyseus } from 'colyseus.js';
import { colyseusLink } from 'sametick/net';
import { expect, test } from 'vitest';
import { randomPlayer } from '#dist/agents/checks/online/random-match.js';
import { GameFile } from '#dist/bindings/node/game-file.js';
import { scratchFolder } from '../support/cli.ts';
import { processes } from './processes.ts';
import { equalTicks, liveClient, observed, TAG, until } from './support.ts';

const scratch = scratchFolder();
const { launch } = processes();

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return String(port);
}

const lacksRedis = spawnSync('redis-server', ['--version']).error !== undefined && !process.env.CI;

test.skipIf(lacksRedis)(
  'two Colyseus processes that share a Redis each host a match, whichever one a player asks',
  async () => {
    const tag = await GameFile.open(TAG);
    const redisPort = await freePort();
    await launch(
      'redis-server',
      ['--port', redisPort, '--bind', '127.0.0.1', '--save', '', '--dir', scratch.path],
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
    for (const name of ['a', 'b']) {
      const [port, out] = [await freePort(), join(scratch.path, name)];
      servers.push({
        port,
        out,
        process: await launch(process.execPath, [...script, TAG, out, redisPort, port], /listening/),
      });
    }

    const players = [];
    for (const [index, { port }] of [...servers, ...servers.toReversed()].entries()) {
      const room = await new Colyseus(`http://127.0.0.1:${port}`).joinOrCreate('tag');
      const link = colyseusLink(room);
      players.push({
        roomId: room.roomId,
        client: await liveClient(tag, () => link),
        play: randomPlayer(tag.game, index, 0.5),
      });
    }
    const [first, , second] = players.map(({ roomId }) => roomId);
    expect(players.map(({ roomId }) => roomId)).toEqual([first, first, second, second]);
    await until(() => {
      for (const { client, play } of players) play(client);
      return players.every(
        ({ client }) =>
          observed(client)?.players.length === 2 &&
          client.confirmed().hashes.length > 120 &&
          client.counts.rollbacks > 0,
      );
    });

    for (const { process, out } of servers) {
      await process.stop();
      const [name, ...others] = readdirSync(out);
      const inRoom = players.filter(({ roomId }) => name.includes(roomId));
      expect([others, inRoom.length]).toEqual([[], 2]);
      for (const { client } of inRoom) {
        expect(
          equalTicks(client.confirmed(), JSON.parse(readFileSync(join(out, name), 'utf8'))),
        ).toBeGreaterThanOrEqual(120);
        expect(client.counts.desyncs).toBe(0);
        client.dispose();
      }
    }
  },
);
