import { UsageError } from '../../kernel/data/errors.js';
import type { Platform } from '../../kernel/timeline/start.js';
import { flavours } from './flavours.js';

/** For `createSim` in a browser. */
export const platform: Platform = {
  async loadPhysics(flavour) {
    const module = await flavours[flavour]?.();
    if (!module)
      throw new UsageError(
        `this build holds no ${flavour} physics, because the game given to the Vite plugin does not use it`,
      );
    return module.loadPhysics();
  },
  readAsset: ({ path }) =>
    Promise.reject(
      new UsageError(
        `in a browser, the Vite plugin prepares assets such as ${path}; run this game with start() from sametick/page`,
      ),
    ),
};
