import { evaluateGame } from '../../kernel/game/game-module.js';
import { type LoadedGame, load, type Platform } from '../../kernel/timeline/start.js';
import { PromiseCache } from '../promise-cache.js';
import { download, downloads } from './download.js';
import { linkedGame } from './game.js';

const assets = new PromiseCache<string, Uint8Array>(download);

/** A fresh load for each run, so that nothing left in the game's modules by one run reaches the next. */
export async function loadLinkedGame(onProgress?: (fraction: number) => void): Promise<LoadedGame> {
  const { factory, digest, assetUrls, downloadBytes, loadPhysics } = linkedGame();
  let arrived = 0;
  downloads.onBytes = (bytes) => {
    arrived += bytes;
    onProgress?.(Math.min(1, arrived / downloadBytes));
  };
  const readAsset = (name: string) => assets.get(assetUrls[name] as string);
  try {
    return await load(evaluateGame(factory, { digest, readAsset }).default, {
      loadPhysics,
    } as unknown as Platform);
  } finally {
    downloads.onBytes = undefined;
  }
}
