// Divides zero by zero.
import { faulty } from './faulty.js';

export default faulty({
  tick(world) {
    if (world.tick === 33) world.state.enemies[1].hp = world.state.count / 0;
  },
});
