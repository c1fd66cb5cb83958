// three.js draws random numbers for a new object, here only on first use.
import { Object3D } from 'three';
import { faulty } from './faulty.js';

let scratch;

export default faulty({
  tick(world) {
    if (world.tick < 70) return;
    scratch ??= new Object3D();
    scratch.position.x = world.random();
  },
});
