// Assets are read once, in Node, into plain data. The worker gets the same bytes, and needs no parser and no textures.
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { copyData } from '../../kernel/data/data.js';
import { encodeData } from '../../kernel/data/encode.js';
import { messageOf, UsageError } from '../../kernel/data/errors.js';
import type { Asset } from '../../kernel/world/assets.js';
import { readText, requireFile } from './files.js';

const MAX_ASSET_BYTES = 512 * 1024 * 1024;

export function assetFile({ path }: Asset, folder: string): string {
  return path.startsWith('file:') ? fileURLToPath(path) : resolve(folder, path);
}

/** `onPart` is told of each other file that the asset refers to. */
export async function bakeAsset(
  asset: Asset,
  folder: string,
  onPart?: (path: string) => void,
): Promise<Uint8Array> {
  const file = assetFile(asset, folder);
  await requireFile(file, MAX_ASSET_BYTES);
  const text = asset.format === 'json' ? await readText(file) : undefined;
  try {
    if (text !== undefined) return encodeData(copyData('its data', JSON.parse(text), { json: true }));
    return encodeData(await (await import('./gltf/nodes.js')).readGltf(file, onPart));
  } catch (error) {
    throw new UsageError(
      `cannot read ${file} as ${text === undefined ? 'glTF' : 'JSON'}: ${messageOf(error)}`,
    );
  }
}
