// Reads the wall clock while it loads.
import { faulty } from './faulty.js';

const began = performance.now();

export default faulty({
  tick(world) {
    world.state.count = began;
  },
});
