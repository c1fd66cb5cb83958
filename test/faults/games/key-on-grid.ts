// A typed array this long is too slow to search for keys in a tick.
import { faulty } from './faulty.js';

export default faulty({
  tick({ tick, state }) {
    if (tick === 55) state.grid = Object.assign(new Uint8Array(64 * 64), { width: 64 });
  },
});
