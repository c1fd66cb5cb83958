// Keeps 64 bytes in Rapier's heap in every tick: two vectors that the kernel is kept from freeing.
import { faulty } from '../games/faulty.js';

export default faulty({
  tick(world) {
    for (let count = 0; count < 2; count++)
      world.rapier.VectorOps.intoRaw({ x: 0, y: 0, z: 0 }).__destroy_into_raw();
  },
});
