// Hands its tools to the test, which writes each scene.
import * as page from 'sametick/page';
import * as binding from 'sametick/three';
import * as three from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';

const SIDE = 64;

async function makeRenderer(kind: string) {
  const renderer =
    kind === 'webgl'
      ? new three.WebGLRenderer()
      : await new (await import('three/webgpu')).WebGPURenderer().init();
  renderer.setSize(SIDE, SIDE);
  return renderer;
}

/** Eight units wide, about the origin. */
const camera = new three.OrthographicCamera(-4, 4, 4, -4, 0.1, 20).translateZ(10);

/** Draws, and names the colour at each point of the world. */
function colours(renderer: three.WebGLRenderer, scene: three.Scene, points: number[][]): string[] {
  renderer.render(scene, camera);
  const context = new OffscreenCanvas(SIDE, SIDE).getContext('2d') as OffscreenCanvasRenderingContext2D;
  context.drawImage(renderer.domElement, 0, 0);
  return points.map(([x = 0, y = 0]) => {
    const pixel = context.getImageData(SIDE / 2 + (x * SIDE) / 8, SIDE / 2 - (y * SIDE) / 8, 1, 1).data;
    return [...'rgb'].filter((_, channel) => (pixel[channel] as number) > 128).join('');
  });
}

const makeLoader = (renderer: three.WebGLRenderer) =>
  new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).setKTX2Loader(new KTX2Loader().detectSupport(renderer));

Object.assign(window, { lab: { ...page, ...binding, three, makeRenderer, makeLoader, colours } });
