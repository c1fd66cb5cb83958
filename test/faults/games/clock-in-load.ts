// Makes a resource from the host's clock, which load can still read.
import { faulty } from './faulty.js';

export default faulty({
  load: () => ({ began: performance.now() }),
  tick(world) {
    if (world.tick === 20) world.state.count = world.resources.began;
  },
});
