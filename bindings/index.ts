import { platform } from '#platform';
import type { Game } from '../kernel/game/game.js';
import { createSimOn, type Sim, type SimOptions } from '../kernel/sim.js';
import type { Parts } from '../kernel/world/world.js';

export { type Difference, diffDumps } from '../kernel/data/diff.js';
export { GameError, SaveError, UsageError } from '../kernel/data/errors.js';
export * from '../kernel/game/api.js';
export type { Dump } from '../kernel/game/dump.js';
export {
  describe,
  type Game,
  type GameDescription,
  type LoadContext,
  type ObservedOf,
  type PartsOf,
  type WorldOf,
} from '../kernel/game/game.js';
export type { Chart, World } from '../kernel/game/world.js';
export type { InputOf } from '../kernel/input/input.js';
export type {
  Character,
  CharacterContact,
  CharacterOptions,
  PidOptions,
} from '../kernel/physics/controllers/controllers.js';
export type { ContactForce } from '../kernel/physics/corrections/contact-forces.js';
export type { Sim, SimOptions, Snapshot } from '../kernel/sim.js';
export type { Expectation } from '../kernel/tape/expect.js';
export type { Tape, TapeEntry, TapeSource } from '../kernel/tape/format.js';
export { formatTape } from '../kernel/tape/write.js';
export type { GameEvent } from '../kernel/timeline/events.js';
export type { SaveSource } from '../kernel/timeline/save.js';
export type { Gltf, GltfNode, Quat, Vec3 } from '../kernel/world/assets.js';
export type { WorldBuffer } from '../kernel/world/buffer-schema.js';
export type { Collision, Entity, Parts, Pose, Rapier, Spawn } from '../kernel/world/world.js';

/** Starts a simulation that the caller steps. Any number can run side by side. */
export function createSim<P extends Parts, Observed>(
  game: Game<P, Observed>,
  options?: SimOptions<NoInfer<P>>,
): Promise<Sim<P, Observed>> {
  return createSimOn(platform, game, options);
}
