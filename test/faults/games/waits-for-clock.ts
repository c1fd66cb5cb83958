// Works until some time has passed, which it never does within a tick.
import { faulty } from './faulty.js';

export default faulty({
  tick(world) {
    const began = performance.now();
    while (world.pressed(0, 'jump') && performance.now() - began < 2) world.state.count++;
  },
});
