import { readdirSync } from 'node:fs';
import { check, replay } from 'sametick/test';
import { expect, test } from 'vitest';

const TAPE = 'test/faults/games/tapes/jump.json';
const game = (name) => `test/faults/games/${name}.ts`;

const CAUGHT_BY_CHECK = {
  'module-counter': /^tick 50: state.enemies\[1\].hp: 1 against \d+[\s\S]*module-level variable/,
  'module-latch': /^tick 120: crate 2, linvel.y: 4.8\d+ against 0/,
  'lazy-cache': /^tick 70: the random stream[\s\S]*only on first use/,
  'hidden-friction': /^tick 150: floor 1, colliders\[0\].friction: 0.1\d* against/,
  'kept-state': /^tick 30: state.enemies\[0\].hp: 2 against 3/,
  'observe-writes': /^tick 25: state.count: 0 against 1/,
  'made-once': /^tick 100: state.count: 5 against 0[\s\S]*follows a checkpoint/,
  'seeded-in-setup': /^tick 90: state.count: 0.\d+ against 0.\d+[\s\S]*another simulation/,
  'changed-resource': /^tick 77: resources.map.cells\[1234\].open changed[\s\S]*No snapshot holds/,
  'resource-with-memory': /^tick 60: state.count: 1 against \d+[\s\S]*a resource that changes/,
  'module-constant':
    /^tick 35: state.count: 1 against -1[\s\S]*state.enemies\[1\].weapon is an object of the game's modules/,
  'resource-in-state': /^tick 36: state.count: 1 against -1[\s\S]*state.goal is resources.nodes\[1\] itself/,
  'asset-write': /^tick 66: assets.level.nodes\[\d+\].vertices\[4\] changed/,
  'key-on-grid': /^tick 55: state.grid.width is a key on an array/,
  'proxy-from-load': /^tick 21: state.counts is a Proxy/,
  'legacy-getter': /^tick 18: state.enemies\[0\].hp is a getter/,
  'buffer-cursor': /^tick 44: buffers.cells\[5000\]: 7 against 0/,
  'kept-wrapper': /^tick 40: RigidBody.wakeUp: .*rolled back.*keep the entity/,
};
const CAUGHT_BY_REPLAY = {
  'wrapper-in-state': /^tick 10: state.crate is a Rapier object/,
  'waits-for-clock': /^tick 200: the clock was read 5000000 times in one tick.*limit the loop by a count/,
  'clock-in-load': /^tick 20: the game is not deterministic: two fresh runs differ \(state.count/,
  timer: /^tick 12: setTimeout\(\) is not deterministic/,
  'async-tick': /tick must not be async/,
  nan: /^tick 33: state.enemies\[1\].hp is NaN/,
  'mutated-context': /^tick 29: .*Chart contexts.*are frozen/,
  'global-counter': /^tick 15: the game is not deterministic: two fresh runs differ \(state.count/,
};

test.each(Object.entries(CAUGHT_BY_CHECK))(
  'check catches %s, which a replay misses',
  async (name, message) => {
    await replay(TAPE, game(name));
    await expect(check(TAPE, game(name))).rejects.toThrow(message);
  },
);

test.each(Object.entries(CAUGHT_BY_REPLAY))('replay catches %s', (name, message) =>
  expect(replay(TAPE, game(name))).rejects.toThrow(message),
);

test('a shared first state and Math.random are harmless', async () => {
  expect(await check(TAPE, game('shared-initial-state'))).toMatchObject({
    ok: true,
    compared: 240,
    rollbacks: 240,
    deepDigests: 240,
  });
});

test('every faulty game is tried', () => {
  const tried = [
    ...Object.keys({ ...CAUGHT_BY_CHECK, ...CAUGHT_BY_REPLAY }),
    'shared-initial-state',
    'host-sniffing',
    'faulty',
  ];
  expect(
    readdirSync('test/faults/games')
      .filter((name) => name.endsWith('.ts'))
      .sort(),
  ).toEqual(tried.map((name) => `${name}.ts`).sort());
});
