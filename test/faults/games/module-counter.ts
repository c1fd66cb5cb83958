// Counts in a module-level variable.
import { faulty } from './faulty.js';

let hits = 0;

export default faulty({
  tick(world) {
    if (world.tick >= 50) world.state.enemies[1].hp = ++hits;
  },
});
