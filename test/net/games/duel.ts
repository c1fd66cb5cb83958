// Named players shoot at a target. The first to reach the goal wins, and that ends the match.
import { angle, button, command, defineGame, stick } from 'sametick';

export default defineGame({
  name: 'duel',
  physics: false,
  input: { move: stick(), yaw: angle(), pitch: angle(), fire: button() },
  player: { name: 'string', power: 'u8' },
  params: { goal: 3, title: 'duel' },
  commands: { taunt: command({ text: 'string' }), 'test:win': command() },
  state: () => ({
    names: {} as Record<number, string>,
    scores: {} as Record<number, number>,
    log: [] as string[],
  }),
  join(world, player) {
    world.state.names[player] = world.player(player).name;
    world.state.scores[player] = 0;
  },
  leave(world, player) {
    world.state.log.push(`${world.player(player).name} left`);
  },
  onCommand: {
    taunt: (world, { text }, player) => void world.state.log.push(`${world.player(player).name}: ${text}`),
    'test:win'(world, _, player) {
      world.state.scores[player] = 9999;
    },
  },
  tick(world) {
    const { scores } = world.state;
    for (const player of world.players) {
      if (!world.pressed(player, 'fire')) continue;
      const score = (scores[player] ?? 0) + 1 + world.player(player).power;
      scores[player] = score;
      world.emit('scored', { player, score });
      if (score >= world.params.goal) world.end({ winner: player, name: world.player(player).name });
    }
  },
  observe: (world) => ({ ...world.state, players: world.players, params: world.params, ended: world.ended }),
});
