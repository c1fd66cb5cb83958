export type Vec3 = readonly [x: number, y: number, z: number];
export type Quat = readonly [x: number, y: number, z: number, w: number];

export interface GltfNode {
  readonly name: string;
  /** In world space. */
  readonly position: Vec3;
  readonly rotation: Quat;
  readonly scale: Vec3;
  /** The node's triangles in world space, ready for `ColliderDesc.trimesh`. Empty for a node with no mesh. */
  readonly vertices: Float32Array;
  readonly indices: Uint32Array;
  /** Custom properties from the editor. */
  readonly extras: Readonly<Record<string, unknown>>;
}

export interface Gltf {
  /** The default scene's nodes, depth first. */
  readonly nodes: readonly GltfNode[];
}

export interface Asset<Value = unknown> {
  readonly format: 'gltf' | 'json';
  /** A path from the game file's folder, or a file URL. */
  readonly path: string;
  /** Carries the type only. */
  readonly value?: Value;
}

export type AssetSchema = Readonly<Record<string, Asset>>;
export type AssetsOf<Schema extends AssetSchema> = {
  readonly [Name in keyof Schema]: NonNullable<Schema[Name]['value']>;
};

type Location = string | { readonly href: string };

const pathOf = (location: Location) => (typeof location === 'string' ? location : location.href);

/** A level's geometry, from a .glb or .gltf file: `gltf(new URL('./level.glb', import.meta.url))`. */
export const gltf = (location: Location): Asset<Gltf> => ({ format: 'gltf', path: pathOf(location) });

export const json = <Value = unknown>(location: Location): Asset<Value> => ({
  format: 'json',
  path: pathOf(location),
});
