import fc from 'fast-check';
import { button, createSim, defineGame, stick } from 'sametick';
import { expect, test } from 'vitest';
import { createMachine } from 'xstate';
import { platform } from '../../dist/bindings/node/platform.js';
import { load, startTimeline } from '../../dist/kernel/timeline/start.js';
import { run, simOf, spawnBall, spawnFloor } from '../support/games.js';

const fuse = createMachine({ initial: 'lit', states: { lit: { after: { 250: 'spent' } }, spent: {} } });

const churn = (physics) =>
  defineGame({
    name: 'churn',
    physics,
    input: { spawn: button(), despawn: button(), join: button(), flood: button(), push: stick() },
    components: { tag: { born: 'i32' } },
    charts: { fuse },
    setup: (world) => void spawnFloor(world),
    tick(world) {
      const input = world.input(0);
      const add = (more) =>
        spawnBall(world, [world.random() * 20 - 10, 0.6 + world.random(), world.random() * 20 - 10], {
          with: { tag: { born: world.tick } },
          ...more,
        });
      if (input.spawn) add({});
      // Enough at once to grow Rapier's memory.
      if (world.pressed(0, 'flood') && world.ofKind('spark').length === 0)
        for (let i = 0; i < 150; i++) add({ kind: 'spark', chart: 'fuse' });
      for (const spark of world.ofKind('spark'))
        if (world.chart(spark).matches('spent')) world.despawn(spark);
      const [first, second] = world.query('tag');
      if (second && input.join)
        world.physics.createImpulseJoint(
          world.rapier.JointData.rope(2, { x: 0, y: 0, z: 0 }, { x: 0, y: 0, z: 0 }),
          world.body(first),
          world.body(second),
          true,
        );
      if (first) world.body(first).applyImpulse({ x: input.push[0], y: 0, z: input.push[1] }, true);
      if (first && input.despawn) world.despawn(first);
    },
  });

const anyInput = fc.record({
  spawn: fc.boolean(),
  despawn: fc.integer({ min: 0, max: 3 }).map((n) => n === 0),
  join: fc.boolean(),
  flood: fc.integer({ min: 0, max: 9 }).map((n) => n === 0),
  push: fc.tuple(fc.double({ min: -1, max: 1, noNaN: true }), fc.constant(0.5)),
});
const anyTick = fc.record({
  truth: anyInput,
  guesses: fc.option(fc.array(anyInput, { minLength: 1, maxLength: 10 }), { freq: 2 }),
});

test.each(['simd', 'scalar'])(
  '%s: rollbacks through mispredicted spawns, joints, timers and growth match the straight run',
  async (physics) => {
    const game = churn(physics);
    const loaded = await load(game, platform);
    let grewInBranch = 0;
    await fc.assert(
      fc.asyncProperty(
        fc.array(anyTick, { minLength: 40, maxLength: 60 }),
        fc.nat(),
        fc.integer({ min: 1, max: 12 }),
        async (ticks, seed, everyTicks) => {
          const straight = await createSim(game, { seed });
          const hashes = run(straight, ticks.length, (tick) => ticks[tick].truth);
          const heapBytes = straight.timeline.engine.heapBytes;
          straight.dispose();
          const timeline = await startTimeline(loaded, { seed }, { keep: 'unconfirmed', everyTicks });
          const { engine } = timeline;
          for (const [tick, { truth, guesses }] of ticks.entries()) {
            const before = engine.heapBytes;
            for (const [ahead, guess] of (guesses ?? []).entries())
              timeline.set(tick + ahead, 0, game.codec.pack(guess));
            timeline.advanceTo(tick + (guesses?.length ?? 0));
            if (engine.heapBytes > before) grewInBranch++;
            timeline.set(tick, 0, game.codec.pack(truth));
            timeline.confirm(tick + 1);
            timeline.advanceTo(tick + 1);
            expect(timeline.hashOf(tick)).toBe(hashes[tick]);
          }
          // Not one page is lost to the discarded branches.
          expect(engine.heapBytes).toBe(heapBytes);
          timeline.engine.dispose();
        },
      ),
      { seed: 1, numRuns: 12 },
    );
    expect(grewInBranch).toBeGreaterThan(10);
  },
);

test('memory stays flat over rollbacks that each cross a growth', async () => {
  const sim = await simOf(churn('simd'));
  const start = sim.timeline.engine.heapBytes;
  const cycle = () => {
    const snapshot = sim.save();
    run(sim, 2, () => ({ flood: true }));
    expect(sim.timeline.engine.heapBytes).toBeGreaterThan(start);
    sim.restore(snapshot);
    snapshot.release();
    return sim.memory();
  };
  const warm = cycle();
  for (let round = 0; round < 200; round++) expect(cycle()).toEqual(warm);
});

test('a snapshot from any branch brings its own tape', async () => {
  const sim = await simOf(churn('simd'));
  const root = sim.save();
  run(sim, 20, () => ({ spawn: true }));
  const [left, tape] = [sim.save(), sim.tape()];
  sim.restore(root);
  run(sim, 30, () => ({ push: [1, 0] }));
  sim.restore(left);
  expect(sim.tape()).toEqual(tape);
  left.release();
  expect(() => sim.restore(left)).toThrow(/released/);
  await expect(async () => (await simOf(churn('simd'))).restore(root)).rejects.toThrow(/another simulation/);
});

test('an event is announced once, whether it stays, moves by a tick or is cancelled', async () => {
  const game = defineGame({
    name: 'bell',
    physics: false,
    input: { ring: button() },
    tick: (world) => void (world.pressed(0, 'ring') && world.emit('ring', { by: 0, loudness: 0.5 })),
  });
  const noticesWhenTruly = async (tick) => {
    const timeline = await startTimeline(await load(game, platform), {}, { keep: 'unconfirmed' });
    timeline.set(5, 0, [1]);
    timeline.advanceTo(10);
    timeline.set(5, 0, [0]);
    if (tick) timeline.set(tick, 0, [1]);
    timeline.advanceTo(10);
    expect(timeline.finalTick).toBe(0);
    timeline.confirm(30);
    timeline.advanceTo(30);
    expect(() => timeline.set(29, 0, [1])).toThrow(/cannot be changed/);
    return timeline.events.take().map(({ id, status, tick }) => `${id} ${status} ${tick}`);
  };
  expect(await noticesWhenTruly(5)).toEqual(['1 predicted 5', '1 confirmed 5']);
  expect(await noticesWhenTruly(6)).toEqual(['1 predicted 5', '1 confirmed 6']);
  expect(await noticesWhenTruly(null)).toEqual(['1 predicted 5', '1 cancelled 5']);
  expect(await noticesWhenTruly(20)).toEqual([
    '1 predicted 5',
    '1 cancelled 5',
    '2 predicted 20',
    '2 confirmed 20',
  ]);
});

test('seeking reaches any tick within a byte budget', async () => {
  const game = churn('simd');
  const budgetBytes = 3e6;
  const timeline = await startTimeline(await load(game, platform), {}, { keep: 'keyframes', budgetBytes });
  for (let tick = 0; tick < 2000; tick += 100)
    timeline.set(tick, 0, game.codec.pack({ spawn: tick % 200 === 0, despawn: true }));
  timeline.advanceTo(2000);
  const hashes = Array.from({ length: 2000 }, (_, tick) => timeline.hashOf(tick));
  const { steps } = timeline.counts;
  for (const tick of [1999, 3, 1025, 1, 1700]) {
    timeline.advanceTo(tick);
    expect([timeline.tick, timeline.hashOf(tick - 1)]).toEqual([tick, hashes[tick - 1]]);
  }
  expect(timeline.counts.steps - steps).toBeLessThan(1000);
  expect(timeline.engine.memory().snapshotBytes).toBeLessThan(2 * budgetBytes);
});
