// The levels as the page draws them, from the same files that the rules read, with their sea and sky.
import {
  Group,
  IcosahedronGeometry,
  Mesh,
  MeshPhongMaterial,
  type MeshStandardMaterial,
  type Object3D,
  PlaneGeometry,
} from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { type Mood, paint, type Stage, seededRandom } from '../../../common/src/kit/index.js';
import evening from '../levels/evening.glb?url';
import morning from '../levels/morning.glb?url';

export const ROUNDS: { title: string; file: string; sea: number; cloud: number; mood: Mood }[] = [
  {
    title: 'The morning round',
    file: morning,
    sea: 0x1fb0c4,
    cloud: 0xffffff,
    mood: {
      sky: { above: 0x3d9be9, horizon: 0xd9f4f5, below: 0xd9f4f5 },
      fog: [35, 150],
      sun: { color: 0xfff1d6, intensity: 2.3, from: [6, 12, 5] },
      ambient: { above: 0xd2eaff, below: 0xd5e8dc, intensity: 1.7 },
    },
  },
  {
    title: 'The evening round',
    file: evening,
    sea: 0x4f9ad0,
    cloud: 0xffb9a8,
    mood: {
      sky: { above: 0x4a4aa8, horizon: 0xffbd8f, below: 0xffbd8f },
      fog: [35, 150],
      sun: { color: 0xffbd85, intensity: 3, from: [-9, 7, 2] },
      ambient: { above: 0xc4c0ff, below: 0xe8b0b8, intensity: 1.9 },
    },
  },
];

export async function loadLevels() {
  return Promise.all(
    ROUNDS.map(async ({ file }) => {
      const { scene } = await new GLTFLoader().loadAsync(file);
      scene.traverse((mesh) => {
        if (!(mesh instanceof Mesh)) return;
        const { color, name } = mesh.material as MeshStandardMaterial;
        Object.assign(mesh, {
          material: paint(color, name === 'gold' ? 0.7 : 0),
          castShadow: true,
          receiveShadow: true,
        });
      });
      scene.updateMatrixWorld();
      const withRole = (role?: string) => scene.children.filter(({ userData }) => userData.role === role);
      return { scenery: new Group().add(...withRole()), solids: withRole('solid'), rafts: withRole('raft') };
    }),
  );
}
export type Level = Awaited<ReturnType<typeof loadLevels>>[number];

const CELL = 5;

function createSea(time: { value: number }) {
  const material = new MeshPhongMaterial({ flatShading: true, shininess: 40, specular: 0x557777 });
  material.onBeforeCompile = (shader) => {
    shader.uniforms.time = time;
    shader.vertexShader = `uniform float time;\n${shader.vertexShader}`.replace(
      '#include <begin_vertex>',
      `vec2 at = (modelMatrix * vec4(position, 1.0)).xz;
      float phase = sin(at.x * 1.7 + at.y * 0.9) * 9.0 + sin(at.y * 2.3) * 7.0;
      vec3 transformed = position + vec3(sin(phase * 3.0) * 1.3, sin(time * 1.3 + phase) * 0.3 - 0.28, cos(phase * 5.0) * 1.3);`,
    );
  };
  return Object.assign(
    new Mesh(new PlaneGeometry(CELL * 64, CELL * 64, 64, 64).rotateX(-Math.PI / 2), material),
    {
      name: 'sea',
      receiveShadow: true,
    },
  );
}

function createClouds() {
  const random = seededRandom(5);
  const puffs = Array.from({ length: 16 * 4 }, (_, index) => {
    const cloud = Math.floor(index / 4);
    const along = (index % 4) - 1.5;
    return new IcosahedronGeometry(9 - Math.abs(along) * 3 + random() * 2, 1)
      .scale(1.3, 0.55, 1)
      .translate(along * 9, 16 + ((cloud * 13) % 30), 190)
      .rotateY((cloud * Math.PI) / 8);
  });
  return Object.assign(
    new Mesh(mergeGeometries(puffs), Object.assign(paint(0x777777, 0.75), { fog: false, toneMapped: false })),
    {
      name: 'clouds',
    },
  );
}

/** Returns what to call in every frame. */
export function createCoast({ scene, camera, setMood }: Stage, levels: Level[]) {
  const time = { value: 0 };
  const sea = createSea(time);
  const clouds = createClouds();
  let shown: Object3D | undefined;
  scene.add(sea, clouds);
  return (level: number, seconds: number) => {
    if (shown !== levels[level].scenery) {
      shown?.removeFromParent();
      shown = levels[level].scenery;
      scene.add(shown);
      setMood(ROUNDS[level].mood);
      sea.material.color.set(ROUNDS[level].sea);
      clouds.material.emissive.set(ROUNDS[level].cloud);
    }
    time.value = seconds;
    // The sea follows in whole cells, so its waves stay where they are.
    sea.position.copy(camera.position).setY(0).divideScalar(CELL).round().multiplyScalar(CELL);
    clouds.position.copy(camera.position).setY(0);
    clouds.rotation.y = seconds * 0.004;
  };
}
