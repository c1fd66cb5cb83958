// Holds on to a part of the state, which a restore replaces.
import { faulty } from './faulty.js';

let boss;

export default faulty({
  setup(world) {
    boss = world.state.enemies[0];
  },
  tick(world) {
    if (world.tick === 30) boss.hp--;
  },
});
