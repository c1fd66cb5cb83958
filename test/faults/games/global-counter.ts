// Counts in a global, which even a fresh load shares.
import { faulty } from './faulty.js';

export default faulty({
  tick(world) {
    if (world.tick !== 15) return;
    globalThis.visits = (globalThis.visits ?? 0) + 1;
    world.state.count = globalThis.visits;
  },
});
