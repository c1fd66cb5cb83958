// What `world.character` returns: Rapier's controller, which holds the settings, with the kernel's own movement.
import { show } from '../../../data/errors.js';
import type { Entity, Rapier } from '../../../world/world.js';
import { scale, type Vector, vector } from '../../geometry/vector.js';
import type { RapierNamespace } from '../../rapier/internals.js';
import type { CharacterController } from './actor.js';
import type { CharacterWorld } from './character-world.js';
import { move } from './move.js';
import { reshape } from './reshape.js';
import { INITIAL_STATE, type Touched } from './state.js';

export interface CharacterOptions {
  /** The gap kept around the collider. Default 0.02. */
  offset?: number;
  /** The highest ledge that it steps onto. Default 0: none. */
  stepHeight?: number;
  /** How far it follows the ground downwards. Default 0: not at all. */
  snapToGround?: number;
  /** The steepest slope that it stands on, in radians. Default 45 degrees. */
  maxSlope?: number;
  /** With a mass, it pushes dynamic bodies, and weighs on them. */
  mass?: number;
}

/** Where a character has met something. The normal points out of that thing. */
export interface CharacterContact {
  readonly entity: Entity;
  readonly point: Rapier.Vector;
  readonly normal: Rapier.Vector;
}

export interface Character extends Rapier.KinematicCharacterController {
  /** Slides the entity's first solid collider along what it meets, and moves its kinematic body there. Returns the way made.
   * What it stands on carries it in addition, and moving walls push it. */
  move(translation: Rapier.Vector): Rapier.Vector;
  /** Gives the collider another shape, with its feet where they are. Returns false, and changes nothing, if there is no room. */
  setShape(shape: Rapier.Shape): boolean;
  /** Whether the last move ended on the ground. */
  readonly grounded: boolean;
  /** What the last move ended on. */
  readonly ground: CharacterContact | null;
  /** The walls, ceilings, steep slopes and bodies that the last move ran into, in order, each collider once. */
  readonly hits: CharacterContact[];
  /** Whether something presses into it, and it has nowhere to go. */
  readonly crushed: boolean;
}

export const CHARACTER_OPTIONS = ['offset', 'stepHeight', 'snapToGround', 'maxSlope', 'mass'] as const;

export function createCharacter(
  physics: CharacterWorld,
  options: CharacterOptions,
): Character & CharacterController {
  for (const name of CHARACTER_OPTIONS) {
    const value = options[name];
    if (value !== undefined && !(typeof value === 'number' && value >= 0))
      throw new Error(`world.character: options.${name} must be a number of at least 0, got ${show(value)}`);
  }
  const { offset = 0.02, stepHeight, snapToGround, maxSlope, mass } = options;
  if (maxSlope !== undefined && maxSlope > Math.PI)
    throw new Error(
      `world.character: options.maxSlope is in radians, got ${maxSlope}; multiply degrees by Math.PI / 180`,
    );
  const { integrationParameters, broadPhase, narrowPhase, bodies, colliders } = physics.world;
  const character = new physics.rapier.KinematicCharacterController(
    offset,
    integrationParameters,
    broadPhase,
    narrowPhase,
    bodies,
    colliders,
  );
  if (stepHeight) character.enableAutostep(stepHeight, stepHeight / 2, false);
  if (snapToGround) character.enableSnapToGround(snapToGround);
  else character.disableSnapToGround();
  if (maxSlope !== undefined) {
    character.setMaxSlopeClimbAngle(maxSlope);
    character.setMinSlopeSlideAngle(maxSlope);
  }
  character.setApplyImpulsesToDynamicBodies(mass !== undefined);
  character.setCharacterMass(mass ?? null);
  return Object.assign(character as Character, { _state: INITIAL_STATE });
}

/** The game may change or keep what it is given. */
const copy = ({ x, y, z }: Vector): Rapier.Vector => vector(x + 0, y + 0, z + 0);

const contactOf = ({ entity, point, normal }: Touched): CharacterContact => ({
  entity,
  point: copy(point),
  normal: copy(normal),
});

/** Rapier counts the ground among a move's collisions. */
const collisionsOf = ({ _state: { hits, ground } }: CharacterController) =>
  ground ? [...hits, ground] : hits;

/** Rapier's own accessors report the last `move`, unless the game has called `computeColliderMovement` since. */
function reportMoves(rapier: RapierNamespace, owner: () => CharacterWorld): void {
  const { prototype } = rapier.KinematicCharacterController;
  const {
    computeColliderMovement,
    computedMovement,
    computedGrounded,
    numComputedCollisions,
    computedCollision,
  } = prototype;
  const methods: Partial<CharacterController> & ThisType<CharacterController> = {
    computeColliderMovement(...args) {
      computeColliderMovement.apply(this, args);
      const movement = copy(computedMovement.call(this));
      this._state = { ...INITIAL_STATE, manual: true, grounded: computedGrounded.call(this), movement };
    },
    computedMovement(target) {
      return Object.assign(target ?? {}, copy(this._state.movement));
    },
    computedGrounded() {
      return this._state.grounded;
    },
    numComputedCollisions() {
      return this._state.manual ? numComputedCollisions.call(this) : collisionsOf(this).length;
    },
    computedCollision(index, out = new rapier.CharacterCollision()) {
      if (this._state.manual) return computedCollision.call(this, index, out);
      const hit = collisionsOf(this)[index];
      if (!hit) return null;
      return Object.assign(out, {
        collider: owner().world.colliders.get(hit.collider),
        witness1: copy(hit.point),
        normal1: copy(hit.normal),
        witness2: copy(hit.point),
        normal2: copy(scale(hit.normal, -1)),
        translationDeltaApplied: copy(this._state.movement),
        translationDeltaRemaining: vector(0, 0, 0),
        toi: 0,
      });
    },
  };
  Object.assign(prototype, methods);
}

export function addCharacterHelpers(rapier: RapierNamespace, owner: () => CharacterWorld): void {
  const { prototype } = rapier.KinematicCharacterController;
  const { up } = prototype;
  reportMoves(rapier, owner);
  const members: Partial<Character> & ThisType<CharacterController> = {
    up() {
      return copy(up.call(this));
    },
    move(translation) {
      const { characters } = owner().controllers;
      return copy(move(characters.scene, characters.actorOf(this), copy(translation)));
    },
    setShape(shape) {
      const { characters } = owner().controllers;
      return reshape(characters.scene, characters.actorOf(this), shape);
    },
    get grounded() {
      return this._state.grounded;
    },
    get ground() {
      return this._state.ground && contactOf(this._state.ground);
    },
    get hits() {
      return this._state.hits.map(contactOf);
    },
    get crushed() {
      return this._state.crushed;
    },
  };
  Object.defineProperties(prototype, Object.getOwnPropertyDescriptors(members));
}
