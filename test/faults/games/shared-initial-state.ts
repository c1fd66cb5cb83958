// Harmless: hands out the same first state every time, and draws at import and in ticks.
import { faulty } from './faulty.js';

const first = { count: Math.random() };

export default faulty({
  state: () => first,
  tick(world) {
    world.state.count += Math.random();
  },
});
