import { readFile } from 'node:fs/promises';
import type { PhysicsFlavour } from '../../kernel/game/game.js';
import type { PhysicsBuild } from '../../kernel/physics/build.js';
import type { Platform } from '../../kernel/timeline/start.js';
import { PromiseCache } from '../promise-cache.js';

async function compile(flavour: PhysicsFlavour): Promise<PhysicsBuild> {
  const [{ PhysicsBuild }, glue, module] = await Promise.all([
    import('../../kernel/physics/build.js'),
    flavour === 'simd' ? import('#generated/rapier-simd.js') : import('#generated/rapier-scalar.js'),
    readFile(new URL(`../../../generated/rapier-${flavour}.wasm`, import.meta.url)).then((bytes) =>
      WebAssembly.compile(bytes),
    ),
  ]);
  return new PhysicsBuild(glue, module);
}

const builds = new PromiseCache(compile);

export const platform: Platform = {
  loadPhysics: (flavour) => builds.get(flavour),
  readAsset: async (asset) => (await import('./assets.js')).bakeAsset(asset, process.cwd()),
};
