// Changes the state while observing.
import { faulty } from './faulty.js';

export default faulty({
  observe: (world) => world.tick === 25 && world.state.count++,
});
