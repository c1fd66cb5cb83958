// The Vite plugin replaces this file with the bundled game.
import { UsageError } from '../../kernel/data/errors.js';
import type { GameFactory } from '../../kernel/game/game-module.js';
import type { PhysicsBuild } from '../../kernel/physics/build.js';

interface LinkedGame {
  readonly factory: GameFactory;
  readonly digest: string;
  readonly assetUrls: Readonly<Record<string, string>>;
  /** Of the assets and Rapier's binary together. */
  readonly downloadBytes: number;
  readonly loadPhysics?: () => Promise<PhysicsBuild>;
}

export function linkedGame(): LinkedGame {
  throw new UsageError(
    "no game is linked; in vite.config, add sametick({ game: 'src/game.ts' }) from 'sametick/vite' to plugins",
  );
}
