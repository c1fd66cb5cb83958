import {
  type BufferGeometry,
  type Color,
  DynamicDrawUsage,
  InstancedBufferAttribute,
  InstancedMesh,
  type Material,
  Matrix4,
  type Object3D,
  Quaternion,
  Sphere,
  type TypedArray,
  Vector3,
} from 'three';
import type { Quat, Vec3 } from '../../kernel/world/assets.js';
import type { EntityView } from '../page/entity-view.js';
import type { Mirror } from '../page/mirror.js';
import type { Chunk } from '../page/poses.js';

/** Where an instance sits on its entity. */
export interface Placement {
  readonly scale?: Vec3;
  readonly position?: Vec3;
  readonly rotation?: Quat;
}

export interface Row {
  readonly view: EntityView;
  /** Changes when another row leaves. */
  index: number;
}

/** Each instance has a matrix that places it on its entity. */
const LOCAL_WORDS = 16;
const IDENTITY = new Matrix4();
const LOCAL = new Matrix4();
const OFFSET = new Vector3();
const TURN = new Quaternion();
const SIZE = new Vector3();

function grown<T extends TypedArray>(array: T, length: number): T {
  const larger = new (array.constructor as new (length: number) => T)(length);
  larger.set(array);
  return larger;
}

/** One draw call for any number of entities. */
export class Batch {
  mesh: InstancedMesh;
  readonly rows: Row[] = [];
  #slots = new Int32Array(0);
  #locals = new Float32Array(0);
  #chunks: Chunk[] = [];
  /** Until a row is placed, the local matrices can be skipped. */
  #placed = false;

  constructor(
    readonly mirror: Mirror,
    parent: Object3D,
    geometry: BufferGeometry,
    material: Material | Material[],
  ) {
    this.mesh = new InstancedMesh(geometry, material, 0);
    parent.add(this.mesh);
    this.#grow(16);
  }

  /** Renderers size their buffers once per mesh, so a larger batch is a new mesh. */
  #grow(capacity: number): void {
    const old = this.mesh;
    const mesh = new InstancedMesh(old.geometry, old.material, capacity);
    mesh.instanceMatrix.setUsage(DynamicDrawUsage).array.set(old.instanceMatrix.array);
    if (old.instanceColor)
      mesh.instanceColor = new InstancedBufferAttribute(grown(old.instanceColor.array, capacity * 3), 3);
    // The bounding sphere is infinite. A true one costs a pass over every instance in each frame, and with none,
    // WebGLRenderer makes that pass itself to sort by depth.
    Object.assign(mesh, {
      name: old.name,
      castShadow: old.castShadow,
      receiveShadow: old.receiveShadow,
      frustumCulled: false,
      boundingSphere: new Sphere(undefined, Infinity),
      count: this.rows.length,
    });
    old.parent?.add(mesh).remove(old);
    old.dispose();
    this.mesh = mesh;
    this.#slots = grown(this.#slots, capacity);
    this.#locals = grown(this.#locals, capacity * LOCAL_WORDS);
    this.#chunks = this.mirror.poses.chunks(this.#slots, this.#locals);
  }

  add(view: EntityView, placement: Placement): Row {
    const row = { view, index: this.rows.length };
    if (row.index === this.#slots.length) this.#grow(row.index * 2);
    this.mesh.count = this.rows.push(row);
    this.#slots[row.index] = view.slot;
    if (this.mesh.instanceColor) this.mesh.instanceColor.setXYZ(row.index, 1, 1, 1).needsUpdate = true;
    this.place(row, placement);
    return row;
  }

  place(
    { index, view }: Row,
    { scale = [1, 1, 1], position = [0, 0, 0], rotation = [0, 0, 0, 1] }: Placement,
  ): void {
    LOCAL.compose(OFFSET.fromArray(position), TURN.fromArray(rotation), SIZE.fromArray(scale)).toArray(
      this.#locals,
      index * LOCAL_WORDS,
    );
    this.#placed ||= !LOCAL.equals(IDENTITY);
    this.mirror.poses.touch(view.slot);
  }

  paint({ index }: Row, color: Color): void {
    // WebGPURenderer does not notice that a mesh it has drawn has gained colours.
    if (!this.mesh.instanceColor) this.#grow(this.#slots.length);
    this.mesh.setColorAt(index, color);
    (this.mesh.instanceColor as InstancedBufferAttribute).needsUpdate = true;
  }

  /** The last row takes the freed place. */
  remove({ index }: Row): void {
    const last = this.rows.pop() as Row;
    const from = this.rows.length;
    this.mesh.count = from;
    this.mesh.boundingBox = null;
    if (index === from) return;
    this.rows[index] = last;
    last.index = index;
    this.#slots[index] = last.view.slot;
    this.#locals.copyWithin(index * LOCAL_WORDS, from * LOCAL_WORDS, (from + 1) * LOCAL_WORDS);
    this.mirror.poses.touch(last.view.slot);
    const colors = this.mesh.instanceColor;
    if (colors) colors.copyAt(index, colors, from).needsUpdate = true;
  }

  update(): void {
    const { poses, alpha } = this.mirror;
    const { instanceMatrix } = this.mesh;
    if (!poses.compose(this.#chunks, this.rows.length, alpha, this.#placed, instanceMatrix.array)) return;
    instanceMatrix.needsUpdate = true;
    this.mesh.boundingBox = null;
  }

  dispose(): void {
    this.mesh.removeFromParent().dispose();
  }
}
