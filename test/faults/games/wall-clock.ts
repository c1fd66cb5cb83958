// Reads the wall clock.
import { faulty } from './faulty.js';

export default faulty({
  tick(world) {
    if (world.pressed(0, 'jump')) world.state.count = Date.now();
  },
});
