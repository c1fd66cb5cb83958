import { button, command, createSim, defineGame, gltf, stick } from 'sametick';
import { expect, test } from 'vitest';
import { assign, createMachine } from 'xstate';
import { describeOdd, ODD_PARAMS, oddStep, REFUSED } from '../fuzz/odd-state.js';
import { run, simOf } from '../support/games.js';

const bare = (definition, options) => simOf({ physics: false, ...definition }, options);

/** Plays straight, with a rollback before every tick, and from a checkpoint before every tick. All must agree. */
async function playThreeWays(definition, ticks, { act = (_sim) => [], ...options } = {}) {
  const game = defineGame({ name: 'test', physics: false, tick() {}, ...definition });
  const traces = [];
  for (const way of ['straight', 'rollback', 'checkpoint']) {
    let sim = await createSim(game, options);
    const trace = [];
    while (sim.tick < ticks) {
      sim.step(act(sim));
      if (way === 'rollback') {
        const snapshot = sim.save();
        run(sim, 2);
        sim.restore(snapshot);
        snapshot.release();
      } else if (way === 'checkpoint') {
        const from = sim.checkpoint();
        sim.dispose();
        sim = await createSim(game, { from });
      }
      trace.push([sim.hash(), sim.observe()]);
    }
    sim.dispose();
    traces.push(trace);
  }
  expect(traces[1]).toEqual(traces[0]);
  expect(traces[2]).toEqual(traces[0]);
  return traces[0].map(([, observed]) => observed);
}

test('odd values in the state come through rollbacks and checkpoints exactly', async () => {
  const definition = {
    maxEntities: 1,
    params: ODD_PARAMS,
    input: { move: stick() },
    tick: oddStep,
    observe: describeOdd,
  };
  const act = (sim) => {
    if (sim.tick === 15) sim.setParams({ weapons: [{ damage: 3 }] });
    return [{ move: [(sim.tick >> 2) % 2, 0] }];
  };
  let seen = '';
  for (let seed = 1; seed <= 20; seed++) seen += await playThreeWays(definition, 30, { seed, act });
  for (const sign of ['bare', 'frozen', '#', '-0', '2147483648', '__proto__', 'Float32Array'])
    expect(seen).toContain(sign);
});

test.each(REFUSED)('state.odd%s, on the tick that makes it', async (message, make) => {
  const sim = await bare({
    tick: (world) => void (world.tick === 2 && Object.assign(world.state, { odd: make() })),
  });
  expect(() => run(sim, 3)).toThrow(`tick 2: state.odd${message}`);
});

test.each([
  ['list[1].b is a getter', ({ list }) => Object.defineProperty(list[1], 'b', { get: () => 1 })],
  ['list[1].b is read-only', ({ list }) => Reflect.defineProperty(list[1], 'b', { writable: false })],
  ['list.1 is a getter', ({ list }) => Object.defineProperty(list, 1, { get: () => 1 })],
  ['list.-1 is a key on an array', ({ list }) => Object.assign(list, { [-1]: 1 })],
  ['list[1].Symbol(b) has a symbol', ({ list }) => Object.assign(list[1], { [Symbol('b')]: 1 })],
  ['list[1] is sealed', ({ list }) => Object.seal(list[1])],
  ['list[2] is an alias', ({ list }) => list.splice(0, 1, list[2])],
  ['list[2] is an alias', ({ list }) => list.splice(2, 1, list[0])],
  ['list[3] is an alias', ({ list }) => list.push(list)],
  ['copy is an alias', (state) => Object.assign(state, { copy: state.cells })],
])('state.%s, also if it was sound in earlier ticks', async (message, change) => {
  const sim = await bare({
    state: () => ({ list: [{ b: 0 }, { b: 1 }, { b: 2 }], cells: new Uint8Array(2) }),
    tick: (world) => void (world.tick === 2 && change(world.state)),
  });
  run(sim, 2);
  const snapshot = sim.save();
  expect(() => sim.step()).toThrow(`tick 2: state.${message}`);
  sim.restore(snapshot);
  expect(() => sim.step()).toThrow(`tick 2: state.${message}`);
});

test('objects may change places in the state, and hash as fresh ones would', async () => {
  const state = () => ({ list: [{ b: 0 }, { b: 1 }, { b: 2 }] });
  const moved = await bare({ state, tick: (world) => void world.state.list.reverse() });
  const tick = (world) =>
    void Object.assign(world.state, { list: structuredClone(world.state.list).reverse() });
  expect(run(moved, 3)).toEqual(run(await bare({ state, tick }), 3));
});

test("the host's own globals are back after a tick", async () => {
  const globals = () => [
    Proxy,
    Object.defineProperty,
    ...Object.values(Object.getOwnPropertyDescriptors(Math)),
  ];
  const before = globals();
  run(await bare({}), 1);
  expect(globals()).toEqual(before);
});

test.each(REFUSED.slice(0, 7))("a chart's context.odd%s", async (message, make) => {
  const it = createMachine({ after: { 1: { actions: assign({ odd: make }) } } });
  const sim = await bare({ charts: { it }, chart: 'it' });
  expect(() => sim.step()).toThrow(`tick 0: chart it, context.odd${message}`);
});

test('a seat deleted from a list stays a hole', async () => {
  const definition = {
    state: () => ({ seats: [] }),
    join: (world, player) => void Object.assign(world.state.seats, { [player]: { score: 0 } }),
    leave: (world, player) => void delete world.state.seats[player],
    tick: (world) => world.state.seats.forEach((seat) => seat.score++),
    observe: (world) => Object.entries(world.state.seats),
  };
  const seen = await playThreeWays(definition, 3, { players: 2, act: (sim) => sim.leave(0) });
  expect(seen.at(-1)).toEqual([['1', { score: 3 }]]);
});

test('parts of params and assets keep their identity in the state', async () => {
  const definition = {
    params: ODD_PARAMS,
    assets: { level: gltf(new URL('../../scaffold/platformer/src/levels/evening.glb', import.meta.url)) },
    setup({ state, params, assets }) {
      const [node] = assets.level.nodes;
      Object.assign(state, { weapon: params.weapons[1], node, vertices: node.vertices });
    },
    observe: ({ state, params, assets }) => [
      params.weapons.indexOf(state.weapon),
      assets.level.nodes.indexOf(state.node),
      state.vertices === state.node.vertices,
    ],
  };
  expect((await playThreeWays(definition, 2)).at(-1)).toEqual([1, 0, true]);
});

test('observe sees a press and a release after a restore', async () => {
  const observe = (world) => world.pressed(0, 'jump') - world.released(0, 'jump');
  const act = (sim) => [{ jump: sim.tick < 2 }];
  expect(await playThreeWays({ input: { jump: button() }, observe }, 4, { act })).toEqual([1, 0, -1, 0]);
});

test('a parallel state that targets its own deep history goes on after a checkpoint', async () => {
  const region = (event) => ({
    initial: 'off',
    states: { off: { on: { [event]: 'on' } }, on: { tags: event } },
  });
  const states = { left: region('L'), right: region('R'), past: { type: 'history', history: 'deep' } };
  const events = ['BACK', 'L', 'BACK', 'AGAIN', 'R', 'BACK', 'AGAIN', 'L'];
  const on = { BACK: '.past', AGAIN: { target: '.past', reenter: true } };
  const definition = {
    charts: { it: createMachine({ initial: 'both', states: { both: { type: 'parallel', on, states } } }) },
    chart: 'it',
    tick: (world) => world.chart().send({ type: events[world.tick % events.length] }),
    observe: (world) => [world.chart().value, world.chart().hasTag('L')],
  };
  expect((await playThreeWays(definition, 8))[1]).toEqual([{ both: { left: 'on', right: 'off' } }, true]);
});

test('an XState that works in another way is refused at definition', () => {
  const machine = createMachine({});
  class Changed extends machine.constructor {
    transition = (snapshot) => snapshot;
  }
  const charts = { it: new Changed({}) };
  expect(() => defineGame({ name: 'x', tick() {}, charts })).toThrow(
    /XState cannot run on ticks.*install xstate@/,
  );
});

test("setState keeps a typed array's type, and refuses what it cannot hold", async () => {
  const sim = await bare({ state: () => ({ cells: new Uint8Array(2) }), observe: (world) => world.state });
  sim.setState({ cells: [1, 2, 3], heights: Float32Array.of(0.1) });
  sim.step();
  expect(sim.observe()).toStrictEqual({ cells: Uint8Array.of(1, 2, 3), heights: Float32Array.of(0.1) });
  expect(sim.tape().inputs[0].state.heights).toEqual({ $Float32Array: [Math.fround(0.1)] });
  sim.setState({ cells: [300] });
  expect(() => sim.step()).toThrow('state.cells[0] is in a Uint8Array, which cannot hold 300');
});

test("a joint's handle is refused in an integer column", async () => {
  const setup = (world) => world.spawn({ kind: 'door', with: { hinge: { joint: 3 * Number.MIN_VALUE } } });
  await expect(bare({ components: { hinge: { joint: 'u32' } }, setup })).rejects.toThrow(
    /make the field 'f64'/,
  );
  await bare({ components: { hinge: { joint: 'f64' } }, setup });
});

test('a misspelt nested param is refused, unless its default is empty', async () => {
  const definition = { params: { jump: { height: 1 }, names: {} } };
  await expect(bare(definition, { params: { jump: { hieght: 2 } } })).rejects.toThrow(
    'unknown param "jump.hieght"; use one of: jump.height',
  );
  await bare(definition, { params: { names: { any: 1 } } });
});

test('200,000 commands queue for one tick, and a snapshot keeps only those before it', async () => {
  const sim = await bare({
    state: () => ({ count: 0 }),
    commands: { add: command() },
    onCommand: { add: (world) => world.state.count++ },
    observe: (world) => world.state.count,
  });
  sim.send('add');
  const snapshot = sim.save();
  for (let sent = 1; sent < 200_000; sent++) sim.send('add');
  sim.step();
  expect(sim.observe()).toBe(200_000);
  sim.restore(snapshot);
  sim.step();
  expect(sim.observe()).toBe(1);
});
