// Waits on a host timer.
import { faulty } from './faulty.js';

export default faulty({
  tick(world) {
    if (world.tick === 12) setTimeout(() => world.state.count++, 100);
  },
});
