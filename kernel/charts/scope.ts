import type { Entity } from '../world/world.js';

/** Whose chart is in mid-transition, for `chartScope()`. */
export const running: { scope: { world: object; entity: Entity } | undefined } = { scope: undefined };
