import fc from 'fast-check';
import { angle, axis, button, command, createSim, defineGame, delta, diffDumps, stick } from 'sametick';
import { describe, expect, test } from 'vitest';
import { run, simOf } from '../support/games.js';

const bare = (definition, options) => simOf({ physics: false, ...definition }, options);
const input = { move: stick(), jump: button(), gas: axis(), aim: angle(), look: delta() };

test.each([
  [{ name: '' }, /needs a name/],
  [{ tick: undefined }, /tick must be a function/],
  [{ async tick() {} }, /must not be async/],
  [{ tickrate: 30 }, /unknown key in defineGame "tickrate"/],
  [{ tickRate: 0 }, /tickRate must be a whole number/],
  [{ input: { jump: 'button' } }, /must be button\(\)/],
  [{ commands: { go: command() } }, /onCommand.go must be a function/],
  [{ components: { life: { hp: 'int' } } }, /unknown field type/],
  [{ chart: 'round' }, /unknown chart/],
])('defineGame refuses %j', (change, message) => {
  expect(() => defineGame({ name: 'x', tick() {}, ...change })).toThrow(message);
});

test('inputs are quantised, omitted ones are neutral, and edges last one tick', async () => {
  const sim = await bare({
    input,
    observe: (world) => ({ ...world.input(0), edge: world.pressed(0, 'jump') - world.released(0, 'jump') }),
  });
  sim.step([{ move: [0.12345, -7], jump: true, gas: -0.0001, aim: 7, look: 2.5 }]);
  expect(sim.observe()).toEqual({ move: [0.123, -1], jump: true, gas: 0, aim: 0.7168, look: 2.5, edge: 1 });
  sim.step([{ jump: true }]);
  expect(sim.observe()).toMatchObject({ move: [0, 0], edge: 0 });
  sim.step();
  expect(sim.observe().edge).toBe(-1);
  for (const bad of [{ jmup: true }, { jump: 1 }, { gas: Number.NaN }, { move: [1] }])
    expect(() => sim.step([bad])).toThrow(/input "/);
  expect(sim.tick).toBe(3);
});

test('quantising twice changes nothing', () => {
  const { codec } = defineGame({ name: 'x', input, tick() {} });
  const number = fc.double({ min: -1e7, max: 1e7, noNaN: true });
  fc.assert(
    fc.property(
      fc.record({ move: fc.tuple(number, number), gas: number, aim: number, look: number }),
      (values) => {
        expect(
          codec.pack(JSON.parse(JSON.stringify(codec.unpack(codec.pack(values)))), undefined, true),
        ).toEqual(codec.pack(values));
      },
    ),
    { seed: 1 },
  );
});

test('commands, joins, leaves, params and set-ups run once, in order, in the next tick', async () => {
  const sim = await bare({
    params: { gain: 1 },
    state: () => ({ log: [], deep: { a: 1, b: 2 } }),
    commands: { say: command({ word: 'string' }) },
    onCommand: {
      say: (world, { word }, player) => world.state.log.push(`${player} ${word} ${world.params.gain}`),
    },
    join: (world, player) => world.state.log.push(`+${player}`),
    leave: (world, player) => world.state.log.push(`-${player}`),
    observe: (world) => ({ ...world.state, players: world.players }),
  });
  sim.send('say', { word: 'one' });
  sim.join(3);
  sim.setParams({ gain: 2 });
  sim.send('say', { word: 'two' }, 3);
  sim.leave(0);
  sim.setState({ deep: { b: 5 } });
  expect(sim.observe().log).toEqual(['+0']);
  run(sim, 2);
  expect(sim.observe()).toEqual({
    log: ['+0', '0 one 1', '+3', '3 two 2', '-0'],
    deep: { a: 1, b: 5 },
    players: [3],
  });
  expect(() => sim.send('say', { word: 1 })).toThrow(/say.word must be a string/);
  expect(() => sim.send('constructor')).toThrow(/unknown command/);
  expect(() => sim.setParams({ gain: 'high' })).toThrow(/of type number/);
});

describe('state', () => {
  test.each([
    ['NaN', () => [{ hp: 1 }, { hp: Number.NaN }], /state.x\[1\].hp is NaN/],
    ['NaN in a typed array', () => Float32Array.of(1, Number.NaN), /state.x\[1\] is NaN/],
    ['an alias', () => new Array(2).fill({}), /state.x\[1\] is an alias/],
    ['a Map', () => new Map(), /state.x is a Map instance/],
    ['a function', () => ({ go() {} }), /state.x.go is a function/],
    [
      'a component view',
      (world) => world.get(world.spawn({ kind: 'a', with: { life: {} } }), 'life'),
      /state.x is a ComponentView/,
    ],
    [
      'endless nesting',
      () => Array.from({ length: 5000 }).reduce((inner) => [inner], []),
      /nested more than 100/,
    ],
  ])('refuses %s by path', async (_, make, message) => {
    const sim = await bare({
      components: { life: { hp: 'i32' } },
      tick: (world) => Object.assign(world.state, { x: make(world) }),
    });
    expect(() => sim.step()).toThrow(message);
  });

  test('values that look alike hash apart, and the diff names them', async () => {
    const values = [
      0,
      -0,
      '0',
      '',
      null,
      false,
      [],
      {},
      [[]],
      [0],
      Int8Array.of(0),
      Uint8Array.of(0),
      { a: 1, b: 2 },
      { b: 2, a: 1 },
      ['ab', 'c'],
      ['a', 'bc'],
    ];
    const sims = await Promise.all(values.map((x) => bare({ state: () => ({ x }) })));
    expect(new Set(sims.map((sim) => sim.hash())).size).toBe(values.length);
    expect(diffDumps(sims[0].dump(), sims[1].dump())).toEqual([{ path: 'state.x', a: 0, b: '-0' }]);
    expect(diffDumps(sims[12].dump(), sims[13].dump())[0].path).toBe('the key order of state.x');
  });
});

describe('entities', () => {
  const components = { life: { hp: 'i32', heat: 'f32' }, mark: {} };
  const within = async (act, more = {}) => (await bare({ components, tick: act, ...more })).step();

  test('a stale number never names another, even when its slot has run out of generations', () =>
    within((world) => {
      const seen = new Set();
      for (let round = 0; round < 20_000; round++) {
        const entity = world.spawn({ kind: 'a' });
        expect(entity > 0 && !seen.has(entity)).toBe(true);
        seen.add(entity);
        world.despawn(entity);
      }
      world.spawn({ kind: 'b' });
      expect([...seen].some(world.alive)).toBe(false);
      expect(() => world.pose(1)).toThrow(/entity 1 is not alive/);
    }));

  test('a query keeps its order and skips what is despawned inside it', () =>
    within((world) => {
      const all = [1, 2, 3, 4].map((hp) =>
        world.spawn({ kind: 'a', with: { life: { hp }, ...(hp % 2 && { mark: {} }) } }),
      );
      expect([...world.query('life', 'mark')]).toEqual([all[0], all[2]]);
      const visited = [];
      for (const entity of world.query('life'))
        [visited.push(entity), world.despawn(all[2]), world.spawn({ kind: 'a', with: { life: {} } })];
      expect(visited).toEqual([all[0], all[1], all[3]]);
      expect([...world.query('life').map(() => 99)]).toHaveLength(6);
    }));

  test('columns and views are the same data, and columns never detach', () =>
    within((world) => {
      const { hp } = world.columns('life');
      const entities = Array.from({ length: 20_000 }, (_, index) =>
        world.spawn({ kind: 'a', with: { life: { hp: index } } }),
      );
      const last = entities.at(-1);
      hp[world.slot(last)]++;
      world.get(last, 'life').heat = 0.5;
      expect({ ...world.get(last, 'life') }).toEqual({ hp: 20_000, heat: 0.5 });
      world.remove(last, 'life');
      expect(() => world.get(last, 'life')).toThrow(/has no life component/);
    }));

  test('NaN in a column is named', () =>
    expect(
      within((world) =>
        world.columns('life').heat.fill(Number.NaN, world.spawn({ kind: 'imp', with: { life: {} } }), 2),
      ),
    ).rejects.toThrow(/tick 0: imp 1, life.heat is NaN/));

  test('too many are refused, with the kind that piles up', () =>
    expect(
      within((world) => [1, 2, 3, 4].map(() => world.spawn({ kind: 'spark' })), { maxEntities: 3 }),
    ).rejects.toThrow(/3 of them of kind "spark"/));

  test('the hash follows every part of an entity', async () => {
    const spawns = [
      {},
      { kind: 'b' },
      { with: { mark: {} } },
      { with: { life: {} } },
      { with: { life: { hp: 1 } } },
      { pose: { position: [0, 1e-9, 0] } },
    ];
    const sims = await Promise.all(
      spawns.map((spawn) => bare({ components, setup: (world) => world.spawn({ kind: 'a', ...spawn }) })),
    );
    expect(new Set(sims.map((sim) => run(sim, 3).at(-1))).size).toBe(spawns.length);
  });
});

describe('while game code runs', () => {
  test.each([
    [() => Date(), /Date\(\) is not deterministic; use Date.now/],
    [() => setTimeout(() => {}), /use a chart's `after`/],
    [() => crypto.randomUUID(), /use world.random/],
    [() => Promise.resolve(), /returned a promise/],
  ])('%s throws, and the host is left as it was', async (tick, message) => {
    const before = [Math.sin, Math.random, Date, Date.now, performance.now, setTimeout];
    const sim = await bare({ tick });
    expect(() => sim.step()).toThrow(message);
    expect([Math.sin, Math.random, Date, Date.now, performance.now, setTimeout]).toEqual(before);
  });

  test("Math.random is the world's seeded stream", async () => {
    const draws = async (seed, draw) =>
      (
        await bare(
          {
            setup: (world) =>
              void Object.assign(world.state, { x: Array.from({ length: 2000 }, () => draw(world)) }),
          },
          { seed },
        )
      ).dump().state.x;
    const first = await draws(7, () => Math.random());
    expect(await draws(7, (world) => world.random())).toEqual(first);
    expect(await draws(8, () => Math.random())).not.toEqual(first);
    expect(first.reduce((sum, x) => sum + x) / 2000).toBeCloseTo(0.5, 1);
  });

  test('observe cannot change the world', async () => {
    for (const observe of [(world) => world.spawn({ kind: 'a' }), () => Math.random()]) {
      const sim = await bare({ observe });
      expect(() => sim.observe()).toThrow(/observe must only read/);
    }
  });
});

test('a damaged or foreign checkpoint is refused', async () => {
  const game = defineGame({ name: 'one', physics: false, tick() {} });
  const bytes = (await createSim(game)).checkpoint();
  await expect(createSim(game, { from: bytes.subarray(0, -1) })).rejects.toThrow(/cut short/);
  await expect(createSim(game, { from: new Uint8Array(99) })).rejects.toThrow(/not a checkpoint/);
  await expect(bare({ name: 'two' }, { from: bytes })).rejects.toThrow(/of the game "one"/);
  await expect(bare({ name: 'one', tickRate: 30 }, { from: bytes })).rejects.toThrow(
    /one build, and the tick rate was 60/,
  );
});
