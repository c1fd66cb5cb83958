import { BoxGeometry, Color, InstancedMesh, MeshBasicMaterial, Object3D, type Vector3 } from 'three';

const CAPACITY = 24;
const SECONDS = 0.14;

/** The streaks that shots leave. All are one draw call. */
export function createTracers(parent: Object3D) {
  const geometry = new BoxGeometry(1, 1, 1).translate(0, 0, 0.5);
  const mesh = new InstancedMesh(geometry, new MeshBasicMaterial({ toneMapped: false }), CAPACITY);
  const pose = new Object3D();
  let live: { from: Vector3; to: Vector3; color: Color; age: number }[] = [];
  mesh.setColorAt(0, new Color());
  parent.add(Object.assign(mesh, { name: 'tracers', frustumCulled: false, count: 0 }));

  return {
    add(from: Vector3, to: Vector3, color: string): void {
      live = [...live, { from, to, color: new Color(color), age: 0 }].slice(-CAPACITY);
    },

    update(seconds: number): void {
      live = live.filter(({ age }) => age < SECONDS);
      for (const [index, tracer] of live.entries()) {
        const left = 1 - tracer.age / SECONDS;
        pose.position.lerpVectors(tracer.to, tracer.from, left);
        pose.lookAt(tracer.to);
        pose.scale.set(0.035, 0.035, pose.position.distanceTo(tracer.to));
        pose.updateMatrix();
        mesh.setMatrixAt(index, pose.matrix);
        mesh.setColorAt(index, tracer.color);
        tracer.age += seconds;
      }
      mesh.count = live.length;
      mesh.instanceMatrix.needsUpdate = true;
      if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
    },
  };
}
