// Short ways to make models in code.
import {
  AdditiveBlending,
  type BufferGeometry,
  type ColorRepresentation,
  DataTexture,
  Group,
  LinearFilter,
  type Material,
  Mesh,
  MeshLambertMaterial,
  type Object3D,
  Sprite,
  SpriteMaterial,
} from 'three';

/** Matt and faceted. `shine` is its emissive intensity. */
export const paint = (color: ColorRepresentation, shine = 0) =>
  new MeshLambertMaterial({ color, emissive: color, emissiveIntensity: shine, flatShading: true });

/** A mesh that casts and receives shadows. */
export function part(geometry: BufferGeometry, material: Material, x = 0, y = 0, z = 0): Mesh {
  const mesh = new Mesh(geometry, material);
  mesh.position.set(x, y, z);
  mesh.castShadow = mesh.receiveShadow = true;
  return mesh;
}

export const group = (...children: Object3D[]) => new Group().add(...children);

const SIDE = 64;
const pixels = Uint8Array.from({ length: SIDE * SIDE * 4 }, (_, byte) => {
  const [x, y] = [(byte >> 2) % SIDE, (byte >> 2) / SIDE].map((at) => (2 * Math.floor(at) + 1) / SIDE - 1);
  return byte % 4 < 3 ? 255 : 255 * Math.max(0, 1 - Math.hypot(x, y)) ** 2.5;
});
const halo = Object.assign(new DataTexture(pixels, SIDE, SIDE), {
  magFilter: LinearFilter,
  minFilter: LinearFilter,
  needsUpdate: true,
});

/** A soft light around a thing, at far less cost than bloom. */
export function glow(color: ColorRepresentation, size: number): Sprite {
  const sprite = new Sprite(
    new SpriteMaterial({ map: halo, color, blending: AdditiveBlending, depthWrite: false, fog: false }),
  );
  sprite.scale.setScalar(size);
  return sprite;
}

/** Like Math.random, but the same on every load, so that scenery stays where it is. */
export function seededRandom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}
