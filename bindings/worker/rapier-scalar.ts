import * as flavour from '#generated/rapier-scalar.js';
import { physicsLoader } from './physics-loader.js';

export const loadPhysics = physicsLoader(
  flavour,
  new URL('../../../generated/rapier-scalar.wasm', import.meta.url),
);
