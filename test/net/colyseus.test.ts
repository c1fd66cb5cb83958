import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/cli.ts';
import { enter, lacksRedis, startCluster } from './cluster.ts';
import { processes } from './processes.ts';
import { equalTicks, until } from './support.ts';

const scratch = scratchFolder();
const { launch } = processes();

test.skipIf(lacksRedis)(
  'two Colyseus processes that share a Redis each host a match with the hooks, whichever one a player asks',
  async () => {
    const [a, b] = await startCluster(launch, scratch.path, 2);
    await expect(enter(a, 'Ada', { banned: true })).rejects.toThrow('no such mode');
    const players = [await enter(a, 'Ada'), await enter(b, 'Ace'), await enter(b, 'Cy')];
    await expect(enter(a, undefined)).rejects.toThrow('sign in');
    players.push(await until(() => enter(a, 'Di')));
    const [first, , second] = players.map(({ roomId }) => roomId);
    expect(players.map(({ roomId }) => roomId)).toEqual([first, first, second, second]);

    players[0].drop();
    await until(() => players[0].status.reconnections === 1);
    for (const client of players) client.onTick((tick) => client.setInput({ yaw: Math.sin(tick) }));
    await until(() =>
      players.every((client) => client.confirmed().hashes.length > 60 && client.status.rollbacks > 0),
    );
    players[1].onTick((tick) => players[1].setInput({ fire: tick % 6 < 3 }));
    expect(await players[0].ended).toMatchObject({ cause: 'finished', result: { winner: 1, name: 'Ace' } });
    await until(() => a.running.output.includes(`onEnd ${first} finished Ace`));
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
