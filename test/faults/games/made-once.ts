// Made on one tick and read later. A rollback makes it again, but a late joiner never does.
import { faulty } from './faulty.js';

let bonus = 0;

export default faulty({
  tick(world) {
    if (world.tick === 0) bonus = 5;
    if (world.tick === 100) world.state.count = bonus;
  },
});
