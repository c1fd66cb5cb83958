import fc from 'fast-check';
import { button, choice, createSim, defineGame, integer } from 'sametick';
import { expect, test } from 'vitest';
import { ByteQueue, ByteReader } from '#dist/kernel/data/bytes.js';
import { InputCodec } from '#dist/kernel/input/input.js';
import { InputWire } from '#dist/kernel/net/protocol/wire.js';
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

test('any range goes over the wire whole, and a value outside it is refused', () => {
  const bound = fc.oneof(fc.integer({ min: -5, max: 5 }), fc.integer({ min: -1e9, max: 1e9 }));
  const property = fc.property(bound, bound, (a, b) => {
    const [min, max] = [Math.min(a, b), Math.max(a, b)];
    const codec = new InputCodec({ fire: button(), pick: integer(min, max) });
    const wire = new InputWire(codec);
    const send = (packed, before) => {
      const out = new ByteQueue();
      wire.write(out, packed, before);
      return codec.unpack(wire.read(new ByteReader(out.view()), before)).pick;
    };
    const [least, most] = [min, max].map((pick) => codec.pack({ pick }));
    expect([send(most, least), send(least, most)]).toEqual([max, min]);
    expect(() => send([0, most[1] + 1], most)).toThrow('out of range');
    expect(() => send([0, least[1] - 1], least)).toThrow('out of range');
    expect([0, 0.999999999999].map((draw) => codec.unpack(codec.sample(() => draw)).pick)).toEqual([
      min,
      max,
    ]);
  });
  fc.assert(property, { seed: 1 });
});
