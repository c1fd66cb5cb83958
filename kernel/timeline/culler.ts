import type { Engine } from '../game/engine.js';
import type { TickEntry } from '../input/log.js';
import type { Entity } from '../world/world.js';

/** Steps a client's engine: the whole world for a confirmed tick, and what is near its player for the others. */
export class Culler {
  /** The moving entities that were far at the last confirmed tick. */
  far: readonly Entity[] = [];
  /** Called with the whole world at a confirmed tick. */
  onConfirmed: (() => void) | undefined;

  constructor(
    readonly engine: Engine,
    readonly player: number,
  ) {}

  step(entry: TickEntry, confirmed: number): void {
    const { engine } = this;
    const { tick } = engine;
    if (tick === confirmed) this.far = engine.cull(this.player);
    engine.step(entry);
    if (tick < confirmed) this.onConfirmed?.();
  }
}
