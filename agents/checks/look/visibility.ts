import type { BufferGeometry, InstancedMesh, Material, Matrix4, Mesh, Object3D } from 'three';
import type { Controller } from '../../../bindings/test-hooks/controller.js';
import type { GamePage } from '../../browser/game-page.js';

/** From the furthest from being seen to the nearest. */
const SIGHTS = [
  'hidden',
  'behind the camera',
  'outside the view',
  'surrounds the camera',
  'too small',
  'seen',
] as const;
type Sight = (typeof SIGHTS)[number];

export interface Unseen {
  readonly name: string;
  readonly why: Sight;
}

/** Runs in the page. For each name that is not yet `seen`, every sight of the meshes under it. */
function survey(
  { three: { scene, camera, renderer } }: Controller,
  seen: readonly string[],
): [string, Sight[]][] {
  const MIN_PIXELS = 2;
  const FRONT_SIDE = 0;
  const MAX_FACES = 5000;
  if (!scene || !camera || !renderer) return [];
  const { width, height } = renderer.domElement;
  const sights = new Map(seen.map((name) => [name, new Set<Sight>(['seen'])]));
  // three.js cannot be imported here, so scratch objects are cloned from the camera's.
  const a = camera.position.clone();
  const b = camera.position.clone();
  const c = camera.position.clone();
  const eye = camera.position.clone();
  const placed = camera.matrix.clone();
  const toView = camera.matrix.clone();

  /** From inside a closed shape, every face is turned away, and none is drawn. */
  function allFacesTurnAway({ index, attributes: { position } }: BufferGeometry): boolean {
    const corners = index?.count ?? position?.count ?? 0;
    if (!position || corners > MAX_FACES * 3) return false;
    for (let at = 0; at < corners; at += 3) {
      [a, b, c].forEach((corner, offset) =>
        corner.fromBufferAttribute(position, index ? index.getX(at + offset) : at + offset),
      );
      if (b.sub(a).cross(c.sub(a)).dot(a.sub(eye)) < 0) return false;
    }
    return true;
  }

  function sightOf({ geometry, material }: Mesh, matrix: Matrix4): Sight {
    if (!geometry.boundingBox) geometry.computeBoundingBox();
    const box = geometry.boundingBox;
    if (!camera || !box || box.isEmpty() || matrix.getMaxScaleOnAxis() === 0) return 'hidden';
    toView.multiplyMatrices(camera.matrixWorldInverse, matrix);
    const e = camera.projectionMatrix.elements;
    const corners = Array.from({ length: 8 }, (_, bits) => {
      a.set(
        box[bits & 1 ? 'max' : 'min'].x,
        box[bits & 2 ? 'max' : 'min'].y,
        box[bits & 4 ? 'max' : 'min'].z,
      ).applyMatrix4(toView);
      const depth = -a.z;
      const w = e[3] * a.x + e[7] * a.y + e[11] * a.z + e[15];
      const { x, y, z } = a.applyMatrix4(camera.projectionMatrix);
      return { x, y, z, w, depth };
    });
    if (corners.every(({ depth }) => depth < 0) && e[15] === 0) return 'behind the camera';
    const isBeyond = (axis: 'x' | 'y' | 'z', side: number) =>
      corners.every((corner) => corner[axis] * corner.w * side > corner.w);
    if (isBeyond('x', 1) || isBeyond('x', -1) || isBeyond('y', 1) || isBeyond('y', -1) || isBeyond('z', 1))
      return 'outside the view';
    eye.set(0, 0, 0).applyMatrix4(toView.invert());
    if ((material as Material).side === FRONT_SIDE && box.containsPoint(eye) && allFacesTurnAway(geometry))
      return 'surrounds the camera';
    if (corners.some(({ w }) => w <= 0)) return 'seen';
    const span = (axis: 'x' | 'y') =>
      (Math.max(...corners.map((corner) => corner[axis])) -
        Math.min(...corners.map((corner) => corner[axis]))) /
      2;
    return Math.max(span('x') * width, span('y') * height) < MIN_PIXELS ? 'too small' : 'seen';
  }

  function visit(object: Object3D, inherited: string, shown: boolean): void {
    const mesh = object as InstancedMesh;
    const name = object.name || inherited || `unnamed ${mesh.geometry?.type ?? object.type}`;
    const visible = shown && object.visible;
    if (mesh.isMesh) {
      const material = mesh.material as Material & { isShaderMaterial?: boolean; positionNode?: unknown };
      // A shader may put its vertices anywhere.
      const isUnknown =
        material.isShaderMaterial ||
        material.positionNode ||
        'isBatchedMesh' in mesh ||
        'isInstancedBufferGeometry' in mesh.geometry;
      const found = sights.get(name) ?? new Set(['hidden']);
      sights.set(name, found);
      if (visible && isUnknown) found.add('seen');
      const isDrawn = visible && material.visible !== false && camera?.layers.test(mesh.layers);
      const count = mesh.isInstancedMesh ? mesh.count : 1;
      for (let instance = 0; isDrawn && instance < count && !found.has('seen'); instance++) {
        if (mesh.isInstancedMesh) mesh.getMatrixAt(instance, placed);
        found.add(
          sightOf(mesh, mesh.isInstancedMesh ? placed.premultiply(mesh.matrixWorld) : mesh.matrixWorld),
        );
      }
    }
    for (const child of object.children) visit(child, name, visible);
  }
  for (const child of scene.children) visit(child, '', scene.visible);
  return [...sights].map(([name, found]) => [name, [...found]]);
}

/** Gathers, over any number of moments, which of a scene's objects have never been in sight. Objects of one name count as one. */
export class Visibility {
  readonly #best = new Map<string, Sight>();

  async add(page: GamePage): Promise<void> {
    const seen = [...this.#best.keys()].filter((name) => this.#best.get(name) === 'seen');
    for (const [name, sights] of await page.call(survey, seen))
      this.#best.set(
        name,
        SIGHTS.findLast((sight) => sights.includes(sight) || sight === this.#best.get(name)) ?? 'hidden',
      );
  }

  get unseen(): Unseen[] {
    return [...this.#best].flatMap(([name, why]) => (why === 'seen' ? [] : { name, why }));
  }
}
