// A game without physics in which every input matters: runners take pellets, and a shot lands only on whoever is near.
import { button, command, defineGame, delta, stick } from 'sametick';

interface Runner {
  x: number;
  z: number;
  aim: number;
  score: number;
  taps: number;
}

export default defineGame({
  name: 'tag',
  physics: false,
  maxEntities: 127,
  input: { move: stick(), fire: button(), turn: delta() },
  commands: { plant: command(), note: command({ number: 'u32' }), crash: command(), 'test:win': command() },
  state: () => ({ runners: {} as Record<number, Runner>, planted: 0 }),
  components: { pellet: { expires: 'i32' } },
  join(world, player) {
    world.state.runners[player] = { x: world.random() * 4, z: 0, aim: 0, score: 0, taps: 0 };
  },
  leave(world, player) {
    delete world.state.runners[player];
  },
  onCommand: {
    plant: (world) => void world.state.planted++,
    note() {},
    crash() {
      throw new Error('the rules broke');
    },
    'test:win'(world) {
      world.state.planted = 1000;
    },
  },
  tick(world) {
    for (const player of world.players) {
      const runner = world.state.runners[player] as Runner;
      const { move, turn } = world.input(player);
      runner.x = Math.max(-3, Math.min(3, runner.x + move[0] * 0.2));
      runner.z = Math.max(-3, Math.min(3, runner.z + move[1] * 0.2));
      runner.aim += turn;
      if (!world.pressed(player, 'fire')) continue;
      runner.taps++;
      world.spawn({
        kind: 'pellet',
        pose: { position: [runner.x, 0, runner.z] },
        with: { pellet: { expires: world.tick + 10 } },
      });
      for (const other of world.players) {
        const { x, z } = world.state.runners[other] as Runner;
        if (other === player || Math.hypot(x - runner.x, z - runner.z) > 3) continue;
        runner.score++;
        world.emit('hit', { player, other });
      }
    }
    for (const pellet of world.query('pellet'))
      if (world.get(pellet, 'pellet').expires <= world.tick) world.despawn(pellet);
  },
  observe: (world) => ({
    players: [...world.players],
    away: [...world.away],
    spectators: world.spectators,
    ...world.state,
  }),
});
