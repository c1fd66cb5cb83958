// Closes a cell of a large map that load made. Nothing reads it on this tape, so every hash agrees.
import { faulty } from './faulty.js';

export default faulty({
  load: () => ({ map: new Map([['cells', Array.from({ length: 30_000 }, () => ({ open: true }))]]) }),
  tick(world) {
    if (world.tick === 77) world.resources.map.get('cells')[1234].open = false;
  },
});
