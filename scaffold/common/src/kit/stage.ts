// The renderer, the sky, the light and the frame loop.
import {
  BackSide,
  Color,
  type ColorRepresentation,
  DirectionalLight,
  Float32BufferAttribute,
  Fog,
  HemisphereLight,
  MathUtils,
  Mesh,
  MeshBasicMaterial,
  NeutralToneMapping,
  PerspectiveCamera,
  Scene,
  SphereGeometry,
  Vector3,
  WebGLRenderer,
} from 'three';

export interface StageOptions {
  sky: { above: ColorRepresentation; horizon: ColorRepresentation; below: ColorRepresentation };
  /** Where things start to fade into the horizon's colour, and where they are gone. */
  fog?: [near: number, far: number];
  sun: { color: ColorRepresentation; intensity: number; from: [number, number, number] };
  ambient: { above: ColorRepresentation; below: ColorRepresentation; intensity: number };
  /** Shadows fall this far around the point given to `centreShadows`. */
  shadowReach: number;
  /** Degrees, across the screen's shorter side, so that a phone held upright sees as much. */
  fov?: number;
}

function skyDome({ above, horizon, below }: StageOptions['sky']): Mesh {
  const geometry = new SphereGeometry(10, 12, 48);
  const { position } = geometry.attributes;
  const colors = Array.from({ length: position.count }, (_, index) => {
    const height = position.getY(index) / 10;
    return new Color(horizon).lerp(new Color(height > 0 ? above : below), 1 - (1 - Math.abs(height)) ** 4).toArray();
  });
  geometry.setAttribute('color', new Float32BufferAttribute(colors.flat(), 3));
  const material = new MeshBasicMaterial({ vertexColors: true, side: BackSide, fog: false, depthWrite: false, toneMapped: false });
  return Object.assign(new Mesh(geometry, material), { name: 'sky', renderOrder: -1 });
}

export function createStage({ sky, fog, sun: light, ambient, shadowReach, fov = 45 }: StageOptions) {
  const canvas = document.querySelector('#game-canvas') as HTMLCanvasElement;
  const renderer = new WebGLRenderer({ canvas, antialias: true });
  renderer.toneMapping = NeutralToneMapping;
  renderer.shadowMap.enabled = true;

  const sun = new DirectionalLight(light.color, light.intensity);
  const toSun = new Vector3(...light.from).setLength(shadowReach * 2);
  // A small screen cannot show a large map's detail.
  const shadowSize = Math.min(2048, MathUtils.ceilPowerOfTwo(Math.max(innerWidth, innerHeight, 256)));
  const texel = (2 * shadowReach) / shadowSize;
  sun.castShadow = true;
  sun.position.copy(toSun);
  sun.shadow.mapSize.setScalar(shadowSize);
  Object.assign(sun.shadow, { normalBias: texel * 2, radius: 2 });
  Object.assign(sun.shadow.camera, {
    left: -shadowReach,
    right: shadowReach,
    top: shadowReach,
    bottom: -shadowReach,
    far: shadowReach * 4,
  });
  sun.shadow.camera.position.copy(toSun);
  sun.shadow.camera.lookAt(0, 0, 0);
  const fromSun = sun.shadow.camera.quaternion.clone();
  const intoSun = fromSun.clone().invert();

  const scene = new Scene();
  const dome = skyDome(sky);
  const camera = new PerspectiveCamera(fov, 1, 0.3, 800);
  if (fog) scene.fog = new Fog(sky.horizon, ...fog);
  scene.add(dome, sun, sun.target, new HemisphereLight(ambient.above, ambient.below, ambient.intensity));

  function resize(): void {
    renderer.setPixelRatio(Math.min(2, devicePixelRatio));
    renderer.setSize(innerWidth, innerHeight);
    camera.aspect = innerWidth / innerHeight;
    camera.fov = MathUtils.radToDeg(2 * Math.atan(Math.tan(MathUtils.degToRad(fov / 2)) / Math.min(1, camera.aspect)));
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
    ...{ canvas, renderer, scene, camera, sun, render },

    /** Moves in whole texels, so that the edges of shadows do not crawl. */
    centreShadows(point: Vector3): void {
      sun.target.position.copy(point).applyQuaternion(intoSun).divideScalar(texel).round().multiplyScalar(texel).applyQuaternion(fromSun);
      sun.position.addVectors(sun.target.position, toSun);
    },

    /** In every frame: advances the run, calls `update` with the seconds since the last frame, and draws. */
    loop(run: { frame(nowMs: number): void }, update: (seconds: number) => void, draw: () => void = render): void {
      let lastMs: number | undefined;
      renderer.setAnimationLoop((nowMs) => {
        run.frame(nowMs);
        update(Math.min(0.1, (nowMs - (lastMs ?? nowMs)) / 1000));
        lastMs = nowMs;
        draw();
      });
    },
  };
}

export type Stage = ReturnType<typeof createStage>;
