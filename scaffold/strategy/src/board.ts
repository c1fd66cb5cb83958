// The three.js side: the stage, a camera that fits the map to any screen, and picking.
import { bindScene } from 'sametick/three';
import { type Object3D, type PerspectiveCamera, Raycaster, Vector2, Vector3 } from 'three';
import { add, createSparks, createStage } from '../../common/src/kit/index.js';
import type { Commander, MereRun } from './commander.js';
import { type Anchors, listenToButtons, listenToPointer } from './devices.js';
import { SITES } from './mere.js';
import { createScenery } from './scenery.js';
import { createViews } from './views.js';

/** A tap this near a lantern's number is a tap on the lantern. */
const NUMBER_REACH_PX = 24;

/** Backs away until every island and its number is within `field`. On an upright screen, it looks along the map from your end. */
function frameTheMap(camera: PerspectiveCamera, field: DOMRect): Anchors {
  const back = camera.aspect < 1 ? new Vector3(-0.5, 0.87, 0) : new Vector3(0, 0.78, 0.63);
  const corners = SITES.flatMap(({ x, z }) =>
    [-3.3, 3.3].flatMap((out) => [new Vector3(x + out, 0, z + out), new Vector3(x - out, 0, z + out)]),
  );
  const front = back.clone().setY(0).setLength(3.3);
  const numbers = SITES.map(({ x, z }) => new Vector3(x, 0, z).add(front));
  const anchorOf = (point: Vector3) => {
    const { x, y } = point.clone().project(camera);
    return { x: (1 + x) / 2, y: (1 - y) / 2 };
  };
  const fits = (point: Vector3) => {
    const anchor = anchorOf(point);
    const x = anchor.x * innerWidth;
    const y = anchor.y * innerHeight;
    return x > field.left && x < field.right && y > field.top && y < field.bottom;
  };
  const shift = (innerHeight - field.top - field.bottom) / 2;
  camera.setViewOffset(innerWidth, innerHeight, 0, shift, innerWidth, innerHeight);
  for (let distance = 30; distance < 300; distance++) {
    camera.position.copy(back).multiplyScalar(distance);
    camera.lookAt(back.x * 3, 0, back.z * 2);
    camera.updateMatrixWorld();
    if (corners.every(fits) && numbers.every(fits)) break;
  }
  return numbers.map(anchorOf);
}

/** Everything made here ends with `signal`. */
export function createBoard(run: MereRun, commander: Commander, signal: AbortSignal) {
  const stage = createStage({
    sky: { above: 0x0a1230, horizon: 0x0a1230, below: 0x0a1230 },
    sun: { color: 0xb9ccff, intensity: 2.3, from: [-0.8, 1, 0.25] },
    ambient: { above: 0x8a93e8, below: 0x1c2a4a, intensity: 1.2 },
    shadowReach: 46,
    fov: 28,
  });
  const { views, flap } = createViews(run, commander);
  const binding = bindScene(run, stage.scene.add(createScenery()), views);
  signal.addEventListener('abort', binding.dispose);
  signal.addEventListener('abort', stage.dispose);

  // style.css gives it the part of the screen that the HUD leaves free.
  const field = add(document.body, 'div', 'field');
  signal.addEventListener('abort', () => field.remove());
  let anchors = frameTheMap(stage.camera, field.getBoundingClientRect());
  const reframe = () => {
    anchors = frameTheMap(stage.camera, field.getBoundingClientRect());
  };
  addEventListener('resize', reframe, { signal });

  const raycaster = new Raycaster();
  function pick({ clientX, clientY }: PointerEvent): number | undefined {
    raycaster.setFromCamera(
      new Vector2((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight),
      stage.camera,
    );
    const { lanterns } = run.observed;
    const [hit] = raycaster.intersectObjects(
      lanterns.map(({ entity }) => binding.object(entity) as Object3D),
    );
    if (hit) return lanterns.findIndex(({ entity }) => entity === binding.entityAt(hit));
    const gaps = anchors.map(({ x, y }) => Math.hypot(x * innerWidth - clientX, y * innerHeight - clientY));
    const least = Math.min(...gaps);
    return least < NUMBER_REACH_PX ? gaps.indexOf(least) : undefined;
  }
  listenToPointer(stage.canvas, commander, pick, signal);
  listenToButtons(run, commander, () => anchors, signal);

  const sparks = createSparks(stage.scene, 600);
  stage.loop(run, (seconds) => {
    flap();
    sparks.update(run.paused ? 0 : seconds);
  });
  return { anchors: () => anchors, sparks };
}

export type Board = ReturnType<typeof createBoard>;
