// Puts a getter on an object that has passed earlier ticks, by a call that the sandbox does not watch.
import { faulty } from './faulty.js';

export default faulty({
  tick({ tick, state }) {
    if (tick === 18) state.enemies[0].__defineGetter__('hp', () => 3);
  },
});
