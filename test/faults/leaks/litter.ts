// Never despawns what it spawns.
import { faulty } from '../games/faulty.js';

export default faulty({
  tick: (world) => void (world.tick % 20 === 0 && world.spawn({ kind: 'spark' })),
});
