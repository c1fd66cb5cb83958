// `load` runs outside the sandbox, which is what sees a Proxy being made.
import { faulty } from './faulty.js';

export default faulty({
  load: () => ({ counts: new Proxy({}, { get: (target, key) => target[key] ?? 0 }) }),
  tick({ tick, state, resources }) {
    if (tick === 21) state.counts = resources.counts;
  },
});
