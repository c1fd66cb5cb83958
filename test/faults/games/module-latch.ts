// Remembers outside the world that it has fired.
import { faulty } from './faulty.js';

let fired = false;

export default faulty({
  tick(world) {
    if (world.tick < 120 || fired) return;
    fired = true;
    world.body(2).applyImpulse({ x: 0, y: 5, z: 0 }, true);
  },
});
