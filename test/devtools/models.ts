import { Document, NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import { MeshoptDecoder } from 'meshoptimizer';
import sharp from 'sharp';
import { SphereGeometry } from 'three';

await MeshoptDecoder.ready;
export const io = new NodeIO()
  .registerExtensions(ALL_EXTENSIONS)
  .registerDependencies({ 'meshopt.decoder': MeshoptDecoder });

/** A speckled picture that is red above and blue below. */
export function picture(width, height, alpha = 255) {
  let seed = 1;
  const pixels = Buffer.alloc(width * height * 4);
  for (let at = 0; at < width * height; at++) {
    seed = (seed * 48271) % 2147483647;
    const upper = at < (width * height) / 2;
    pixels.set([upper ? 200 : 20, 40 + (seed % 16), upper ? 20 : 200, alpha], at * 4);
  }
  return sharp(pixels, { raw: { width, height, channels: 4 } })
    .png()
    .toBuffer();
}

/** A ball of radius 1 in a moved node, and an empty node that marks a place. */
export async function ballModel({ width = 256, height = 256, alpha = 255, flat = false } = {}) {
  const document = new Document();
  const buffer = document.createBuffer();
  const geometry = flat ? new SphereGeometry(1, 48, 24).toNonIndexed() : new SphereGeometry(1, 48, 24);
  if (flat) geometry.computeVertexNormals();
  const accessor = (type, { array }) =>
    document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const material = document.createMaterial('skin').setMetallicFactor(0);
  const primitive = document.createPrimitive().setMaterial(material);
  primitive.setAttribute('POSITION', accessor('VEC3', geometry.attributes.position));
  primitive.setAttribute('NORMAL', accessor('VEC3', geometry.attributes.normal));
  if (!flat) {
    const texture = async (name, ...size) =>
      document
        .createTexture(name)
        .setMimeType('image/png')
        .setImage(await picture(...size));
    primitive
      .setIndices(accessor('SCALAR', geometry.index))
      .setAttribute('TEXCOORD_0', accessor('VEC2', geometry.attributes.uv));
    material
      .setBaseColorTexture(await texture('colour', width, height, alpha))
      .setMetallicRoughnessTexture(await texture('rough', 32, 32));
  }
  const ball = document
    .createNode('ball')
    .setTranslation([0.25, 0, 0])
    .setMesh(document.createMesh().addPrimitive(primitive));
  const spawn = document.createNode('spawn').setTranslation([1, 2, 3]).setExtras({ team: 'red' });
  document.createScene().addChild(ball).addChild(spawn);
  return document;
}
