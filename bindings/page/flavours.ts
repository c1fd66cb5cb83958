// The Vite plugin replaces this file with one that names only the game's own flavour, so no other is shipped.
import type { PhysicsFlavour } from '../../kernel/game/game.js';
import type { PhysicsBuild } from '../../kernel/physics/build.js';

export const flavours: Partial<
  Record<PhysicsFlavour, () => Promise<{ loadPhysics(): Promise<PhysicsBuild> }>>
> = {
  simd: () => import('../worker/rapier-simd.js'),
  scalar: () => import('../worker/rapier-scalar.js'),
};
