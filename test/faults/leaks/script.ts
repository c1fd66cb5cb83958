// Keeps 64 bytes on the JavaScript heap in every tick.
import { faulty } from '../games/faulty.js';

const kept = [];

export default faulty({
  tick: (world) => void kept.push(...new Array(8).fill(world.tick + 0.5)),
});
