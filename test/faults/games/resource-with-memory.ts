// A resource keeps a count in a closure, where no search can see it.
import { faulty } from './faulty.js';

export default faulty({
  load() {
    let count = 0;
    return { next: () => ++count };
  },
  tick(world) {
    if (world.tick === 60) world.state.count = world.resources.next();
  },
});
