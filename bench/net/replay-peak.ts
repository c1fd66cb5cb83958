// Does what `sametick replay` does, in a process of its own, and prints the most memory that it held.
import { replayTape } from '#dist/agents/checks/replay.js';
import { openTape } from '#dist/agents/project/tapes.js';
import { GameFile } from '#dist/bindings/node/game-file.js';

const [path = '', game = ''] = process.argv.slice(2);
const file = await GameFile.open(game);
const beganMs = performance.now();
const tape = await openTape(path, file.game);
const openMs = performance.now() - beganMs;
const { ok, compared } = await replayTape(file, tape);
console.log(
  JSON.stringify({ compared: ok ? compared : 0, openMs, peakBytes: process.resourceUsage().maxRSS * 1024 }),
);
