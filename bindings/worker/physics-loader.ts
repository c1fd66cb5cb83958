import { PhysicsBuild } from '../../kernel/physics/build.js';
import { download } from './download.js';

export function physicsLoader(flavour: PhysicsBuild['flavour'], url: URL): () => Promise<PhysicsBuild> {
  let build: Promise<PhysicsBuild> | undefined;
  return () =>
    (build ??= download(url).then(
      async (bytes) => new PhysicsBuild(flavour, await WebAssembly.compile(bytes)),
    ));
}
