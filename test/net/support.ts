import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { hashToHex } from '#dist/kernel/data/hasher.js';
import { openCompactTape, readCompactTape } from '#dist/kernel/tape/compact/read.js';
import { readHashes } from '#dist/kernel/tape/read.js';

export const TAG = 'test/net/games/tag.ts';
export const DUEL = 'test/net/games/duel.ts';
export const BUMP = 'test/net/games/bump.ts';

/** The tag game's source with a fault put in: `top` at module level, and `tick` at the start of each tick. */
export const tagWith = (top, tick) =>
  `${readFileSync(TAG, 'utf8').replace('  tick(world) {', `  tick(world) {\n${tick}`).replace('export default', `${top}\nexport default`)}`;

/** A count of shots that no rollback takes back. A straight run hides it. */
export const LEAKY = tagWith(
  'let shots = 0;',
  "for (const p of world.players) if (world.pressed(p, 'fire')) world.state.planted = ++shots;",
);

export const actionsOf = (tape, kind) =>
  tape.inputs.filter((entry) => kind in entry).map((entry) => [entry[kind], entry.tick]);

export async function until(holds, what = String(holds)) {
  for (const deadline = Date.now() + 120_000; Date.now() < deadline; await sleep(20)) {
    const value = await holds();
    if (value) return value;
  }
  throw new Error(`gave up waiting for ${what}`);
}

/** How many ticks a client confirmed that the tape has too, or -1 if any of them differs. */
export function equalTicks({ firstTick, hashes }, tape) {
  const words =
    tape instanceof Uint8Array
      ? readCompactTape(openCompactTape(tape)).hashes
      : readHashes(tape.hashes, tape.ticks);
  const common = hashes.slice(0, words.length / 2 - firstTick);
  return common.every(
    (hash, at) => hash === hashToHex(words[(firstTick + at) * 2], words[(firstTick + at) * 2 + 1]),
  )
    ? common.length
    : -1;
}
