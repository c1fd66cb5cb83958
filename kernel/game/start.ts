import type { Tree } from '../data/data.js';

/** What a run starts from. */
export interface Start {
  readonly seed: number;
  /** How many are present from the start, or the data of each. */
  readonly players: number | readonly Readonly<Tree>[];
  readonly params: Readonly<Tree>;
  /** A save, in base64. */
  readonly saved?: string;
}

/** What the game's `save.write` gave, and at which version. */
export interface SavedData {
  readonly version: number;
  readonly data: unknown;
}

export function countPlayers({ players }: Pick<Start, 'players'>): number {
  return typeof players === 'number' ? players : players.length;
}
