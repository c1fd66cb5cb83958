import { running } from '../charts/scope.js';
import type { Entity, Parts } from '../world/world.js';
import type { World } from './world.js';

export interface ChartScope<P extends Parts = Parts> {
  readonly world: World<P>;
  /** 0 in the game's own chart. */
  readonly entity: Entity;
}

/** Inside a chart's guard, action or delay: the world, and the entity whose chart this is. */
export function chartScope<P extends Parts = Parts>(): ChartScope<P> {
  if (!running.scope) throw new Error("chartScope() works only inside a chart's guards, actions and delays");
  return running.scope as ChartScope<P>;
}
