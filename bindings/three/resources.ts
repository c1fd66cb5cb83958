import type { Mesh, Object3D } from 'three';

export interface Disposable {
  dispose(): void;
}

/** A material that comes back within this many frames is spared a recompile. */
const GRACE_FRAMES = 300;
const MAX_UNUSED = 128;

export function resourcesOf(root: Object3D): Disposable[] {
  const found = new Set<Disposable | undefined>();
  root.traverse((object) => {
    const { geometry, material, skeleton } = object as Partial<Mesh> & { skeleton?: Disposable };
    found.add(geometry).add(skeleton);
    if ('dispose' in object && ('isInstancedMesh' in object || 'isLight' in object)) found.add(object as unknown as Disposable);
    for (const each of material ? [material].flat() : []) {
      found.add(each);
      for (const value of Object.values(each)) if (value?.isTexture && !value.isRenderTargetTexture) found.add(value);
    }
  });
  return [...found].filter((resource) => resource !== undefined);
}

/** Frees geometries, materials and textures once no entity uses them. three.js uploads one again if it comes back. */
export class Resources {
  readonly #users = new Map<Disposable, number>();
  /** Oldest first, with the frame in which each was last used. */
  readonly #unused = new Map<Disposable, number>();
  #frame = 0;

  retain(resources: readonly Disposable[]): void {
    for (const resource of resources) {
      this.#users.set(resource, (this.#users.get(resource) ?? 0) + 1);
      this.#unused.delete(resource);
    }
  }

  release(resources: readonly Disposable[]): void {
    for (const resource of resources) {
      const users = (this.#users.get(resource) ?? 1) - 1;
      if (users > 0) this.#users.set(resource, users);
      else if (this.#users.delete(resource)) this.#unused.set(resource, this.#frame);
    }
  }

  /** Call it once a frame. */
  collect(all = false): void {
    this.#frame++;
    if (this.#unused.size === 0) return;
    for (const [resource, since] of this.#unused) {
      if (!all && this.#unused.size <= MAX_UNUSED && this.#frame - since < GRACE_FRAMES) return;
      this.#unused.delete(resource);
      resource.dispose();
    }
  }
}
