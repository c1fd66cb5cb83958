// Puts a Rapier wrapper in the state.
import { faulty } from './faulty.js';

export default faulty({
  tick(world) {
    if (world.tick === 10) world.state.crate = world.body(2);
  },
});
