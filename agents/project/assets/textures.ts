import type { Document, Texture } from '@gltf-transform/core';
import { EXTTextureAVIF, EXTTextureWebP, KHRTextureBasisu } from '@gltf-transform/extensions';
import { getTextureColorSpace } from '@gltf-transform/functions';
import { NodeBasisEncoder } from 'ktx2-encoder';
import sharp from 'sharp';
import { PromiseCache } from '../../../bindings/promise-cache.js';
import { messageOf } from '../../../kernel/data/errors.js';

export type TextureFormat = 'ktx2' | 'webp' | 'keep';

const EXTENSIONS = {
  'image/ktx2': KHRTextureBasisu,
  'image/webp': EXTTextureWebP,
  'image/avif': EXTTextureAVIF,
};
/** The encoder is 32-bit Wasm. */
const MAX_KTX2_PIXELS = 12 * 1024 * 1024;

/** It takes hold of `console.log` as it starts, and would print a line for each mipmap. */
async function startEncoder(): Promise<NodeBasisEncoder> {
  const { log } = console;
  console.log = () => {};
  try {
    const encoder = new NodeBasisEncoder();
    await encoder.init();
    return encoder;
  } finally {
    console.log = log;
  }
}

const encoders = new PromiseCache<void, NodeBasisEncoder>(startEncoder);

async function convert(texture: Texture, format: TextureFormat, longestSide: number): Promise<void> {
  const source = texture.getImage();
  if (!source || texture.getMimeType() === 'image/ktx2') return;
  // glTF says to ignore a picture's colour profile.
  const decode = () => sharp(source, { ignoreIcc: true });
  const was = await decode().metadata();
  const scale = Math.min(1, longestSide / Math.max(was.width, was.height));
  if (format === 'keep' && scale === 1) return;
  // Compressed textures are made of blocks of 4 x 4 pixels.
  const block = format === 'ktx2' ? 4 : 1;
  const side = (pixels: number) => Math.max(block, Math.floor(Math.round(pixels * scale) / block) * block);
  const width = side(was.width);
  const height = side(was.height);

  // Alpha is resized apart, or the colour under a transparent pixel would be lost. An opaque material still shows it.
  const resized = () => decode().resize(width, height, { fit: 'fill' });
  const colours = await sharp(await decode().removeAlpha().toColourspace('srgb').raw().toBuffer(), {
    raw: { width: was.width, height: was.height, channels: 3 },
  })
    .resize(width, height, { fit: 'fill' })
    .toBuffer();
  const picture = sharp(colours, { raw: { width, height, channels: 3 } });
  if (was.hasAlpha) picture.joinChannel(await resized().extractChannel('alpha').png().toBuffer());

  const isColour = getTextureColorSpace(texture) === 'srgb';
  if (format === 'keep') texture.setImage(await picture.toFormat(was.format).toBuffer());
  else if (format === 'webp')
    texture
      .setImage(await picture.webp({ quality: 85, lossless: !isColour, exact: true }).toBuffer())
      .setMimeType('image/webp');
  else {
    if (width * height > MAX_KTX2_PIXELS)
      throw new Error(`${width} x ${height} is past the KTX2 encoder's 12 megapixels; lower --texture-size`);
    const data = await sharp(await picture.png({ compressionLevel: 0 }).toBuffer())
      .ensureAlpha()
      .raw()
      .toBuffer();
    // ETC1S is the smaller, and UASTC keeps apart the channels of normals and roughness.
    const encoding = {
      isUASTC: !isColour,
      isPerceptual: isColour,
      isSetKTX2SRGBTransferFunc: isColour,
      enableRDO: !isColour,
    };
    texture
      .setImage(
        await (await encoders.get()).encode(data, {
          ...encoding,
          imageDecoder: async () => ({ width, height, data }),
        }),
      )
      .setMimeType('image/ktx2');
  }
}

/** Resizes and encodes every texture that is not KTX2 already. `longestSide` is given a texture's present one. */
export async function convertTextures(
  document: Document,
  format: TextureFormat,
  longestSide: (now: number) => number,
): Promise<void> {
  const textures = document.getRoot().listTextures();
  for (const [index, texture] of textures.entries())
    await convert(texture, format, longestSide(Math.max(...(texture.getSize() ?? [Infinity])))).catch(
      (error) => {
        throw new Error(`texture ${texture.getName() || texture.getURI() || index}: ${messageOf(error)}`);
      },
    );
  for (const [type, Extension] of Object.entries(EXTENSIONS)) {
    const extension = document.createExtension(Extension as typeof KHRTextureBasisu).setRequired(true);
    if (!textures.some((texture) => texture.getMimeType() === type)) extension.dispose();
  }
}
