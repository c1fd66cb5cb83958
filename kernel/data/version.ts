import { coreDigest } from './core.js';

/** Raised whenever the kernel's TypeScript changes what any game hashes to. */
const SIMULATION_VERSION = 2;

export const ENGINE = { simulation: SIMULATION_VERSION, core: coreDigest };
