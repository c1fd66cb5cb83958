// Makes a mesh for each run, and frees none.
import { start } from 'sametick/page';
import { BoxGeometry, Camera, Mesh, Scene, WebGLRenderer } from 'three';

const [renderer, scene, camera] = [new WebGLRenderer(), new Scene(), new Camera()];
const run = await start();
run.subscribe(() => run.tick === 0 && scene.clear().add(new Mesh(new BoxGeometry())));
renderer.setAnimationLoop((now) => {
  run.frame(now);
  renderer.render(scene, camera);
});
