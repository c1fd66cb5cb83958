import { choice, createSim, defineGame, integer } from 'sametick';
import { expect, test } from 'vitest';
import { simOf } from '../support/games.js';

const input = { weapon: integer(1, 4), lean: integer(-2, 2), stance: choice(['stand', 'crouch', 'prone']) };
const gameOf = (more = {}) =>
  defineGame({
    name: 'pick',
    physics: false,
    input: { ...input, ...more },
    tick() {},
    observe: (world) => world.input(0),
  });

test('neutral is the integer nearest 0 and the first choice, and a tape holds the values themselves', async () => {
  const sim = await simOf(gameOf());
  sim.step([{}]);
  expect(sim.observe()).toEqual({ weapon: 1, lean: 0, stance: 'stand' });
  const picked = { weapon: 4, lean: -2, stance: 'prone' };
  sim.step([picked]);
  expect(sim.observe()).toEqual(picked);
  expect(sim.tape().inputs).toEqual([{ tick: 1, set: picked }]);
  expect(sim.tape().build.input).toMatchObject({
    weapon: 'integer 1 to 4',
    stance: 'choice of stand, crouch, prone',
  });

  const reordered = gameOf({ stance: choice(['stand', 'prone', 'slide']), weapon: integer(0, 9) });
  const later = await createSim(reordered, { tape: sim.tape() });
  later.step();
  later.step();
  expect(later.observe()).toEqual(picked);
});

test.each([
  [{ weapon: 0 }, 'input "weapon" must be a whole number from 1 to 4, got 0'],
  [{ lean: 0.5 }, 'input "lean" must be a whole number from -2 to 2, got 0.5'],
  [{ weapon: '2' }, 'got "2"'],
  [{ stance: 1 }, 'input "stance" must be one of "stand", "crouch", "prone", got 1'],
])('%j is refused', async (values, message) => {
  const sim = await simOf(gameOf());
  expect(() => sim.step([values])).toThrow(message);
});

test.each([
  () => integer(3, 2),
  () => integer(0, 0.5),
  () => choice([]),
  () => choice(['a', 'a']),
  () => choice('ab'),
])('%s is refused', (declare) =>
  expect(declare).toThrow(/integer's max must be|choice needs a list of different names/),
);
