// Awaits in its tick.
import { faulty } from './faulty.js';

export default faulty({
  async tick(world) {
    world.state.count = await 1;
  },
});
