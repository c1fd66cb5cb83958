// A player joins a running match over a real socket. The server is another process, so its pause is its own.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { joinMatch } from '#dist/bindings/server/index.js';
import { digits } from '../result.js';

const GAME = 'test/net/games/crates.ts';
const JOINS = 5;
/** Ten times the world may cost this many times as much. */
const MAX_GROWTH = 12;

const median = (values: number[]) => values.sort((a, b) => a - b)[values.length >> 1] as number;

async function measure(crates: number) {
  const server = fork(new URL('./late-join-server.js', import.meta.url), [GAME, String(crates)]);
  const stopped = once(server, 'exit').then(() => Promise.reject(new Error('the server stopped')));
  const answer = async () => (await Promise.race([once(server, 'message'), stopped]))[0];
  try {
    const url: string = await answer();
    const join = () => joinMatch({ game: GAME, server: url, room: 'late', predict: false });
    const first = await join();
    while (first.tick < 120) await new Promise<void>((ticked) => first.onTick(() => ticked()));
    await first.leave();
    const joinsMs: number[] = [];
    const pausesMs: number[] = [];
    for (let count = 0; count < JOINS; count++) {
      // Checkpoints are at least 250 ms apart.
      await new Promise((waited) => setTimeout(waited, 300));
      server.send('longest pause');
      await answer();
      const beganMs = performance.now();
      const client = await join();
      joinsMs.push(performance.now() - beganMs);
      await client.leave();
      server.send('longest pause');
      pausesMs.push(await answer());
    }
    const joinMs = median(joinsMs);
    console.log(
      `a late join among ${crates} crates takes ${digits(joinMs)} ms, and holds the server for ${digits(median(pausesMs))} ms`,
    );
    return joinMs;
  } finally {
    stopped.catch(() => {});
    server.disconnect();
  }
}

/** Returns whether the time grows no faster than the world. */
export async function measureLateJoin(crates: number): Promise<boolean> {
  const smallMs = await measure(crates);
  return (await measure(10 * crates)) <= MAX_GROWTH * smallMs;
}
