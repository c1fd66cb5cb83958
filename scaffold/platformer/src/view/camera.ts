// The camera stays on the page, so looking around has no delay. The rules get only the stick, rotated by the camera's yaw.
import type { Look, RunOf } from 'sametick/page';
import { CircleGeometry, MathUtils, Mesh, MeshBasicMaterial, type Object3D, Raycaster, Vector3 } from 'three';
import type { Stage } from '../../../common/src/kit/index.js';
import type game from '../game.js';

const DISTANCE = 9.5;
const DOWN = new Vector3(0, -1, 0);

/** Returns what to call in every frame, with the things that block the view and those to land on. */
export function followHero({ camera, scene, centreShadows }: Stage, run: RunOf<typeof game>, look: Look) {
  const hero = new Vector3();
  const focus = new Vector3(Infinity);
  const back = new Vector3();
  const ray = new Raycaster();
  // A spot straight below shows where a jump will land.
  const spot = new Mesh(
    new CircleGeometry(0.4, 16).rotateX(-Math.PI / 2),
    new MeshBasicMaterial({ color: 0, transparent: true, opacity: 0.25 }),
  );
  let distance = DISTANCE;
  scene.add(Object.assign(spot, { name: 'landing spot' }));

  return (seconds: number, solids: Object3D[], rafts: Object3D[]) => {
    if (!run.input.muted) look.yaw += (run.input.level('KeyQ') - run.input.level('KeyE')) * 2.6 * seconds;
    run.input.turn('move', look.yaw);

    run.entity(run.observed.hero)?.position(hero);
    ray.set(hero, DOWN);
    const [below] = ray.intersectObjects([...solids, ...rafts]);
    spot.position.copy(hero).setY((below?.point.y ?? 0) + 0.04);

    hero.y += 1.9;
    if (focus.distanceTo(hero) > 8) focus.copy(hero);
    focus.set(hero.x, MathUtils.damp(focus.y, hero.y, 5, seconds), hero.z);
    ray.set(focus, back.setFromSphericalCoords(1, Math.PI / 2 - look.pitch, look.yaw));
    const clear = MathUtils.clamp((ray.intersectObjects(solids)[0]?.distance ?? Infinity) - 0.5, 1, DISTANCE);
    distance = Math.min(clear, MathUtils.damp(distance, clear, 4, seconds));
    camera.position.copy(focus).addScaledVector(back, distance);
    camera.lookAt(focus);
    centreShadows(hero.addScaledVector(back.setY(0), -10));
  };
}
