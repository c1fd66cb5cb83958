import { dirname, resolve } from 'node:path';
import type { GLTF, Node } from '@gltf-transform/core';
import { messageOf } from '../../../kernel/data/errors.js';
import type { Gltf, GltfNode } from '../../../kernel/world/assets.js';
import { decodeParts, gltfIO, outsideUris, readParts } from './io.js';
import { worldRotation } from './transforms.js';
import { instanceCount, surfacesOf, worldTriangles } from './triangles.js';

/** Instances and shared meshes let a small file stand for any number of corners. */
const MAX_CORNERS = 60_000_000;
const MAX_DEPTH = 1000;

const APPEARANCE_EXTENSION = /materials|texture|lights/;

/** Colliders need none of it, so a missing picture or an unknown shading model is no fault. */
function dropAppearance(json: GLTF.IGLTF): void {
  json.images = [];
  json.textures = [];
  json.materials = [];
  json.animations = [];
  for (const { primitives = [] } of json.meshes ?? [])
    for (const primitive of primitives) delete primitive.material;
  const isKept = (name: string) => !APPEARANCE_EXTENSION.test(name);
  json.extensionsUsed = json.extensionsUsed?.filter(isKept) ?? [];
  json.extensionsRequired = json.extensionsRequired?.filter(isKept) ?? [];
}

function requireShallow(node: Node): void {
  let depth = 0;
  for (let each: Node | null = node; each; each = each.getParentNode())
    if (++depth > MAX_DEPTH)
      throw new Error(
        `node "${node.getName()}" is inside itself, or over ${MAX_DEPTH} nodes deep; flatten it`,
      );
}

function requireBounded(nodes: readonly Node[]): void {
  let corners = 0;
  for (const node of nodes)
    for (const primitive of surfacesOf(node)) {
      const counts = [primitive.getIndices(), primitive.getAttribute('POSITION')].map(
        (each) => each?.getCount() ?? 0,
      );
      corners += Math.max(...counts) * instanceCount(node);
    }
  if (corners > MAX_CORNERS)
    throw new Error(
      `it draws over ${MAX_CORNERS / 3e6} million triangles; give the game a simpler model for collisions`,
    );
}

/** Rounding to 32 bits drops the last digits, in which versions of Node may differ. */
const rounded = <Values extends number[]>(values: Values) =>
  values.map((value) => Math.fround(value) + 0) as Values;

function readNode(node: Node): GltfNode {
  const name = node.getName();
  try {
    const position = rounded(node.getWorldTranslation());
    const scale = rounded(node.getWorldScale());
    const { vertices, indices } = worldTriangles(node);
    if (![...position, ...scale].every(Number.isFinite) || !vertices.every(Number.isFinite))
      throw new Error('its transform or a vertex is not a finite number');
    const rotation = rounded(worldRotation(node));
    return { name, position, rotation, scale, vertices, indices, extras: node.getExtras() };
  } catch (error) {
    throw new Error(`node "${name}": ${messageOf(error)}; export the model again`);
  }
}

/** `onBuffer` is told the path of each buffer that is a file of its own. */
export async function readGltf(file: string, onBuffer?: (path: string) => void): Promise<Gltf> {
  const io = (await gltfIO()).setStrictResources(false);
  const parts = await readParts(io, file);
  for (const uri of outsideUris(parts.json.buffers))
    onBuffer?.(resolve(dirname(file), decodeURIComponent(uri)));
  dropAppearance(parts.json);
  const root = (await decodeParts(io, parts)).getRoot();
  root.listNodes().forEach(requireShallow);
  const nodes: Node[] = [];
  (root.getDefaultScene() ?? root.listScenes()[0])?.traverse((node) => nodes.push(node));
  requireBounded(nodes);
  return { nodes: nodes.map(readNode) };
}
