// Plays differently in a browser.
import { faulty } from './faulty.js';

export default faulty({
  tick(world) {
    if (world.tick === 77 && typeof process === 'undefined') world.state.count++;
  },
});
