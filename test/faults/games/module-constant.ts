// Holds one of the module's own objects, and later asks which one it is.
import { faulty } from './faulty.js';

const WEAPONS = [{ damage: 1 }, { damage: 2 }];

export default faulty({
  tick({ tick, state }) {
    if (tick === 10) state.enemies[1].weapon = WEAPONS[1];
    if (tick === 35) state.count = WEAPONS.indexOf(state.enemies[1].weapon);
  },
});
