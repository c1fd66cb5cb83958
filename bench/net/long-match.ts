// The record of a long match: 8 players who move and aim on every tick, through the server's own tape file.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { seededRandom } from '#dist/agents/checks/mispredict.js';
import { convertTape } from '#dist/agents/project/convert.js';
import type { GameFile } from '#dist/bindings/node/game-file.js';
import { TapeAppender } from '#dist/bindings/server/tape-file.js';
import { startTimeline } from '#dist/kernel/timeline/start.js';
import { digits } from '../result.js';

const PLAYERS = 8;
/** Format 1 cannot hold the whole match, so sizes are compared on its first minutes. */
const SAMPLE_MINUTES = 5;
const MB = 2 ** 20;

function heldBytes(): number {
  globalThis.gc?.();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

async function record(file: GameFile, path: string, ticks: number) {
  const loaded = await file.load();
  const { codec, tickRate } = loaded.game;
  const timeline = await startTimeline(loaded, { players: PLAYERS, params: { goal: 1e9 } });
  const tape = new TapeAppender(path, { timeline, loaded }, console.error);
  const random = seededRandom(1);
  const pausesMs: number[] = [];
  let earlyBytes = 0;
  for (let tick = 0; tick < ticks; tick++) {
    for (let player = 0; player < PLAYERS; player++) {
      const seconds = tick / tickRate + 7 * player;
      const heading = Math.floor(seconds * 2) * 2.4;
      const input = {
        move: [Math.sin(heading), Math.cos(heading)],
        yaw: 3 * Math.sin(seconds / 2) + 0.02 * random(),
        pitch: 0.5 * Math.sin(seconds) + 0.02 * random(),
        fire: seconds % 1 < 0.3,
      };
      timeline.set(tick, player, codec.pack(input));
    }
    timeline.advanceTo(tick + 1);
    // As a match does. Events wait until they are taken.
    timeline.events.take();
    if (tick === 30 * tickRate) earlyBytes = heldBytes();
    if (timeline.tick % (tickRate / 2) !== 0) continue;
    const beganMs = performance.now();
    const written = tape.append();
    pausesMs.push(performance.now() - beganMs);
    await written;
  }
  const grownBytes = heldBytes() - earlyBytes;
  await tape.close();
  return { grownBytes, pausesMs: pausesMs.sort((a, b) => a - b) };
}

/** Returns whether every target is met. */
export async function measureLongMatch(file: GameFile, minutes: number): Promise<boolean> {
  const { tickRate } = file.game;
  const ticks = minutes * 60 * tickRate;
  const folder = mkdtempSync(join(tmpdir(), 'sametick-bench-'));
  const path = join(folder, 'match.tape');
  try {
    const { grownBytes, pausesMs } = await record(file, path, ticks);
    const script = fileURLToPath(new URL('./replay-peak.js', import.meta.url));
    const replayed: { compared: number; openMs: number; peakBytes: number } = JSON.parse(
      execFileSync(process.execPath, [script, path, file.bundle.file], { encoding: 'utf8' }),
    );
    const sampleTicks = Math.min(minutes, SAMPLE_MINUTES) * 60 * tickRate;
    const json = await convertTape(path, join(folder, 'sample.json'), '', sampleTicks);
    const { size } = statSync(path);
    const share = size / ticks / (json.bytes / sampleTicks);
    const longestMs = pausesMs.at(-1) ?? 0;
    console.log(
      [
        `${PLAYERS} players for ${minutes} minutes: ${digits(size / MB)} MB, ${digits(share * 100)}% of format 1 (at most 20%)`,
        `an append holds the thread for ${digits(pausesMs[pausesMs.length >> 1] ?? 0)} ms, ${digits(longestMs)} at worst (under a tick)`,
        `the room's memory grows by ${digits(grownBytes / MB)} MB after its first 30 s (at most 4)`,
        `it opens in ${digits(replayed.openMs / 1000)} s, and ${replayed.compared} hashes replay in a process of ${digits(replayed.peakBytes / MB)} MB (at most 512)`,
      ].join('\n  '),
    );
    const isSmall = share <= 0.2 && grownBytes <= 4 * MB && replayed.peakBytes <= 512 * MB;
    return isSmall && longestMs < 1000 / tickRate && replayed.compared === ticks;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
