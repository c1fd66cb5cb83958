import { createSim, defineGame } from 'sametick';
import { loadGame } from 'sametick/test';
import { describe, expect, test } from 'vitest';
import { scratchFolder } from '../support/cli.js';
import { run, simOf } from '../support/games.js';

const bare = (definition, options) => simOf({ physics: false, ...definition }, options);
const folder = scratchFolder();

describe('load', () => {
  const definition = {
    params: { size: 2 },
    async load({ seed, params, random }) {
      await new Promise((resolve) => setTimeout(resolve, 1));
      return { seed, heights: Array.from({ length: params.size }, random), random };
    },
    setup: (world) => void Object.assign(world.state, { first: world.resources.heights[0] }),
    observe: ({ resources, state, seed }) => ({
      seeds: [seed, resources.seed],
      heights: resources.heights,
      ...state,
    }),
  };

  test('runs before setup, from the seed and params, and again for a checkpoint', async () => {
    const sim = await bare(definition, { seed: 5, params: { size: 3 } });
    const { seeds, heights, first } = sim.observe();
    expect([seeds, heights.length, first]).toEqual([[5, 5], 3, heights[0]]);
    run(sim, 3);
    expect((await bare(definition, { from: sim.checkpoint() })).observe()).toEqual(sim.observe());
    expect((await bare(definition, { seed: 6 })).observe().first).not.toBe(first);
  });

  test("does not move the world's stream", async () => {
    const setup = (world) => void Object.assign(world.state, { drawn: world.random() });
    const loaded = await bare({ ...definition, setup });
    const { drawn, heights } = loaded.observe();
    expect((await bare({ setup, observe: (world) => world.state.drawn })).observe()).toBe(drawn);
    expect(heights).not.toContain(drawn);
  });

  test.each([
    [(world) => world.resources.random(), /tick 0: load's random was called after load had ended/],
    [(world) => Object.assign(world.resources, { seed: 2 }), /resources are frozen/],
  ])('the rules cannot do %s', async (tick, message) => {
    const sim = await bare({ ...definition, tick });
    expect(() => sim.step()).toThrow(message);
  });

  test('a failure names load', async () => {
    await expect(bare({ load: () => Promise.reject(new Error('no mesh')) })).rejects.toThrow(
      /^load: no mesh/,
    );
    await expect(bare({ load: () => 3 })).rejects.toThrow(/load must return an object/);
    expect(() => defineGame({ name: 'a', load: {}, tick() {} })).toThrow(/load must be a function/);
  });

  test("a bundled game's Math.random is seeded after an await, also with loads under way together", async () => {
    const game = await loadGame(
      folder.write(
        'game.ts',
        `import { defineGame } from 'sametick';
        const later = () => new Promise((resolve) => setTimeout(resolve, 1)).then(() => Math.random());
        export default defineGame({
          name: 'later', physics: false, tick() {},
          load: async () => ({ drawn: [Math.random(), await later(), await later()] }),
          observe: (world) => world.resources.drawn,
        });`,
      ),
    );
    const sims = await Promise.all([1, 2, 1].map((seed) => createSim(game, { seed })));
    const [first, other, again] = sims.map((sim) => sim.observe());
    expect(again).toEqual(first);
    expect(new Set([...first, ...other]).size).toBe(6);
  });
});

test("the rules' clocks give game time, and follow a restore", async () => {
  const read = () => [performance.now(), Date.now(), new Date().getUTCMilliseconds()];
  const sim = await bare({
    tickRate: 40,
    tick: (world) => void Object.assign(world.state, { read: read() }),
    observe: (world) => [world.state.read, read()],
  });
  run(sim, 2);
  const snapshot = sim.save();
  run(sim, 40);
  expect(sim.observe()).toEqual([
    [1025, 1025, 25],
    [1050, 1050, 50],
  ]);
  sim.restore(snapshot);
  expect(sim.observe()[1]).toEqual([50, 50, 50]);
  expect(Date.now()).toBeGreaterThan(1e12);
});
