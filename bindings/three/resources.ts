import type { BufferGeometry, CompressedTexture, Object3D, ShaderMaterial, SkinnedMesh } from 'three';

export interface Disposable {
  dispose(): void;
}

/** A material that comes back within this many frames is spared a recompile. */
const GRACE_FRAMES = 300;
const MAX_UNUSED = 128;

export function resourcesOf(root: Object3D): Disposable[] {
  const found = new Set<Disposable | undefined>();
  root.traverse((object) => {
    const { geometry, material, skeleton } = object as Partial<SkinnedMesh>;
    found.add(geometry).add(skeleton);
    if ('dispose' in object && ('isInstancedMesh' in object || 'isLight' in object))
      found.add(object as unknown as Disposable);
    for (const each of material ? [material].flat() : []) {
      found.add(each);
      const uniforms = Object.values((each as ShaderMaterial).uniforms ?? {}).map(
        (uniform) => uniform?.value,
      );
      for (const value of [...Object.values(each), ...uniforms])
        if (value?.isTexture && !value.isRenderTargetTexture) found.add(value);
    }
  });
  return [...found].filter((resource) => resource !== undefined);
}

function textureBytes({ mipmaps, image, generateMipmaps }: CompressedTexture): number {
  const stored = (mipmaps ?? []).reduce((sum, { data }) => sum + (data?.byteLength ?? 0), 0);
  return stored || (image?.width ?? 0) * (image?.height ?? 0) * 4 * (generateMipmaps ? 4 / 3 : 1);
}

/** About what these take on the GPU. An array or a picture that several share counts once. */
export function bytesOf(resources: readonly Disposable[]): number {
  const sizes = new Map<unknown, number>();
  for (const resource of resources as (BufferGeometry | CompressedTexture)[]) {
    if ('isTexture' in resource) sizes.set(resource.source, textureBytes(resource));
    if (!('isBufferGeometry' in resource)) continue;
    for (const attribute of [
      resource.index,
      ...Object.values(resource.attributes),
      ...Object.values(resource.morphAttributes).flat(),
    ])
      if (attribute) sizes.set(attribute.array, attribute.array.byteLength);
  }
  return Math.ceil([...sizes.values()].reduce((sum, bytes) => sum + bytes, 0));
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
