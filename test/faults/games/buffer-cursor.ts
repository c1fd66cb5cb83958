// Digs at a place that a module-level variable keeps.
import { buffer } from 'sametick';
import { faulty } from './faulty.js';

let cursor = 5000;

export default faulty({
  buffers: { cells: buffer('u8', 100_000) },
  tick(world) {
    if (world.tick === 44) world.buffer('cells').set(cursor++, 7);
  },
});
