import { start } from 'sametick/page';
import { bindScene, colliders } from 'sametick/three';
import * as THREE from 'three';

const flat = (color) => new THREE.MeshBasicMaterial({ color });
const canvas = document.querySelector('canvas');
const [hud, again] = [document.querySelector('p'), document.querySelector('button')];
const renderer = new THREE.WebGLRenderer({ canvas });
renderer.setSize(innerWidth, innerHeight);
const camera = new THREE.PerspectiveCamera(45, innerWidth / innerHeight);
const scene = new THREE.Scene();
scene.background = new THREE.Color(0x9fd3e8);

const run = await start<typeof import('./game.js').default>();
bindScene(run, scene, {
  ball: colliders(flat(0xffffff)),
  green: colliders(flat(0x3f9b4f)),
  rail: colliders(flat(0x7a5230)),
  windmill: colliders(flat(0xd8452f)),
  seesaw: colliders(flat(0xf2c230)),
  cup: () => new THREE.Mesh(new THREE.CylinderGeometry(0.16, 0.16, 0.02), flat(0x102010)),
});
const arrow = new THREE.Mesh(new THREE.BoxGeometry(0.05, 0.02, 1).translate(0, 0, 0.6), flat(0x2030c0));
Object.assign(arrow, { name: 'drag-to-aim', visible: false });
scene.add(arrow);

/** From the pointer to the ball, over the green. */
function pullOf({ clientX, clientY }) {
  const ray = new THREE.Raycaster();
  ray.setFromCamera(
    new THREE.Vector2((clientX / innerWidth) * 2 - 1, 1 - (clientY / innerHeight) * 2),
    camera,
  );
  const ball = new THREE.Vector3().copy(run.observed.player);
  const hit = ray.ray.intersectPlane(
    new THREE.Plane(new THREE.Vector3(0, 1, 0), -ball.y),
    new THREE.Vector3(),
  );
  return ball.sub(hit ?? ball).clampScalar(-1, 1);
}
function aim(event) {
  const pull = pullOf(event);
  arrow.position.copy(run.observed.player);
  arrow.rotation.y = Math.atan2(pull.x, pull.z);
  arrow.scale.z = pull.length() + 0.01;
}
function grab(event) {
  arrow.visible = true;
  aim(event);
}
canvas.addEventListener('pointerdown', grab);
addEventListener('pointermove', aim);
addEventListener('pointerup', (event) => {
  const { x, z } = pullOf(event);
  if (arrow.visible) run.send('putt', { x, z });
  arrow.visible = false;
});
again.addEventListener('pointerdown', () => run.input.set({ restart: true }));
addEventListener('pointerup', () => run.input.set({ restart: false }));

renderer.setAnimationLoop((now) => {
  run.frame(now);
  const { score, strokes, won, lost } = run.observed;
  hud.textContent = `${won ? 'All sunk' : `Hole ${score + 1}`}, ${strokes} strokes`;
  again.hidden = !won && !lost;
  // The camera walks round the green, so no place on the screen is good for two holes.
  camera.position.setFromSphericalCoords(camera.aspect > 1 ? 5.5 : 12, 0.6, score * 1.3);
  camera.lookAt(0, 0, 0);
  renderer.render(scene, camera);
});
