// The timeline's own parts, which no public call shows one by one.

import fc from 'fast-check';
import { buffer, button, createSim, defineGame, delta } from 'sametick';
import { expect, test } from 'vitest';
import { createMachine } from 'xstate';
import { platform } from '#dist/bindings/node/platform.js';
import { InputQueue } from '#dist/kernel/input/input-queue.js';
import { parseTape } from '#dist/kernel/tape/read.js';
import { load, startTimeline } from '#dist/kernel/timeline/start.js';
import { run } from '../support/games.js';
import { churn } from './churn.js';

const gameOf = (definition) => defineGame({ name: 'test', physics: false, tick() {}, ...definition });
const timelineOf = async (definition, history) =>
  startTimeline(await load(gameOf(definition), platform), {}, history);

test('keyframes count the state in their budget, and memory() reports it', async () => {
  const state = () => ({ cells: new Uint8Array(1e6) });
  const timeline = await timelineOf({ state }, { keep: 'keyframes', budgetBytes: 5e6 });
  timeline.advanceTo(400);
  const kept = new Set(Array.from({ length: 400 }, (_, tick) => timeline.keyframes.latestAt(tick))).size;
  expect(kept).toBe(4);
  expect(timeline.engine.memory().snapshotBytes / 1e6).toBeCloseTo(kept, 0);
});

test.each([
  [2.5, ['1 predicted 2.5', '1 confirmed 2.5']],
  [2.6, ['1 predicted 2.5', '1 cancelled 2.5', '2 predicted 2.6', '2 confirmed 2.6']],
  [100, ['1 predicted 2.5', '2 predicted 100', '2 confirmed 100', '1 cancelled 2.5']],
])('the page learns that a hit predicted at 2.5 was truly %d', async (truth, notices) => {
  const tick = (world) =>
    void (world.tick === 1 && world.emit('hit', { damage: world.input(0).hard ? truth : 2.5 }));
  const timeline = await timelineOf({ input: { hard: button() }, tick }, { keep: 'unconfirmed' });
  timeline.advanceTo(3);
  timeline.set(0, 0, [1]);
  timeline.advanceTo(10);
  timeline.confirm(10);
  expect(timeline.events.take().map(({ id, status, data }) => `${id} ${status} ${data.damage}`)).toEqual(
    notices,
  );
});

test('a restart drops the taps and deltas that were waiting, and keeps what is held', () => {
  const queue = new InputQueue(gameOf({ input: { jump: button(), run: button(), turn: delta() } }).codec);
  const tap = (tick) => [true, false].map((jump) => ({ tick, player: 0, set: { jump, turn: 5, run: true } }));
  queue.push([...tap(0), ...tap(0), ...tap(9)]);
  queue.take(0);
  queue.rebase();
  for (const tick of [0, 1, 9]) expect(queue.take(tick).inputs).toEqual([[0, [0, 1, 0]]]);
});

test("a tape's duplicate key is refused by line, and text that looks like one is not", () => {
  expect(() => parseTape('{ "seed": 1, "a": { "seed": 2 },\n "se\\u0065d" : 3 }')).toThrow(
    'line 2: the key "seed" appears twice',
  );
  const tape = { note: '}{ "note": \\', inputs: [{ tick: 1 }, { tick: 'tick' }] };
  expect(parseTape(JSON.stringify(tape))).toEqual(tape);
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

test('keyframes count the pages that they hold against their budget', async () => {
  const countKeyframes = async (cellsPerTick) => {
    const tick = (world) => world.buffer('cells').fill(1 + (world.tick % 200), 0, cellsPerTick);
    const timeline = await timelineOf(
      { maxEntities: 1, buffers: { cells: buffer('u8', 1_000_000) }, tick },
      { keep: 'keyframes', budgetBytes: 4_000_000 },
    );
    timeline.advanceTo(330);
    const kept = new Set(Array.from({ length: 330 }, (_, at) => timeline.keyframes.latestAt(at)));
    timeline.advanceTo(100);
    expect(timeline.engine.read((world) => world.buffer('cells').get(0))).toBe(100);
    return kept.size;
  };
  expect([await countKeyframes(10), await countKeyframes(1_000_000)]).toEqual([11, 3]);
});

test('keyframes count charts in their budget, and memory() reports them', async () => {
  const blink = createMachine({
    initial: 'a',
    states: { a: { after: { 500: 'b' } }, b: { after: { 500: 'a' } } },
  });
  const setup = (world) => Array.from({ length: 1000 }, () => world.spawn({ kind: 'lamp', chart: 'blink' }));
  const budgetBytes = 4e6;
  const timeline = await timelineOf({ charts: { blink }, setup }, { keep: 'keyframes', budgetBytes });
  timeline.advanceTo(330);
  const kept = new Set(Array.from({ length: 330 }, (_, tick) => timeline.keyframes.latestAt(tick))).size;
  expect(kept).toBe(3);
  expect(timeline.engine.memory().snapshotBytes).toBeGreaterThan(kept * 1000 * 1000);
  expect(timeline.engine.memory().snapshotBytes).toBeLessThan(budgetBytes);
});
