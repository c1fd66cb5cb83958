import { loadGame, replay } from 'sametick/test';
import { expect, test } from 'vitest';
import { execute, scratchFolder } from '../support/cli.js';
import { run, simOf } from '../support/games.js';

const folder = scratchFolder();
const GAME = 'test/fixtures/everything/game.ts';
const inputAt = (tick) => ({
  gas: 1,
  move: [Math.floor(tick / 100) % 2 ? 0.5 : -0.5, 0],
  jump: tick % 90 > 80,
});

test('a checkpoint with a vehicle, a character and pending timers continues equally for 1,000 ticks in a fresh process', async () => {
  const sim = await simOf(await loadGame(GAME), { seed: 5 });
  run(sim, 250, inputAt);
  sim.send('plant', { x: 1 });
  const before = sim.observe();
  const snapshot = sim.save();
  expect([before.grounded, before.speed > 1, sim.dump().chart.timers.length > 0]).toEqual([true, true, true]);
  const checkpoint = folder.write('mid.bin', sim.checkpoint());
  const hashes = run(sim, 1000, inputAt);

  const script = `import { readFileSync } from 'node:fs'; import { createSim } from 'sametick'; import { loadGame } from 'sametick/test';
    const sim = await createSim(await loadGame('${GAME}'), { from: readFileSync(process.argv[1]) });
    const before = sim.observe();
    const hashes = Array.from({ length: 1000 }, () => (sim.step([(${inputAt})(sim.tick)]), sim.hash()));
    console.log(JSON.stringify({ before, hashes, tape: sim.tape() }));`;
  const fresh = JSON.parse(
    (await execute(process.execPath, ['--input-type=module', '-e', script, checkpoint])).stdout,
  );
  expect(fresh).toEqual({ before, hashes, tape: sim.tape() });
  expect(await replay(fresh.tape, GAME)).toMatchObject({ compared: 1250 });

  sim.restore(snapshot);
  expect(sim.observe()).toEqual(before);
});
