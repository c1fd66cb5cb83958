import {
  type BufferGeometry,
  type Color,
  DynamicDrawUsage,
  InstancedBufferAttribute,
  InstancedMesh,
  type Material,
  type Object3D,
  Sphere,
} from 'three';
import type { Quat, Vec3 } from '../../kernel/assets.js';
import { POSE_WORDS } from '../../kernel/frames.js';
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

/** Per instance: scale, whether it is offset, position, padding, rotation. */
const LOCAL_WORDS = 12;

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
      mesh.instanceColor = new InstancedBufferAttribute(grown(old.instanceColor.array as Float32Array, capacity * 3), 3);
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

  place({ index, view }: Member, { scale = [1, 1, 1], position = [0, 0, 0], rotation = [0, 0, 0, 1] }: Placement): void {
    const at = index * LOCAL_WORDS;
    this.#locals.set(scale, at);
    this.#locals[at + 3] = +(position.some(Boolean) || rotation[3] !== 1);
    this.#locals.set(position, at + 4);
    this.#locals.set(rotation, at + 8);
    this.mirror.changedIn[view.slot] = this.mirror.drawing;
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
    this.mirror.changedIn[last.view.slot] = this.mirror.drawing;
    const colors = this.mesh.instanceColor;
    if (colors) colors.copyAt(index, colors, from).needsUpdate = true;
  }

  /** Interpolates and composes in one pass, with no objects. Within a tick, a normalised lerp is as good as a slerp. */
  update(): void {
    const { previous, current, changedIn, drawing, alpha } = this.mirror;
    const matrices = this.mesh.instanceMatrix.array;
    const slots = this.#slots;
    const locals = this.#locals;
    const keep = 1 - alpha;
    let changed = false;
    for (let index = 0, count = this.members.length; index < count; index++) {
      const slot = slots[index]!;
      if (changedIn[slot] !== drawing) continue;
      changed = true;
      const at = slot * POSE_WORDS;
      const local = index * LOCAL_WORDS;
      const ax = previous[at + 4]!,
        ay = previous[at + 5]!,
        az = previous[at + 6]!,
        aw = previous[at + 7]!;
      const bx = current[at + 4]!,
        by = current[at + 5]!,
        bz = current[at + 6]!,
        bw = current[at + 7]!;
      const take = ax * bx + ay * by + az * bz + aw * bw < 0 ? -alpha : alpha;
      let x = ax * keep + bx * take,
        y = ay * keep + by * take,
        z = az * keep + bz * take,
        w = aw * keep + bw * take;
      let px = previous[at]! * keep + current[at]! * alpha;
      let py = previous[at + 1]! * keep + current[at + 1]! * alpha;
      let pz = previous[at + 2]! * keep + current[at + 2]! * alpha;
      // Dividing by the squared length normalises with no square root.
      const two = 2 / (x * x + y * y + z * z + w * w);
      if (locals[local + 3] !== 0) {
        const ox = locals[local + 4]!,
          oy = locals[local + 5]!,
          oz = locals[local + 6]!;
        const tx = two * (y * oz - z * oy),
          ty = two * (z * ox - x * oz),
          tz = two * (x * oy - y * ox);
        px += ox + w * tx + y * tz - z * ty;
        py += oy + w * ty + z * tx - x * tz;
        pz += oz + w * tz + x * ty - y * tx;
        const rx = locals[local + 8]!,
          ry = locals[local + 9]!,
          rz = locals[local + 10]!,
          rw = locals[local + 11]!;
        const nx = x * rw + w * rx + y * rz - z * ry,
          ny = y * rw + w * ry + z * rx - x * rz,
          nz = z * rw + w * rz + x * ry - y * rx;
        w = w * rw - x * rx - y * ry - z * rz;
        x = nx;
        y = ny;
        z = nz;
      }
      const xx = two * x * x,
        xy = two * x * y,
        xz = two * x * z,
        yy = two * y * y,
        yz = two * y * z,
        zz = two * z * z;
      const wx = two * w * x,
        wy = two * w * y,
        wz = two * w * z;
      const sx = locals[local]!,
        sy = locals[local + 1]!,
        sz = locals[local + 2]!;
      const out = index * 16;
      matrices[out] = (1 - yy - zz) * sx;
      matrices[out + 1] = (xy + wz) * sx;
      matrices[out + 2] = (xz - wy) * sx;
      matrices[out + 4] = (xy - wz) * sy;
      matrices[out + 5] = (1 - xx - zz) * sy;
      matrices[out + 6] = (yz + wx) * sy;
      matrices[out + 8] = (xz + wy) * sz;
      matrices[out + 9] = (yz - wx) * sz;
      matrices[out + 10] = (1 - xx - yy) * sz;
      matrices[out + 12] = px;
      matrices[out + 13] = py;
      matrices[out + 14] = pz;
    }
    if (!changed) return;
    this.mesh.instanceMatrix.needsUpdate = true;
    this.mesh.boundingBox = null;
  }

  dispose(): void {
    this.mesh.removeFromParent().dispose();
  }
}
