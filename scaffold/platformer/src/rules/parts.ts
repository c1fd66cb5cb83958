// What the game declares, in one place, so that each file of rules can name its type.
import { button, gltf, stick, type World } from 'sametick';
import type { AnyStateMachine } from 'xstate';

export const HEARTS = 3;

export const assets = {
  morning: gltf(new URL('../levels/morning.glb', import.meta.url)),
  evening: gltf(new URL('../levels/evening.glb', import.meta.url)),
};
export const LEVELS = Object.keys(assets) as (keyof typeof assets)[];

/** `step` counts along the way to the post box from 1. It is 0 off the way. */
type Ledge = { radius: number; step: number };

/** The custom properties of a node in a level file. A node without them is scenery. */
export type Marker =
  | { role: 'solid'; ledge?: Ledge }
  | { role: 'raft'; ledge: Ledge; by: [number, number, number]; seconds: number }
  | { role: 'crab'; ground: { x: number; z: number; reach: number } }
  | { role: 'letter' | 'flag' | 'postbox' };

/** What a saved game holds: the level, the last flag touched, and the names of the letters found. */
export type Progress = { level: number; flag: number; letters: string[] };
export const newGame = (): Progress => ({ level: 0, flag: 0, letters: [] });

export const input = { move: stick(), jump: button(), restart: button() };

export const params = { runSpeed: 7, jumpSpeed: 10.5, flapSpeed: 9, gravity: 28 };

export const state = () => ({
  progress: newGame(),
  hearts: HEARTS,
  letterCount: 0,
  levelTicks: 0,
  /** The level's tick at which the hero was last put at a flag. */
  returnedTick: 0,
  hero: {
    entity: 0,
    ledge: 0,
    vx: 0,
    vy: 0,
    vz: 0,
    airTicks: 0,
    jumpWishTicks: 0,
    safeTicks: 0,
    flapped: false,
  },
});

export const components = {
  /** The index of the level's node that the entity was made from. */
  placed: { node: 'i32' },
  ledge: { radius: 'f32', step: 'i32' },
  crab: { x: 'f32', z: 'f32', reach: 'f32', heading: 'f32' },
  flag: { order: 'i32' },
} as const;

export interface Parts {
  input: typeof input;
  params: typeof params;
  state: ReturnType<typeof state>;
  components: typeof components;
  assets: typeof assets;
  charts: Record<'crab' | 'round', AnyStateMachine>;
}
export type Coast = World<Parts>;
