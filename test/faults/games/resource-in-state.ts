// Holds a node of a graph that load made, and later asks which one it is.
import { faulty } from './faulty.js';

export default faulty({
  load: () => ({ nodes: [{ x: 1 }, { x: 2 }] }),
  tick({ tick, state, resources }) {
    if (tick === 10) state.goal = resources.nodes[1];
    if (tick === 36) state.count = resources.nodes.indexOf(state.goal);
  },
});
