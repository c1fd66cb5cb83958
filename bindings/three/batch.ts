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
  Vector3,
} from 'three';
import type { Quat, Vec3 } from '../../kernel/world/assets.js';
import type { EntityView } from '../page/entity-view.js';
import type { Mirror } from '../page/mirror.js';

/** Where an instance sits on its entity. */
export interface Placement {
  readonly scale?: Vec3;
  readonly position?: Vec3;
  readonly rotation?: Quat;
}

export interface Member {
  readonly view: EntityView;
  /** Changes when another member leaves. */
  index: number;
}

/** Each instance has a matrix that places it on its entity. */
const LOCAL_WORDS = 16;
const IDENTITY = new Matrix4();
const [LOCAL, OFFSET, TURN, SIZE] = [new Matrix4(), new Vector3(), new Quaternion(), new Vector3()];

function grown<T extends Float32Array | Int32Array>(array: T, length: number): T {
  const larger = new (array.constructor as new (length: number) => T)(length);
  larger.set(array);
  return larger;
}

/** One draw call for any number of entities. */
export class Batch {
  mesh: InstancedMesh;
  readonly members: Member[] = [];
  #slots = new Int32Array(0);
  #locals = new Float32Array(0);
  #chunks: [Int32Array, Float32Array][] = [];
  /** Until a member is placed, the local matrices can be skipped. */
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
      mesh.instanceColor = new InstancedBufferAttribute(
        grown(old.instanceColor.array as Float32Array, capacity * 3),
        3,
      );
    // True bounds would have to be computed anew in every frame. Without any, WebGLRenderer does just that, to sort by depth.
    Object.assign(mesh, {
      name: old.name,
      castShadow: old.castShadow,
      receiveShadow: old.receiveShadow,
      frustumCulled: false,
      boundingSphere: new Sphere(undefined, Infinity),
      count: this.members.length,
    });
    old.parent?.add(mesh).remove(old);
    old.dispose();
    this.mesh = mesh;
    this.#slots = grown(this.#slots, capacity);
    this.#locals = grown(this.#locals, capacity * LOCAL_WORDS);
    this.#chunks = this.mirror.poses.chunks(this.#slots, this.#locals);
  }

  add(view: EntityView, placement: Placement): Member {
    const member = { view, index: this.members.length };
    if (member.index === this.#slots.length) this.#grow(member.index * 2);
    this.mesh.count = this.members.push(member);
    this.#slots[member.index] = view.slot;
    if (this.mesh.instanceColor) this.mesh.instanceColor.setXYZ(member.index, 1, 1, 1).needsUpdate = true;
    this.place(member, placement);
    return member;
  }

  place(
    { index, view }: Member,
    { scale = [1, 1, 1], position = [0, 0, 0], rotation = [0, 0, 0, 1] }: Placement,
  ): void {
    LOCAL.compose(OFFSET.fromArray(position), TURN.fromArray(rotation), SIZE.fromArray(scale)).toArray(
      this.#locals,
      index * LOCAL_WORDS,
    );
    this.#placed ||= !LOCAL.equals(IDENTITY);
    this.mirror.poses.touch(view.slot);
  }

  paint({ index }: Member, color: Color): void {
    // WebGPURenderer does not notice that a mesh it has drawn has gained colours.
    if (!this.mesh.instanceColor) this.#grow(this.#slots.length);
    this.mesh.setColorAt(index, color);
    (this.mesh.instanceColor as InstancedBufferAttribute).needsUpdate = true;
  }

  /** The last member takes the freed place. */
  remove({ index }: Member): void {
    const last = this.members.pop() as Member;
    const from = this.members.length;
    this.mesh.count = from;
    this.mesh.boundingBox = null;
    if (index === from) return;
    this.members[index] = last;
    last.index = index;
    this.#slots[index] = last.view.slot;
    this.#locals.copyWithin(index * LOCAL_WORDS, from * LOCAL_WORDS, (from + 1) * LOCAL_WORDS);
    this.mirror.poses.touch(last.view.slot);
    const colors = this.mesh.instanceColor;
    if (colors) colors.copyAt(index, colors, from).needsUpdate = true;
  }

  update(): void {
    const { poses, alpha } = this.mirror;
    if (
      !poses.compose(
        this.#chunks,
        this.members.length,
        alpha,
        this.#placed,
        this.mesh.instanceMatrix.array as Float32Array,
      )
    )
      return;
    this.mesh.instanceMatrix.needsUpdate = true;
    this.mesh.boundingBox = null;
  }

  dispose(): void {
    this.mesh.removeFromParent().dispose();
  }
}
