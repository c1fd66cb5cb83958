import { command, createSim, defineGame } from 'sametick';
import { expect, test } from 'vitest';

const game = defineGame({
  name: 'ranges',
  physics: false,
  state: () => ({ shots: [] }),
  commands: { shoot: command({ power: 'f32', club: 'u8' }, { power: [0.1, 0.7], club: [1, 3] }) },
  onCommand: { shoot: (world, { club }) => void world.state.shots.push(club) },
  tick() {},
  observe: (world) => world.state.shots,
});

test('both ends of a range pass, and what lies outside never reaches the rules, from a caller or a tape', async () => {
  const sim = await createSim(game);
  sim.send('shoot', { power: 0.1, club: 1 });
  sim.send('shoot', { power: 0.7, club: 3 });
  expect(() => sim.send('shoot', { power: 0.71, club: 1 })).toThrow(
    'shoot.power must be from 0.1 to 0.7, got 0.71',
  );
  expect(() => sim.send('shoot', { power: 0.5, club: 0 })).toThrow('shoot.club must be from 1 to 3');
  sim.step();
  expect(sim.observe()).toEqual([1, 3]);
  sim.dispose();
  const inputs = [{ tick: 0, command: 'shoot', args: { power: 9, club: 1 } }];
  await expect(createSim(game, { tape: { sametick: 1, game: 'ranges', ticks: 1, inputs } })).rejects.toThrow(
    'shoot.power',
  );
});

test.each([
  [{ power: 'f32' }, { powr: [0, 1] }, /powr/],
  [{ power: 'f32' }, { power: [1, 0] }, /must be \[least, most\]/],
  [{ power: 'f32' }, { power: 1 }, /must be \[least, most\]/],
  [{ name: 'string' }, { name: [0, 1] }, /for a string/],
  [{ club: 'u8' }, { club: [0, 300] }, /the range of club/],
])('a range that makes no sense is refused (%#)', (args, ranges, message) => {
  expect(() => command(args, ranges)).toThrow(message);
});
