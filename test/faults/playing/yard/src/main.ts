import { start, touchControls } from 'sametick/page';
import { bindScene, colliders } from 'sametick/three';
import {
  BoxGeometry,
  Color,
  DataTexture,
  Mesh,
  MeshBasicMaterial,
  PerspectiveCamera,
  Scene,
  WebGLRenderer,
} from 'three';

const asked = new URLSearchParams(location.search).get('fault');
if (asked === 'broken page') throw new Error('the menu is undefined');
const run = await start(asked ? { params: { fault: asked } } : {});
const { fault } = run.observed;

const canvas = document.querySelector('canvas');
const renderer = /webgpu/.test(fault)
  ? await new (await import('three/webgpu')).WebGPURenderer({ canvas }).init()
  : new WebGLRenderer({ canvas });
renderer.setSize(innerWidth, innerHeight);
const camera = new PerspectiveCamera(50, innerWidth / innerHeight, 0.1, 2000);
camera.position.set(0, 26, 12);
camera.lookAt(0, 0, 0);
const scene = new Scene();
scene.background = new Color(0x101820);

const paint = (color) => new MeshBasicMaterial({ color });
function box(name, material, size, [x, y, z] = [0, 0, 0]) {
  const mesh = Object.assign(new Mesh(new BoxGeometry(size, size, size), material), { name });
  mesh.position.set(x, y, z);
  return mesh;
}
const isRecoloured =
  fault === 'recoloured' || (fault === 'webgpu differs' && renderer.backend.isWebGPUBackend);
bindScene(run, scene, {
  floor: colliders(paint(0x3a5a40)),
  wall: colliders(paint(0x8a817c)),
  hero: colliders(paint(0xffffff)),
  gem: () => box('gem', paint(isRecoloured ? 0xff7a30 : 0xffd000), fault === 'wrong scale' ? 0.004 : 0.4),
});
if (fault === 'wrong scale')
  scene.add(
    box('hut', paint(0x884422), 400),
    box('moon', paint(0xffffff), 1, [0, 60, 40]),
    box('barn', paint(0xaa2222), 1, [90, 0, 0]),
  );
if (fault === 'textures')
  for (let index = 0; index < 60; index++) {
    const map = Object.assign(new DataTexture(new Uint8Array(4 << 20), 1024, 1024), {
      needsUpdate: true,
      generateMipmaps: true,
    });
    // Out of view, so that a test need not upload them.
    scene.add(box('poster', new MeshBasicMaterial({ map }), 1, [200 + index, 0, 0]));
  }
if (fault === 'noisy') {
  console.error('the music is missing');
  void fetch('music.ogg');
}
if (fault === 'blank') for (const child of scene.children) child.visible = false;
if (fault === 'covered')
  document.body.insertAdjacentHTML(
    'beforeend',
    '<div id="loading" style="position:fixed;inset:0;background:#123"></div>',
  );
touchControls(run);

renderer.setAnimationLoop((now) => {
  run.frame(now);
  renderer.render(scene, camera);
});
