import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@colyseus/sdk';
import { colyseusTransport } from 'sametick/net';
import { joinMatch } from 'sametick/server';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/cli.ts';
import { enter, lacksRedis, startCluster } from './cluster.ts';
import { processes } from './processes.ts';
import { DUEL, equalTicks, until } from './support.ts';

const scratch = scratchFolder();
const { launch } = processes();

test.skipIf(lacksRedis)(
  'two Colyseus processes that share a Redis each host a match with the hooks, whichever one a player asks',
  async () => {
    const [a, b] = await startCluster(launch, scratch.path, 2);
    await expect(enter(a, 'Ada', { banned: true })).rejects.toThrow('no such mode');
    await expect(enter(a, 'Ada', { stranger: true })).rejects.toThrow('members only');
    const faults = {};
    const players = [await enter(a, 'Ada', {}, faults), await enter(b, 'Ace'), await enter(b, 'Cy')];
    await expect(enter(a, undefined)).rejects.toThrow('sign in');
    players.push(await until(() => enter(a, 'Di')));
    const [first, , second] = players.map(({ roomId }) => roomId);
    expect(players.map(({ roomId }) => roomId)).toEqual([first, first, second, second]);

    // The server is not told that the old connection is dead, and the room is full.
    players[0].abandonConnection();
    await until(() => players[0].status.reconnections === 1);
    for (const client of players) client.onTick((tick) => client.setInput({ yaw: Math.sin(tick) }));
    await until(() =>
      players.every((client) => client.confirmed().hashes.length > 60 && client.status.rollbacks > 0),
    );
    // The first player is away at the end.
    faults.partitioned = true;
    players[0].drop();
    players[1].onTick((tick) => players[1].setInput({ fire: tick % 6 < 3 }));
    await until(() => a.running.output.includes(`onEnd ${first} finished Ace`));
    faults.partitioned = false;
    for (const client of players.slice(0, 2))
      expect(await client.ended).toMatchObject({ cause: 'finished', result: { winner: 1, name: 'Ace' } });
    const transport = colyseusTransport(new Client(a.url), () => new Client(a.url).joinById(first));
    await expect(joinMatch({ game: DUEL, transport, token: 'Eve' })).rejects.toThrow('this match is over');
    await b.running.stop();
    expect(b.running.output).toContain(`onEnd ${second} closed`);

    for (const [index, client] of players.entries()) {
      const { out } = index < 2 ? a : b;
      const [name, ...others] = readdirSync(out);
      expect([name.includes(client.roomId), others, client.status.desyncs]).toEqual([true, [], 0]);
      expect(equalTicks(client.confirmed(), readFileSync(join(out, name)))).toBeGreaterThanOrEqual(60);
    }
  },
);
