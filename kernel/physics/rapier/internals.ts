// The private members of Rapier 0.21.0 that the kernel relies on. test/kernel/rapier-facts.test.ts holds it to them.
import type { Rapier } from '../../world/world.js';

/** A wasm-bindgen object: a pointer into the heap. */
export interface Raw {
  __wbg_ptr: number;
  free(): void;
}

export interface Wrapper {
  readonly handle: number;
}

/** Where a wasm-bindgen object lies in the heap, in 4-byte words. */
export const addressOf = (raw: unknown): number => (raw as Raw).__wbg_ptr >>> 2;

/** The private fields that snapshots save of a controller. `_state` is the kernel's own, on a character or a vehicle. */
export const CONTROLLER_SETTINGS = ['_applyImpulsesToDynamicBodies', '_characterMass', '_state'];
export const CONTROLLER_POINTERS = ['raw', 'rawCharacterCollision'];

/** What the constructors of a body and a collider assign. */
export const WRAPPER_FIELDS = ['handle', 'rawSet', 'colliderSet', '_parent'];

export const SETS = ['bodies', 'colliders', 'impulseJoints', 'multibodyJoints', 'softBodies'] as const;
export type SetName = (typeof SETS)[number];

export type RapierNamespace = typeof Rapier;

export const prototypeOf = (rapier: RapierNamespace, className: string): object =>
  Reflect.get(rapier, className).prototype;

const handleFloat = new Float64Array(1);
const handleWords = new Uint32Array(handleFloat.buffer);

/** A handle is an index and a generation, packed into the bits of a float. */
export function indexOfHandle(handle: number): number {
  handleFloat[0] = handle;
  return handleWords[0] as number;
}
