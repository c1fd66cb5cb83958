import { evaluateGame } from '../../kernel/game/game-module.js';
import { type LoadedGame, load, type Platform } from '../../kernel/timeline/start.js';
import { download, downloads } from './download.js';
import { linkedGame } from './game.js';

const assets = new Map<string, Promise<Uint8Array>>();

/** A fresh load for each run, so that nothing left in the game's modules by one run reaches the next. */
export async function loadLinkedGame(onProgress?: (fraction: number) => void): Promise<LoadedGame> {
  const { factory, digest, assetUrls, downloadBytes, loadPhysics } = linkedGame();
  let arrived = 0;
  downloads.onBytes = (bytes) => {
    arrived += bytes;
    onProgress?.(Math.min(1, arrived / downloadBytes));
  };
  const readAsset = (name: string) => {
    if (!assets.has(name)) assets.set(name, download(assetUrls[name] as string));
    return assets.get(name) as Promise<Uint8Array>;
  };
  try {
    return await load(evaluateGame(factory, { digest, readAsset }).default, {
      loadPhysics,
    } as unknown as Platform);
  } finally {
    downloads.onBytes = undefined;
  }
}
