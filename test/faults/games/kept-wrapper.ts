// Keeps a Rapier wrapper where it should keep the entity.
import { faulty } from './faulty.js';

let kept;

export default faulty({
  tick(world) {
    if (world.tick === 40) {
      const shot = world.spawn({ kind: 'shot', body: world.rapier.RigidBodyDesc.dynamic() });
      kept ??= world.body(shot);
    }
    if (world.tick >= 40) kept.wakeUp();
  },
});
