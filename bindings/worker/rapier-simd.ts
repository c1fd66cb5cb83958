import * as flavour from '#generated/rapier-simd.js';
import { physicsLoader } from './physics-loader.js';

export const loadPhysics = physicsLoader(
  flavour,
  new URL('../../../generated/rapier-simd.wasm', import.meta.url),
);
