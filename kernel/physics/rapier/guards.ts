// Every method that a game can call on a Rapier wrapper is checked first, so that no mistake ends in a bare trap.
import type { Kind } from '#generated/rapier-signatures.js';
import { messageOf, show } from '../../data/errors.js';
import { ALIASES } from './aliases.js';
import { findBadNumber, isNegative, isRotation, isVector, NEVER_NEGATIVE, ROTATION } from './arguments.js';
import type { RapierInstance } from './instance.js';
import { prototypeOf, type SetName, type Wrapper } from './internals.js';
import { METHODS, type Method, type Parameter } from './methods.js';
import type { Owner } from './owner.js';
import { checkShape, FOREIGN } from './shapes.js';

type Callable = (this: object, ...args: unknown[]) => unknown;

const WRITES: Kind[] = ['write', 'searchAndWrite', 'property'];
const SEARCHES: Kind[] = ['search', 'searchAndWrite', 'listHits', 'listPairs'];
/** Their callbacks run after the call, on a list of its hits, so they may change the world. */
const LISTS: Kind[] = ['list', 'listHits', 'listPairs'];
const MAY_BE_INFINITE = /^max(Toi|Dist)|^(min|max|maxForce)$/;

/** Returns the end of a sentence that says what is wrong with an argument, if anything is. */
type Check = (value: unknown, owner: Owner) => string | undefined;

const expecting =
  (expected: string, isValid: (value: unknown, owner: Owner) => boolean): Check =>
  (value, owner) =>
    isValid(value, owner) ? undefined : ` must be ${expected}, got ${show(value)}`;

const living =
  (set: SetName, expected: string): Check =>
  (value, owner) =>
    value && owner.handles[set].get((value as Wrapper).handle) === value
      ? undefined
      : ` must be a living ${expected}`;

const member = (
  name: 'RigidBodyType' | 'CoefficientCombineRule' | 'MotorModel' | 'JointAxis' | 'SoftBodySolver',
) =>
  expecting(
    `a member of rapier.${name}`,
    (value, { rapier }) => typeof value === 'number' && value in rapier[name],
  );

const CHECKS: Record<string, Check> = {
  Vector: expecting('a vector { x, y, z } of finite numbers', isVector),
  Rotation: expecting(ROTATION, isRotation),
  number: expecting('a finite number', Number.isFinite),
  function: expecting('a function', (value) => typeof value === 'function'),
  RigidBody: living('bodies', 'body of this world, such as world.body(entity)'),
  Collider: living('colliders', 'collider of this world, such as world.body(entity).collider(0)'),
  SoftBody: living('softBodies', 'soft body of this world'),
  ImpulseJoint: living('impulseJoints', 'impulse joint of this world'),
  MultibodyJoint: living('multibodyJoints', 'multibody joint of this world'),
  RigidBodyType: member('RigidBodyType'),
  CoefficientCombineRule: member('CoefficientCombineRule'),
  MotorModel: member('MotorModel'),
  JointAxis: member('JointAxis'),
  SoftBodySolver: member('SoftBodySolver'),
  JointData: (value, { rapier }) =>
    value instanceof rapier.JointData ? findBadNumber({ ...value, limits: undefined }) : ` ${FOREIGN}`,
  Shape(value, { rapier }) {
    checkShape(rapier, value);
    return findBadNumber(value);
  },
};

const checkLimit = expecting('a number', (value) => typeof value === 'number' && !Number.isNaN(value));
const checkSign = expecting('at least 0', (value) => !isNegative(value));
const checkNumbers: Check = (value) => findBadNumber(value);

function checkOf({ name, type }: Parameter): Check {
  const check = type === 'number' && MAY_BE_INFINITE.test(name) ? checkLimit : (CHECKS[type] ?? checkNumbers);
  if (!NEVER_NEGATIVE.has(name)) return check;
  return (value, owner) => check(value, owner) ?? checkSign(value, owner);
}

/** Rapier's panics carry no message, and what follows one is noise. */
export function explainTrap(error: unknown, call: string): Error | undefined {
  if (error instanceof WebAssembly.RuntimeError)
    return new Error(
      `Rapier could not carry out ${call}; check its arguments, and that every size and mass is positive and every position moderate`,
    );
  if (/recursive use of an object/.test(messageOf(error)))
    return new Error(
      `${call} cannot run inside this callback, because Rapier has the world borrowed; use world.entityOf, world.kind, world.pose or components there`,
    );
  return undefined;
}

function guard(instance: RapierInstance, call: string, method: Method, original: Callable): Callable {
  const { kind, parameters } = method;
  const name = call.slice(call.indexOf('.') + 1);
  const checks = parameters.map(checkOf);
  const writes = WRITES.includes(kind);
  // Scene queries bring the search tree up to date by themselves.
  const readsContacts = SEARCHES.includes(kind) && name.includes('Pair');
  const listAt = LISTS.includes(kind) ? parameters.findIndex(({ type }) => type === 'function') : -1;

  return function guarded(...args) {
    if (instance.trusted) return original.apply(this, args);
    if (name === 'isValid') return instance.owner?.holds(this) ?? false;
    const owner = instance.ownerFor(this, call);
    if (kind === 'internal')
      throw new Error(`${call} is internal to Rapier; use the methods of world.physics instead`);
    if (kind === 'alias') return ALIASES[call]?.(owner.world, ...(args as never[]));
    if (writes) owner.beforeWrite(call);

    const failures: unknown[] = [];
    for (let index = 0; index < parameters.length; index++) {
      const parameter = parameters[index] as Parameter;
      const value = args[index];
      if (value == null && parameter.optional) continue;
      const problem = (checks[index] as Check)(value, owner);
      if (problem) throw new Error(`${owner.nameOf(this)}${call}: ${parameter.name}${problem}`);
      if (parameter.type === 'function' && index !== listAt)
        args[index] = lendTo(instance, call, value as Callable, failures);
    }
    const visit = listAt < 0 ? undefined : (args[listAt] as (hit: unknown) => unknown);
    const hits: object[] = [];
    if (visit) args[listAt] = (hit: object) => hits.push(hit) > 0;
    if (readsContacts) owner.beforeReadingContacts();

    let result: unknown;
    instance.trusted = true;
    try {
      result = original.apply(this, args);
      if (writes) owner.afterWrite(this, name);
      // A PID controller changes the body that it is given.
      if (writes && parameters[0]?.type === 'RigidBody' && name.startsWith('apply'))
        owner.afterWrite(args[0] as object, name);
    } catch (error) {
      throw owner.fail(error, call);
    } finally {
      instance.trusted = false;
    }
    if (failures.length > 0) throw failures[0];
    for (const hit of hits) {
      const part = (hit as { collider?: unknown } | null)?.collider;
      if (!hit || !owner.holds(typeof part === 'object' && part ? part : hit)) continue;
      if (visit?.(hit) === false && kind === 'listHits') break;
    }
    return result;
  };
}

/** Wraps a game's callback that runs inside Rapier, which would swallow what it throws. */
export function lendTo<Args extends unknown[]>(
  instance: RapierInstance,
  call: string,
  callback: (...args: Args) => unknown,
  failures: unknown[],
) {
  return (...args: Args): unknown => {
    if (failures.length > 0) return false;
    const outer = instance.borrowedBy;
    instance.trusted = false;
    instance.borrowedBy = call;
    try {
      return callback(...args);
    } catch (error) {
      failures.push(error);
      return false;
    } finally {
      instance.trusted = true;
      instance.borrowedBy = outer;
    }
  };
}

const GETTER: Method = { kind: 'read', parameters: [] };

export function installGuards(instance: RapierInstance): void {
  for (const [className, methods] of METHODS) {
    const prototype = prototypeOf(instance.rapier, className);
    for (const [name, property] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
      if (name === 'constructor' || name === 'userData' || name.startsWith('_')) continue;
      const call = `${className}.${name}`;
      const method = methods.get(name);
      if (property.get) property.get = guard(instance, call, GETTER, property.get);
      if (property.set)
        property.set = guard(
          instance,
          call,
          { kind: 'property', parameters: method?.parameters ?? [] },
          property.set,
        );
      if (property.value) {
        if (!method) throw new Error(`classify ${call} in kernel/physics/rapier/methods.ts`);
        property.value = guard(instance, call, method, property.value);
        // So that `body.mass = 5` is an error.
        property.writable = false;
      }
      Object.defineProperty(prototype, name, property);
    }
  }
  Object.freeze(instance.rapier);
}
