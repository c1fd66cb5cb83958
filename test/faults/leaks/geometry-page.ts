// Makes a mesh for each run, and frees none.
import { start } from 'sametick/page';
import { BoxGeometry, Camera, Mesh, Scene, WebGLRenderer } from 'three';

const [renderer, scene, camera] = [new WebGLRenderer(), new Scene(), new Camera()];
const run = await start();
let floor;
run.subscribe(() => {
  if (run.entity(1) === floor) return;
  floor = run.entity(1);
  scene.clear().add(new Mesh(new BoxGeometry()));
});
renderer.setAnimationLoop((now) => {
  run.frame(now);
  renderer.render(scene, camera);
});
