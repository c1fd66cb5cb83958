// Like a noise function made in setup: it survives rollbacks, but the next simulation replaces it.
import { faulty } from './faulty.js';

let heights = [];

export default faulty({
  setup(world) {
    heights = [world.random()];
  },
  tick(world) {
    if (world.tick === 90) world.state.count = heights[0];
  },
});
