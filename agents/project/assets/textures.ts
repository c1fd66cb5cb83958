import type { Document, Texture } from '@gltf-transform/core';
import { EXTTextureAVIF, EXTTextureWebP, KHRTextureBasisu } from '@gltf-transform/extensions';
import { getTextureColorSpace } from '@gltf-transform/functions';
import { NodeBasisEncoder } from 'ktx2-encoder';
import sharp, { type Sharp } from 'sharp';
import { messageOf } from '../../../kernel/data/errors.js';

export interface TextureOptions {
  readonly textures: 'ktx2' | 'webp' | 'keep';
  /** The longest side, in pixels. */
  readonly textureSize: number;
}

type Size = Record<'width' | 'height', number>;

const EXTENSIONS = {
  'image/ktx2': KHRTextureBasisu,
  'image/webp': EXTTextureWebP,
  'image/avif': EXTTextureAVIF,
};
/** The encoder is 32-bit Wasm. */
const MAX_KTX2_PIXELS = 12 * 1024 * 1024;

/** The encoder keeps the `console.log` that it finds as it starts, and prints a line to it for each mipmap. */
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

let encoder: Promise<NodeBasisEncoder> | undefined;

/** ETC1S is the smaller format, for colours. UASTC keeps apart the channels of normals and roughness. */
async function encodeKtx2(picture: Sharp, size: Size, isColour: boolean): Promise<Uint8Array> {
  const { width, height } = size;
  if (width * height > MAX_KTX2_PIXELS)
    throw new Error(`${width} x ${height} is past the KTX2 encoder's 12 megapixels; lower --texture-size`);
  const png = await picture.png({ compressionLevel: 0 }).toBuffer();
  const data = await sharp(png).ensureAlpha().raw().toBuffer();
  encoder ??= startEncoder();
  return (await encoder).encode(data, {
    isUASTC: !isColour,
    enableRDO: !isColour,
    isPerceptual: isColour,
    isSetKTX2SRGBTransferFunc: isColour,
    imageDecoder: async () => ({ width, height, data }),
  });
}

/** Alpha is resized apart, or the colour under a transparent pixel would be lost. An opaque material still shows it. */
async function resize(source: Sharp, size: Size): Promise<Sharp> {
  const { width, height, hasAlpha } = await source.metadata();
  const fill = { ...size, fit: 'fill' } as const;
  const opaque = await source.clone().removeAlpha().toColourspace('srgb').raw().toBuffer();
  const colours = await sharp(opaque, { raw: { width, height, channels: 3 } })
    .resize(fill)
    .toBuffer();
  const picture = sharp(colours, { raw: { ...size, channels: 3 } });
  return hasAlpha
    ? picture.joinChannel(await source.resize(fill).extractChannel('alpha').png().toBuffer())
    : picture;
}

async function convert(texture: Texture, { textures: format, textureSize }: TextureOptions, level: number) {
  const image = texture.getImage();
  if (!image || texture.getMimeType() === 'image/ktx2') return;
  // glTF says to ignore a picture's colour profile.
  const source = sharp(image, { ignoreIcc: true });
  const original = await source.metadata();
  const longest = Math.max(original.width, original.height);
  const scale = Math.min(1, Math.max(4, Math.min(longest, textureSize) >> level) / longest);
  if (format === 'keep' && scale === 1) return;
  // Compressed textures are made of blocks of 4 x 4 pixels.
  const block = format === 'ktx2' ? 4 : 1;
  const side = (pixels: number) => Math.max(block, Math.floor(Math.round(pixels * scale) / block) * block);
  const size = { width: side(original.width), height: side(original.height) };
  const picture = await resize(source, size);

  const isColour = getTextureColorSpace(texture) === 'srgb';
  if (format === 'keep') texture.setImage(await picture.toFormat(original.format).toBuffer());
  else if (format === 'ktx2') texture.setImage(await encodeKtx2(picture, size, isColour));
  else texture.setImage(await picture.webp({ quality: 85, lossless: !isColour, exact: true }).toBuffer());
  if (format !== 'keep') texture.setMimeType(`image/${format}`);
}

/** Resizes and encodes every texture that is not KTX2 already. Each level of detail halves their sides. */
export async function convertTextures(
  document: Document,
  options: TextureOptions,
  level: number,
): Promise<void> {
  const textures = document.getRoot().listTextures();
  for (const [index, texture] of textures.entries())
    await convert(texture, options, level).catch((error) => {
      throw new Error(`texture ${texture.getName() || texture.getURI() || index}: ${messageOf(error)}`);
    });
  for (const [type, Extension] of Object.entries(EXTENSIONS)) {
    const extension = document.createExtension(Extension as typeof KHRTextureBasisu).setRequired(true);
    if (!textures.some((texture) => texture.getMimeType() === type)) extension.dispose();
  }
}
