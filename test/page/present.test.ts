// The page draws the present. The subject is how `Run` and `LocalHost` share the work, so these join the two in Node, where
// each step can be counted and its cost chosen. run.test.ts covers the same ground through `start` in a browser.
import fc from 'fast-check';
import { replay } from 'sametick/test';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { GameFile } from '#dist/bindings/node/game-file.js';
import { Run } from '#dist/bindings/page/run.js';
import { LocalHost } from '#dist/bindings/worker/host.js';
import { scratchFolder } from '../support/cli.ts';

const GAME = scratchFolder().write(
  'cart.ts',
  `import { axis, button, command, defineGame, delta } from 'sametick';
export default defineGame({
  name: 'cart', gravity: [0, 0, 0], maxEntities: 15,
  input: { push: axis(), fire: button(), look: delta() },
  commands: { swap: command(), fail: command() },
  state: () => ({ flag: 0, shots: 0, turned: 0 }),
  setup(world) {
    world.spawn({ kind: 'cart', body: world.rapier.RigidBodyDesc.kinematicVelocityBased() });
    world.state.flag = world.spawn({ kind: 'flag', pose: { position: [0, 1, 0] } });
  },
  onCommand: {
    swap(world) {
      world.despawn(world.state.flag);
      world.state.flag = world.spawn({ kind: 'flag', pose: { position: [0, world.tick, 0] } });
    },
    fail() { throw new Error('planted'); },
  },
  tick(world) {
    const { push, look } = world.input(0);
    if (push === -1) throw new Error('reversed');
    world.body(1).setLinvel({ x: push * 60, y: 0, z: 0 }, true);
    world.state.turned += look;
    if (push === 0.25) world.emit('creep', { at: world.spawn({ kind: 'dust' }) });
    if (world.pressed(0, 'fire')) world.emit('shot', { count: ++world.state.shots });
  },
  observe(world) {
    if (world.input(0).push === -0.5) throw new Error('unobservable');
    return { tick: world.tick, ...world.state };
  },
});`,
);
const file = await GameFile.open(GAME);
const TICK_MS = 1000 / 60;

vi.stubGlobal('navigator', {});
afterEach(() => vi.restoreAllMocks());

/** The cart moves one unit in each tick of full push. `cost.stepMs` is how long the host thinks that a step takes. */
async function open(delayTicks) {
  const host = new LocalHost(() => file.load());
  const cost = { stepMs: 0.1 };
  const counts = () => timeline.counts;
  const connection = { call: async (name, ...args) => host[name](...structuredClone(args)), close() {} };
  const run = new Run(connection, await host.open({}), {
    columns: [],
    controls: false,
    paused: false,
    delayTicks,
  });
  const { timeline } = host;
  vi.spyOn(performance, 'now').mockImplementation(() => counts().steps * cost.stepMs);
  const page = { run, cost, counts, errors: [], events: [], x: () => run.entity(1).position().x };
  run.onError((error) => page.errors.push(error));
  run.on('*', (data, { type, tick, status }) => void page.events.push([type, tick, status, data]));
  /** Times are in ticks. */
  page.frame = (time) => {
    run.frame(time * TICK_MS);
    const drawn = page.x();
    return run.idle().then(() => drawn);
  };
  page.frames = async (from, to, step = 1) => {
    const drawn = [];
    for (let time = from; time <= to; time += step) drawn.push(await page.frame(time));
    return drawn;
  };
  page.set = (time, values) => {
    run.input.set(values, 0, time * TICK_MS);
    return run.idle();
  };
  return page;
}

const closeTo = (values) => values.map((value) => expect.closeTo(value, 3));

describe('an input shows', () => {
  test.each([
    [undefined, [0.5, 0.75, 1, 1.25]],
    [1, [0, 0, 0, 0.25]],
    [2, [0, 0, 0, 0]],
  ])('with delayTicks %s, that long after the start of its tick', async (delayTicks, expected) => {
    const { frames, set } = await open(delayTicks);
    await frames(0, 10.25, 0.25);
    await set(10.3, { push: 1 });
    expect(await frames(10.5, 11.25, 0.25)).toEqual(closeTo(expected));
    expect((await frames(11.5, 20, 0.25)).at(-1)).toBeCloseTo(10 - (delayTicks ?? 0), 3);
  });
});

test('the same timed inputs give the same tape and events, at any rate and with any delay', async () => {
  const change = fc.tuple(
    fc.integer({ min: 5, max: 290 }).map((tenths) => tenths / 10 + 0.05),
    fc.oneof(
      fc.record({ push: fc.constantFrom(0, 0.25, 1) }),
      fc.record({ fire: fc.boolean() }),
      fc.record({ look: fc.integer({ min: -9, max: 9 }) }),
    ),
  );
  async function play(changes, delayTicks, step) {
    const { run, frame, set, events } = await open(delayTicks);
    const waiting = changes.toSorted(([a], [b]) => a - b);
    run.stopAt = 40;
    for (let time = 0; !run.paused; time += step) {
      while (waiting[0]?.[0] <= time) await set(...waiting.shift());
      await frame(time);
      // Reading the state takes the guesses back, and must change nothing either.
      if (waiting.length % 5 === 4) await run.dump();
    }
    return [await run.tape(), events, run.entities().map((view) => [view.entity, view.position()])];
  }
  const property = fc.asyncProperty(fc.array(change, { minLength: 8, maxLength: 12 }), async (changes) => {
    const trailing = await play(changes, 2, 1);
    for (const step of [2, 1, 60 / 144]) expect(await play(changes, 0, step)).toEqual(trailing);
  });
  await fc.assert(property, { seed: 1, numRuns: 6 });
});

test('while no input changes, each tick runs once', async () => {
  const { frames, counts } = await open();
  await frames(0, 100, 0.25);
  expect(counts()).toEqual({ restores: 0, steps: 101 });
});

describe('a wrong guess', () => {
  test('leaves no event, entity or state behind', async () => {
    const { run, frames, set, events } = await open();
    const seen = [];
    run.subscribe(({ tick }) => seen.push([tick, run.entities().length]));
    await frames(0, 10);
    await set(10.2, { push: 0.25 });
    expect(await frames(10.5, 10.5)).toEqual(closeTo([0.125]));
    expect([(await run.tape()).inputs, (await run.dump()).tick]).toEqual([[], 10]);
    await set(10.7, { push: 0 });
    expect((await frames(11, 15)).at(-1)).toBe(0);
    expect(events).toEqual([]);
    expect(seen).toEqual(Array.from({ length: 14 }, (_, tick) => [tick, 2]));
  });

  test.each([-1, -0.5])('that throws ends nothing (push %s)', async (push) => {
    const { run, frames, set, errors } = await open();
    await frames(0, 10);
    await set(10.2, { push });
    await frames(10.5, 10.5);
    await set(10.7, { push: 1 });
    expect((await frames(11, 15)).at(-1)).toBeCloseTo(5, 3);
    expect([errors, run.paused]).toEqual([[], false]);
  });
});

test('a throw is reported once its tick is final, with a tape that reproduces it', async () => {
  const { run, frames, errors } = await open();
  await frames(0, 10);
  run.send('fail');
  await frames(10.5, 10.5);
  expect(errors).toEqual([]);
  await frames(11, 14);
  await vi.waitFor(() => expect(errors).toMatchObject([{ tick: 10, tape: { ticks: 11 } }]));
  await expect(replay(errors[0].tape, GAME)).rejects.toThrow('tick 10: planted');
});

test('a despawned entity stays where it was, although its slot has gone to another', async () => {
  const { run, frame, frames } = await open();
  await frames(0, 10);
  const heights = new Map();
  for (let time = 10.25; time < 18; time += 0.25) {
    if (time === 10.5 || time === 11.5) run.send('swap');
    await frame(time);
    for (const flag of run.entities('flag'))
      heights.set(flag.entity, new Set(heights.get(flag.entity)).add(flag.position().y));
  }
  expect([...heights.values()].map((each) => [...each])).toEqual([[1], [10], [11]]);
});

test('a pause shows the last final tick exactly, with its velocity, and play goes on from there', async () => {
  const { run, frames, set, x } = await open();
  await set(0, { push: 1 });
  await frames(0, 10.5, 0.5);
  run.pause();
  await run.idle();
  expect([run.tick, x(), run.entity(1).velocity().x]).toEqual(closeTo([10, 10, 60]));
  run.resume();
  expect(await frames(50, 52, 0.5)).toEqual(closeTo([10, 10.5, 11, 11.5, 12]));
});

test('a restart keeps what is held, and drops the taps and commands from before it', async () => {
  const { run, frames, set, events } = await open();
  await frames(0, 5);
  for (const values of [{ fire: true }, { fire: false }, { push: 1 }]) await set(5.5, values);
  run.send('fail');
  await run.restart();
  expect((await frames(10, 15)).at(-1)).toBeCloseTo(5, 3);
  expect([events, (await run.tape()).inputs]).toEqual([[], [{ tick: 0, set: { push: 1 } }]]);
});

test('after a seek back, every event of the replayed ticks comes again', async () => {
  const { run, frames, set, events } = await open();
  await frames(0, 29);
  await set(30.5, { push: 0.25 });
  await set(34.5, { push: 0 });
  await frames(30, 40);
  for (const tick of [0, 40, 20]) await run.seek(tick);
  await frames(100, 130);
  expect(events.map(([, tick]) => tick)).toEqual([30, 31, 32, 33, 30, 31, 32, 33]);
});

describe('a game whose tick takes 10 ms', () => {
  /** It turns its view in every frame, which would cost a rerun each time. */
  async function play({ frame, set }, from, to) {
    const drawn = [];
    for (let time = from; time < to; time++) {
      drawn.push(await frame(time));
      await set(time + 0.5, { push: 1, look: 1 });
    }
    return drawn.slice(1).map((x, index) => x - drawn[index]);
  }

  test('goes back to trailing, where each tick runs once and motion is even', async () => {
    const page = await open();
    page.cost.stepMs = 10;
    const uneven = (await play(page, 0, 20)).filter((step) => Math.abs(step - 1) > 0.01);
    expect([uneven.length < 7, Math.min(...uneven) >= 0]).toEqual([true, true]);
    const before = { ...page.counts() };
    expect(await play(page, 20, 120)).toEqual(closeTo(new Array(99).fill(1)));
    expect(page.counts()).toEqual({ restores: before.restores, steps: before.steps + 100 });
    expect((await page.run.stats()).delayTicks).toBe(2);
  });

  test('returns to the present, gently, once it has become light', async () => {
    const page = await open();
    page.cost.stepMs = 10;
    await play(page, 0, 30);
    page.cost.stepMs = 1;
    expect(Math.max(...(await play(page, 30, 300)))).toBeLessThan(1.021);
    expect((await page.run.stats()).delayTicks).toBe(0);
  });

  test('is asked for its next tick as soon as a late reply arrives, and not a frame later', async () => {
    const { run, frames } = await open(2);
    await frames(0, 10);
    for (const time of [11, 12]) run.frame(time * TICK_MS);
    await vi.waitFor(() => expect(run.latest.tick).toBe(12));
  });

  test('stays at the present if delayTicks says so', async () => {
    const page = await open(0);
    page.cost.stepMs = 10;
    await play(page, 0, 30);
    expect((await page.run.stats()).delayTicks).toBe(0);
  });
});
