import { mouseLook, start, touchControls } from 'sametick/page';
import { PerspectiveCamera, Scene, WebGLRenderer } from 'three';

const run = await start();
const inputs = { yaw: 'yaw', pitch: 'pitch', move: 'move' };
// The settings are not the defaults, so the bot has to find them out.
mouseLook(document.documentElement, {
  firstPerson: true,
  run,
  inputs,
  yaw: 2,
  sensitivity: 0.7,
  invertY: true,
});
touchControls(run, { buttons: { fire: 'Fire', stance: 'Stance' } });
const renderer = new WebGLRenderer({ canvas: document.querySelector('canvas') });
const camera = new PerspectiveCamera();
const scene = new Scene();
requestAnimationFrame(function loop(now) {
  requestAnimationFrame(loop);
  run.frame(now);
  // The camera flies in to the player's eyes. There is no hero to draw.
  camera.position.copy(run.observed.player).y += Math.max(1.5, 10 - run.tick);
  renderer.render(scene, camera);
});
