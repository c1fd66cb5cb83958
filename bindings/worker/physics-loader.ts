import { PhysicsBuild } from '../../kernel/physics/build.js';
import { PromiseCache } from '../promise-cache.js';
import { download } from './download.js';

export function physicsLoader(flavour: PhysicsBuild['flavour'], url: URL): () => Promise<PhysicsBuild> {
  const builds = new PromiseCache(
    async (file: URL) => new PhysicsBuild(flavour, await WebAssembly.compile(await download(file))),
  );
  return () => builds.get(url);
}
