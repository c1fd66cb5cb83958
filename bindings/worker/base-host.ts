import { GameError } from '../../kernel/data/errors.js';
import type { Dump } from '../../kernel/game/dump.js';
import type { GameDescription } from '../../kernel/game/game.js';
import type { Tape } from '../../kernel/tape/format.js';
import type { Frames } from '../../kernel/timeline/frames.js';
import type { LoadedGame, TimelineStart } from '../../kernel/timeline/start.js';
import type { Timeline } from '../../kernel/timeline/timeline.js';

export type Load = (onProgress?: (fraction: number) => void) => Promise<LoadedGame>;

export interface Failure {
  readonly message: string;
  readonly stack: string;
  readonly tick: number | null;
  /** Absent if the game failed before it had a run. */
  readonly tape: Tape | undefined;
}

export interface Update extends Frames {
  /** Set by the worker's outbox. */
  readonly end?: number;
  /** It answers an input. */
  readonly urgent?: boolean;
  /** Online: the moment to draw, in ticks. */
  readonly present?: number;
  /** Ticks before this one come from a tape or from an earlier pass, not from the devices. */
  readonly scriptedUntil: number;
  /** The time that each step took, if there were any. */
  readonly stepMs?: number | undefined;
  readonly failure?: Failure;
}

export interface Opened extends Update {
  readonly game?: GameDescription;
  readonly start?: TimelineStart;
}

export interface HostStats {
  readonly wasmBytes: number;
  /** What Rapier's allocator has given out, level geometry aside. */
  readonly heapBytes: number;
  readonly snapshotBytes: number;
  readonly entities: readonly (readonly [kind: string, count: number])[];
}

export function toFailure(message: string, error: unknown, tape?: Tape): Failure {
  const stack = (error instanceof Error && error.stack) || message;
  return { message, stack, tick: error instanceof GameError ? error.tick : null, tape };
}

/** What a page may ask of any host, local or online. */
export abstract class BaseHost {
  constructor(protected readonly load: Load) {}

  protected abstract get timeline(): Timeline;

  dump(): Dump {
    return this.timeline.engine.dump();
  }

  stats(): HostStats {
    const { engine } = this.timeline;
    return { ...engine.memory(), heapBytes: engine.report().allocatedBytes, entities: engine.census() };
  }
}
