// The page's work for one frame in which a new tick arrives and every instance has moved.
import { bindScene, instanced } from 'sametick/three';
import { BoxGeometry, InstancedMesh, Matrix4, MeshBasicMaterial, Quaternion, Scene, Vector3 } from 'three';
import { platform } from '#dist/bindings/node/platform.js';
import { Mirror } from '#dist/bindings/page/mirror.js';
import { LocalHost } from '#dist/bindings/worker/host.js';
import type { PoseFrame } from '#dist/kernel/timeline/frames.js';
import { load } from '#dist/kernel/timeline/start.js';
import { type Contestant, medianOf, race } from '../measure.js';
import { atLeast, atMost, type Suite } from '../result.js';
import { swarm } from './logic.js';

const COUNT = 10_000;
const ALPHA = 0.4;

/** Reads the same buffers with scratch objects, so it makes no garbage and copies nothing. */
function perObject(frames: readonly PoseFrame[], mesh: InstancedMesh): Contestant {
  const poses = frames.map(({ buffer }) => new Float32Array(buffer));
  const position = new Vector3();
  const nextPosition = new Vector3();
  const scale = new Vector3(1, 1, 1);
  const rotation = new Quaternion();
  const nextRotation = new Quaternion();
  const matrix = new Matrix4();
  let turn = 0;
  return {
    name: 'three.js per object',
    run() {
      const from = poses[turn % 2] as Float32Array;
      const to = poses[++turn % 2] as Float32Array;
      for (let index = 0; index < COUNT; index++) {
        position.fromArray(from, index * 8).lerp(nextPosition.fromArray(to, index * 8), ALPHA);
        rotation.fromArray(from, index * 8 + 4).slerp(nextRotation.fromArray(to, index * 8 + 4), ALPHA);
        mesh.setMatrixAt(index, matrix.compose(position, rotation, scale));
      }
      mesh.instanceMatrix.needsUpdate = true;
    },
  };
}

export const instances: Suite = async function* ({ budgetMs }) {
  const game = swarm(COUNT);
  const host = new LocalHost(() => load(game, platform));
  const mirror = new Mirror(game, []);
  mirror.receive(await host.open({}));
  mirror.show(Infinity);
  const frames = host.advance(3, [], []).poses.slice(1);
  host.dispose();
  const scene = new Scene();
  const geometry = new BoxGeometry();
  const material = new MeshBasicMaterial();
  bindScene({ mirror, signal: new AbortController().signal }, scene, { mote: instanced(geometry, material) });
  let tick = 0;
  const own = {
    name: 'sametick',
    run() {
      mirror.receive({ frames: [], poses: [{ ...(frames[++tick % 2] as PoseFrame), tick }] });
      mirror.show(tick - 1 + ALPHA);
      mirror.spares.length = 0;
    },
  };
  const reference = new InstancedMesh(geometry, material, COUNT);
  const peer = perObject(frames, reference);
  for (let warm = 0; warm < 2; warm++) for (const each of [own, peer]) each.run();
  const drawn = (scene.children[0] as InstancedMesh).instanceMatrix.array;
  if (
    !reference.instanceMatrix.array.every((value, index) => Math.abs(value - (drawn[index] as number)) < 1e-3)
  )
    throw new Error('the two ways drew different matrices');

  const timings = race([own, peer], budgetMs);
  gc?.();
  const before = process.memoryUsage().heapUsed;
  const rounds = 50;
  for (let round = 0; round < rounds; round++) own.run();
  const garbage = (process.memoryUsage().heapUsed - before) / rounds;
  yield {
    work: "the page's work, 10,000 moving instances",
    timings,
    figures: [
      {
        what: 'faster than three.js per object',
        value: medianOf(timings, peer.name) / medianOf(timings, 'sametick'),
        unit: 'x',
        ...atLeast(4),
      },
      // The smallest object takes 12 bytes, so under 1 means none.
      { what: 'garbage per entity and frame', value: Math.abs(garbage) / COUNT, unit: ' B', ...atMost(1) },
    ],
  };
};
