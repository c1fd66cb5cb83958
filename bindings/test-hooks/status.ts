// The keys of `observe` and the names of commands that tools understand. See docs/testing.md.

export interface Point {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

export interface Status {
  readonly score: number;
  readonly targetScore: number | undefined;
  /** A finer measure than the score of how near the win is. */
  readonly progress: number;
  readonly won: boolean;
  readonly lost: boolean;
  /** False during a countdown or a title. */
  readonly playing: boolean;
  readonly player: Point | undefined;
}

/** Commands that start with this set a test up. Bots never send them. */
export const TEST_PREFIX = 'test:';
/** The button or command that begins a new round. */
export const RETRY = 'restart';

const numberOr = <T>(value: unknown, otherwise: T) => (typeof value === 'number' ? value : otherwise);

export function statusOf(observed: unknown): Status {
  const { score, targetScore, progress, won, lost, playing, player } = (observed ?? {}) as Record<
    string,
    unknown
  >;
  const { x, y, z } = (player ?? {}) as Record<string, unknown>;
  return {
    score: numberOr(score, 0),
    targetScore: numberOr(targetScore, undefined),
    progress: numberOr(progress, 0),
    won: won === true,
    lost: lost === true,
    playing: playing !== false,
    player: typeof x === 'number' ? { x, y: numberOr(y, 0), z: numberOr(z, 0) } : undefined,
  };
}

export const distance = (a: Point, b: Point): number =>
  Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2 + (a.z - b.z) ** 2);
