// The processor time of the real server, with its sockets and timers, while clients in another process play in its rooms.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { serveFolder } from '#dist/agents/project/server.js';
import type { GameFile } from '#dist/bindings/node/game-file.js';
import { createServer } from '#dist/bindings/server/index.js';

/** The share of a core that rooms may fill. The rest is for joins and collections. */
const HEADROOM = 0.8;

/** How many ticks the slowest and the average client has been sent. */
export interface Confirmed {
  readonly least: number;
  readonly mean: number;
}

/** Returns whether the server kept its tick rate. */
export async function measureRooms(file: GameFile, count: number, seconds: number): Promise<boolean> {
  const out = mkdtempSync(join(tmpdir(), 'sametick-bench-'));
  const rooms = await createServer({
    game: file.bundle.file,
    out,
    log() {},
    maxRooms: count,
    perAddress: 8 * count,
    players: 4,
  });
  const site = await serveFolder(out, { upgrade: (...args) => rooms.upgrade(...args) });
  const players = fork(new URL('./players.js', import.meta.url), [file.bundle.file, site.url, String(count)]);
  const stopped = once(players, 'exit').then(() => Promise.reject(new Error('the players stopped')));
  const confirmed = async () => {
    players.send('count');
    return (await Promise.race([once(players, 'message'), stopped]))[0] as Confirmed;
  };
  try {
    while ((await confirmed()).least < seconds * file.game.tickRate) await sleep(200);
    const before = await confirmed();
    const beganMs = performance.now();
    const usage = process.cpuUsage();
    await sleep(seconds * 1000);
    const after = await confirmed();
    const elapsedMs = performance.now() - beganMs;
    const { user, system } = process.cpuUsage(usage);
    const load = (user + system) / 1000 / elapsedMs;
    const hz = ((after.mean - before.mean) * 1000) / elapsedMs;
    console.log(
      `${file.game.name}: ${count} four-player rooms ran at ${hz.toFixed(1)} Hz on ${(load * 100).toFixed(0)}% of a core;`,
      `by proportion, ${HEADROOM * 100}% of a core holds ${Math.floor((count * HEADROOM) / load)}`,
    );
    return hz > 0.97 * file.game.tickRate;
  } finally {
    players.kill();
    await rooms.close();
    await site.close();
    rmSync(out, { recursive: true });
  }
}
