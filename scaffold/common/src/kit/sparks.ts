// Particles. They live on the page alone, and are seeded so that a picture of a tape comes out the same each time.
import {
  Color,
  type ColorRepresentation,
  InstancedMesh,
  MeshBasicMaterial,
  Object3D,
  OctahedronGeometry,
  Vector3,
  type Vector3Like,
} from 'three';
import { seededRandom } from './art.js';

export interface Burst {
  color: ColorRepresentation;
  count?: number;
  speed?: number;
  size?: number;
  seconds?: number;
  /** Negative for what rises. */
  gravity?: number;
}

const preference = matchMedia('(prefers-reduced-motion: reduce)');
/** Whether the player, or a tool that takes pictures, wants no shaking or sparks. */
export const reducedMotion = () =>
  preference.matches || document.documentElement.hasAttribute('data-reduced-motion');

/** All sparks are one draw call. Past `capacity`, the oldest are reused. */
export function createSparks(scene: Object3D, capacity = 400) {
  const mesh = new InstancedMesh(
    new OctahedronGeometry(),
    new MeshBasicMaterial({ toneMapped: false }),
    capacity,
  );
  const live: {
    position: Vector3;
    velocity: Vector3;
    color: Color;
    left: number;
    seconds: number;
    size: number;
    gravity: number;
  }[] = [];
  const random = seededRandom(1);
  const pose = new Object3D();
  mesh.setColorAt(0, new Color());
  scene.add(Object.assign(mesh, { name: 'sparks', frustumCulled: false, count: 0 }));

  return {
    burst(
      at: Vector3Like | readonly number[],
      { color, count = 20, speed = 4, size = 0.1, seconds = 0.7, gravity = 6 }: Burst,
    ): void {
      if (reducedMotion()) return;
      const from = 'x' in at ? new Vector3().copy(at) : new Vector3().fromArray(at);
      const shade = new Color(color);
      for (let made = 0; made < count; made++) {
        const velocity = new Vector3().setFromSphericalCoords(
          speed * (0.4 + 0.6 * random()),
          Math.acos(2 * random() - 1),
          random() * 2 * Math.PI,
        );
        live.push({
          position: from.clone(),
          velocity,
          color: shade,
          left: seconds * (0.6 + 0.4 * random()),
          seconds,
          size,
          gravity,
        });
      }
      live.splice(0, live.length - capacity);
    },

    update(seconds: number): void {
      let kept = 0;
      for (const spark of live) {
        spark.left -= seconds;
        if (spark.left <= 0) continue;
        spark.velocity.y -= spark.gravity * seconds;
        pose.position.copy(spark.position.addScaledVector(spark.velocity, seconds));
        pose.rotation.set(spark.left * 5, spark.left * 3, 0);
        pose.scale.setScalar((spark.size * spark.left) / spark.seconds);
        pose.updateMatrix();
        mesh.setMatrixAt(kept, pose.matrix);
        mesh.setColorAt(kept, spark.color);
        live[kept++] = spark;
      }
      mesh.count = live.length = kept;
      mesh.instanceMatrix.needsUpdate = true;
      if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
    },
  };
}

export type Sparks = ReturnType<typeof createSparks>;
