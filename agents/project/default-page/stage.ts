import {
  Box3,
  Color,
  DirectionalLight,
  HemisphereLight,
  PerspectiveCamera,
  Scene,
  Sphere,
  Vector3,
  WebGLRenderer,
} from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';

/** A ground that stands for "endless" must not push the camera out of sight of the game. */
const MAX_RADIUS = 60;

/** `plain` spares a software renderer the shadows and the smoothing. */
export function createStage(plain: boolean) {
  const scene = new Scene();
  const camera = new PerspectiveCamera(45, 1, 0.1, 5000);
  const sun = new DirectionalLight(0xfff2df, 2.4);
  scene.background = new Color(0x141a24);
  scene.add(new HemisphereLight(0xcfe0ff, 0x30302c, 1.4), sun, sun.target);

  const canvas = Object.assign(document.createElement('canvas'), { id: 'game-canvas' });
  document.body.prepend(canvas);
  const orbit = new OrbitControls(camera, canvas);
  // Headless Firefox has no WebGL2. The game and the scene binding still run there.
  const context = canvas.getContext('webgl2', { antialias: !plain });
  const renderer = context && new WebGLRenderer({ canvas, context });
  if (renderer) renderer.shadowMap.enabled = sun.castShadow = !plain;

  function resize(): void {
    renderer?.setPixelRatio(Math.min(2, devicePixelRatio));
    renderer?.setSize(innerWidth, innerHeight);
    camera.aspect = innerWidth / innerHeight;
    camera.updateProjectionMatrix();
  }
  addEventListener('resize', resize);
  resize();

  return {
    scene,
    /** Points the camera and the light at what is in the scene. */
    fit() {
      const box = new Box3().setFromObject(scene);
      const { center, radius: reach } = box.isEmpty()
        ? new Sphere(new Vector3(), 10)
        : box.getBoundingSphere(new Sphere());
      const radius = Math.max(3, Math.min(MAX_RADIUS, reach));
      orbit.target.copy(center);
      camera.position
        .set(0, 1.3, 1.6)
        .multiplyScalar(radius / Math.min(1, camera.aspect))
        .add(center);
      orbit.update();
      sun.position.set(0.6, 1.5, 0.8).multiplyScalar(radius).add(center);
      sun.target.position.copy(center);
      Object.assign(sun.shadow.camera, {
        left: -radius,
        right: radius,
        top: radius,
        bottom: -radius,
        far: radius * 4,
      });
      sun.shadow.mapSize.set(2048, 2048);
      sun.shadow.normalBias = radius / 400;
    },
    yaw: () => orbit.getAzimuthalAngle(),
    draw: () => renderer?.render(scene, camera),
  };
}
