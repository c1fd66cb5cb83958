// Changes friction under a sleeping crate, which no tick hash shows.
import { faulty } from './faulty.js';

let changes = 0;

export default faulty({
  tick(world) {
    if (world.tick === 150)
      world
        .body(1)
        .collider(0)
        .setFriction(++changes / 10);
  },
});
