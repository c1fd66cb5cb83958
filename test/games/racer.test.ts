import { check, loadGame } from 'sametick/test';
import { expect, test } from 'vitest';
import { simOf } from '../support/games.js';

const FILE = 'scaffold/racer/src/game.ts';
const game = await loadGame(FILE);
const GAS = { move: [0, -1] };

const drivers = (sim) => sim.observe().cars.map((car) => car.player);

function play(sim, ticks, inputs = []) {
  return Array.from({ length: ticks }, () => {
    sim.step(inputs);
    return sim.events;
  }).flat();
}

test('four players join and leave in mid-race, and the tape survives rollback', async () => {
  const sim = await simOf(game);
  play(sim, 130, [GAS]);
  const events = [1, 2, 3].flatMap((player) => {
    sim.join(player);
    return play(sim, 10, [GAS, GAS, GAS, GAS]);
  });
  expect(drivers(sim)).toEqual([0, 1, 2, 3]);
  expect(events.filter(({ type }) => type === 'joined').map(({ data }) => data.player)).toEqual([1, 2, 3]);

  sim.leave(0);
  const before = sim.observe().cars[0].along;
  play(sim, 40, [{}, { move: [-1, 0] }, { move: [1, 0] }, {}]);
  const [rival, ...driven] = sim.observe().cars;
  expect(drivers(sim)).toEqual([-1, 1, 2, 3]);
  expect(rival.along).toBeGreaterThan(before + 2);
  expect(driven.map(({ steer }) => Math.round(steer) + 0)).toEqual([-1, 1, 0]);
  expect(await check(sim.tape(), FILE)).toMatchObject({ ok: true, ticks: 200 });
});

test('a race is won and begun again with no player 0', async () => {
  const sim = await simOf(game, { params: { laps: 0.05, rivalPace: 0.3 } });
  sim.leave(0);
  sim.join(3);
  play(sim, 240, [{}, {}, {}, GAS]);
  expect(sim.observe()).toMatchObject({ won: true, lost: false });
  expect(sim.observe().score).toBeGreaterThanOrEqual(400);
  play(sim, 1, [{}, {}, {}, { restart: true }]);
  expect(sim.observe()).toMatchObject({ phase: 'three', won: false, score: 0 });
  expect(drivers(sim)).toEqual([-1, -1, -1, 3]);
});

test('a fifth player watches until a seat is free', async () => {
  const sim = await simOf(game, { players: 5 });
  expect(drivers(sim)).toEqual([0, 1, 2, 3]);
  sim.leave(2);
  sim.step();
  expect(drivers(sim)).toEqual([0, 1, 4, 3]);
});

test.each([
  [1, 'three'],
  [2, 'racing'],
])("with %i present, the menu's restart in mid-race leaves the race at %s", async (players, phase) => {
  const sim = await simOf(game, { players });
  play(sim, 120);
  play(sim, 1, [{ restart: true }]);
  expect(sim.observe().phase).toBe('racing');
  sim.send('restart');
  play(sim, 1);
  expect(sim.observe().phase).toBe(phase);
});

const resultOf = (sim) => sim.observe().cars.map(({ place, driver, score }) => ({ place, driver, score }));

test('the result at the flag outlasts coasting, a leave and a newcomer, who drives in the next race', async () => {
  const sim = await simOf(game, { players: 2, params: { laps: 0.1, rivalPace: 0.3 } });
  while (sim.observe().phase !== 'closing') play(sim, 1, [GAS]);
  expect(resultOf(sim)[0]).toMatchObject({ place: 1, driver: 0 });
  // The winner's number, and a new one.
  sim.leave(0);
  play(sim, 1);
  sim.join(0);
  sim.join(2);
  while (sim.observe().phase !== 'over') play(sim, 1);
  const result = resultOf(sim);
  expect(result.map(({ driver }) => driver)).toEqual([0, 1, -1, -1]);
  expect(drivers(sim)).toEqual([-1, 1, -1, -1]);

  sim.leave(1);
  sim.join(3);
  play(sim, 120);
  expect(resultOf(sim)).toEqual(result);
  expect(sim.observe().won).toBe(true);
  expect(drivers(sim)).toEqual([-1, -1, -1, -1]);
  play(sim, 1, [{ restart: true }]);
  expect(drivers(sim)).toEqual([0, -1, 2, 3]);
});

test('cars that roll past each other after the flag keep their places', async () => {
  const sim = await simOf(game);
  while (sim.observe().cars[0].speed < 20) play(sim, 1, [{ ...GAS, boost: true }]);
  sim.send('test:lost');
  play(sim, 1);
  const onTheRoad = () =>
    sim.observe().cars.map(({ along }, _, all) => all.filter((car) => car.along > along).length);
  const [result, order] = [resultOf(sim), onTheRoad()];
  play(sim, 120);
  expect(onTheRoad()).not.toEqual(order);
  expect(resultOf(sim)).toEqual(result);
});

test('a buggy on its roof drives on', async () => {
  const flip = (world) =>
    world.teleport(world.state.cars[0].entity, { position: [-9, 1, 43], rotation: [1, 0, 0, 0] });
  const sim = await simOf({
    ...game.rules,
    join: (world, player) => [game.rules.join(world, player), flip(world)],
  });
  play(sim, 260, [GAS]);
  expect(sim.observe().cars[0].speed).toBeGreaterThan(5);
});
