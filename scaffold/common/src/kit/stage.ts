// The renderer, the sky, the light and the frame loop.
import {
  BackSide,
  Color,
  type ColorRepresentation,
  DirectionalLight,
  Fog,
  HemisphereLight,
  MathUtils,
  Mesh,
  MeshBasicMaterial,
  NeutralToneMapping,
  PerspectiveCamera,
  Quaternion,
  Scene,
  SphereGeometry,
  Vector3,
  WebGLRenderer,
} from 'three';
import { hideLoading } from './loading.js';

/** The colours of a time of day. */
export interface Mood {
  sky: { above: ColorRepresentation; horizon: ColorRepresentation; below: ColorRepresentation };
  /** Where things start to fade, where they are gone, and into what. Default: the horizon's colour. */
  fog?: [near: number, far: number, color?: ColorRepresentation];
  sun: { color: ColorRepresentation; intensity: number; from: [number, number, number] };
  ambient: { above: ColorRepresentation; below: ColorRepresentation; intensity: number };
}

export interface StageOptions extends Mood {
  /** Shadows fall this far around the point given to `centreShadows`. */
  shadowReach: number;
  /** Degrees, across the screen's shorter side, so that a phone held upright sees as much. */
  fov?: number;
}

function paintSky(geometry: SphereGeometry, { above, horizon, below }: Mood['sky']): void {
  const { position, color } = geometry.attributes;
  for (let index = 0; index < position.count; index++) {
    const height = position.getY(index) / geometry.parameters.radius;
    const { r, g, b } = new Color(horizon).lerp(
      new Color(height > 0 ? above : below),
      1 - (1 - Math.abs(height)) ** 4,
    );
    color.setXYZ(index, r, g, b);
  }
  color.needsUpdate = true;
}

function skyDome() {
  const geometry = new SphereGeometry(10, 12, 48);
  geometry.setAttribute('color', geometry.attributes.position.clone());
  const material = new MeshBasicMaterial({
    vertexColors: true,
    side: BackSide,
    fog: false,
    depthWrite: false,
    toneMapped: false,
  });
  return Object.assign(new Mesh(geometry, material), { name: 'sky', renderOrder: -1 });
}

export function createStage({ shadowReach, fov = 45, ...firstMood }: StageOptions) {
  const canvas = document.querySelector('#game-canvas') as HTMLCanvasElement;
  const renderer = new WebGLRenderer({ canvas, antialias: true });
  renderer.toneMapping = NeutralToneMapping;
  renderer.shadowMap.enabled = true;

  const sun = new DirectionalLight();
  const ambientLight = new HemisphereLight();
  const toSun = new Vector3();
  const fromSun = new Quaternion();
  const intoSun = new Quaternion();
  // A small screen cannot show a large map's detail.
  const shadowSize = Math.min(2048, MathUtils.ceilPowerOfTwo(Math.max(innerWidth, innerHeight, 256)));
  const texel = (2 * shadowReach) / shadowSize;
  sun.castShadow = true;
  sun.shadow.mapSize.setScalar(shadowSize);
  Object.assign(sun.shadow, { normalBias: texel * 2, radius: 2 });
  Object.assign(sun.shadow.camera, {
    left: -shadowReach,
    right: shadowReach,
    top: shadowReach,
    bottom: -shadowReach,
    far: shadowReach * 4,
  });

  const scene = new Scene();
  const dome = skyDome();
  const camera = new PerspectiveCamera(fov, 1, 0.3, 800);
  scene.add(dome, sun, sun.target, ambientLight);

  function setMood({ sky, fog, sun: light, ambient }: Mood): void {
    paintSky(dome.geometry, sky);
    scene.fog = fog ? new Fog(fog[2] ?? sky.horizon, fog[0], fog[1]) : null;
    Object.assign(sun, { color: new Color(light.color), intensity: light.intensity });
    Object.assign(ambientLight, {
      color: new Color(ambient.above),
      groundColor: new Color(ambient.below),
      intensity: ambient.intensity,
    });
    sun.position.addVectors(sun.target.position, toSun.set(...light.from).setLength(shadowReach * 2));
    sun.shadow.camera.position.copy(toSun);
    sun.shadow.camera.lookAt(0, 0, 0);
    intoSun.copy(fromSun.copy(sun.shadow.camera.quaternion)).invert();
  }
  setMood(firstMood);

  function resize(): void {
    renderer.setPixelRatio(Math.min(2, devicePixelRatio));
    renderer.setSize(innerWidth, innerHeight);
    camera.aspect = innerWidth / innerHeight;
    camera.fov = MathUtils.radToDeg(
      2 * Math.atan(Math.tan(MathUtils.degToRad(fov / 2)) / Math.min(1, camera.aspect)),
    );
    camera.updateProjectionMatrix();
  }
  addEventListener('resize', resize);
  resize();

  /** Draws the scene. For a split screen, call it once for each camera. */
  function render(from = camera): void {
    dome.position.copy(from.position);
    renderer.render(scene, from);
  }

  return {
    canvas,
    renderer,
    scene,
    camera,
    sun,
    render,
    setMood,

    /** Moves in whole texels, so that the edges of shadows do not crawl. */
    centreShadows(point: Vector3): void {
      sun.target.position
        .copy(point)
        .applyQuaternion(intoSun)
        .divideScalar(texel)
        .round()
        .multiplyScalar(texel)
        .applyQuaternion(fromSun);
      sun.position.addVectors(sun.target.position, toSun);
    },

    /** In every frame: advances the run, calls `update` with the seconds since the last frame, and draws. */
    loop(
      run: { frame(nowMs: number): void; starved?: boolean },
      update: (seconds: number) => void,
      draw: () => void = render,
    ): void {
      let lastMs: number | undefined;
      hideLoading();
      renderer.setAnimationLoop((nowMs) => {
        run.frame(nowMs);
        if (run.starved) return;
        update(Math.min(0.1, (nowMs - (lastMs ?? nowMs)) / 1000));
        lastMs = nowMs;
        draw();
      });
    },

    /** Stops the loop, and frees what is in the scene. */
    dispose(): void {
      removeEventListener('resize', resize);
      renderer.setAnimationLoop(null);
      scene.traverse((object) => {
        if (object instanceof Mesh)
          for (const resource of [object.geometry, object.material].flat()) resource.dispose();
      });
      sun.dispose();
      renderer.dispose();
    },
  };
}

export type Stage = ReturnType<typeof createStage>;
