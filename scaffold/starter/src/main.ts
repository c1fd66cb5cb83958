import { start, touchControls } from 'sametick/page';
import { bindScene, colliders } from 'sametick/three';
import { Color, DirectionalLight, HemisphereLight, MeshStandardMaterial, PerspectiveCamera, Scene, WebGLRenderer } from 'three';
import type game from './game.js';

const canvas = document.querySelector('canvas') as HTMLCanvasElement;
const hud = document.querySelector('#hud') as HTMLElement;
const renderer = new WebGLRenderer({ canvas, antialias: true });
const camera = new PerspectiveCamera(45);
const scene = new Scene();
const sun = new DirectionalLight(0xffe2b8, 2.6);
renderer.shadowMap.enabled = sun.castShadow = true;
sun.position.set(6, 14, 5);
Object.assign(sun.shadow.camera, { left: -10, right: 10, top: 10, bottom: -10 });
scene.background = new Color(0x171b33);
scene.add(sun, new HemisphereLight(0x8fa3ff, 0x241a2e, 1.2));

function resize(): void {
  renderer.setPixelRatio(Math.min(2, devicePixelRatio));
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.position.set(0, 14, 15).divideScalar(Math.min(1, camera.aspect));
  camera.lookAt(0, -1, 0);
  camera.updateProjectionMatrix();
}
addEventListener('resize', resize);
resize();

const run = await start<typeof game>();
const paint = (color: number, emissive = 0) => colliders(new MeshStandardMaterial({ color, emissive, roughness: 0.6 }));
bindScene(run, scene, {
  island: paint(0x3d5a73),
  sweeper: paint(0xd94f5c),
  crate: paint(0xb58b5a),
  ball: paint(0xf2f5ff),
  ember: paint(0xff9a2e, 0xff6a00),
});
touchControls(run);

run.subscribe(({ round, score, secondsLeft }) => {
  const endings: Record<string, string> = { ready: 'Get ready', won: 'All embers gathered! R to play again', lost: 'Out. R to try again' };
  hud.textContent = endings[round as string] ?? `Embers ${score}   ${secondsLeft} s`;
});

renderer.setAnimationLoop((now) => {
  run.frame(now);
  renderer.render(scene, camera);
});
