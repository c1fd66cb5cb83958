// Every method that a game can call on a Rapier wrapper is checked first, so that no mistake ends in a bare trap.
import { signatures } from '#generated/rapier-signatures.js';
import { messageOf, show } from '../../data/errors.js';
import type { Physics } from '../physics.js';
import { checkShape, FOREIGN } from '../shapes.js';
import { findBadNumber, isRotation, isVector } from './arguments.js';
import type { RapierInstance } from './instance.js';

type Method = (this: object, ...args: unknown[]) => unknown;

interface Parameter {
  /** See tools/rapier-signatures.ts. */
  readonly code: string;
  readonly optional: boolean;
  readonly name: string;
}

const WRITES =
  /^(set|add|apply|reset|lock|restrict|enable|disable|sleep|wake|remove|create|recompute|configure|compute[A-Z]|update|propagate|combine|tear|cut|attach|detach|move|(linear|angular)Correction)/;
const SEARCHES = /^(cast|intersection|project|collidersWith|contactPair|computeCollider|updateVehicle|move)/;
/** Their callbacks run after the call, on a list of its hits, so they may change the world. */
const LISTS = /^(forEach|intersectionsWith|collidersWith|\w+PairsWith)/;
const MAY_BE_INFINITE = /^max(Toi|Dist)|^(min|max|maxForce)$/;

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

function problemWith(owner: Physics, { code, name }: Parameter, value: unknown): string | undefined {
  const expect = (valid: boolean, expected: string) =>
    valid ? undefined : ` must be ${expected}, got ${show(value)}`;
  if (code === 'v') return expect(isVector(value), 'a vector { x, y, z } of finite numbers');
  if (code === 'q') return expect(isRotation(value), 'a rotation { x, y, z, w } of finite numbers');
  if (code === 'n')
    return expect(
      Number.isFinite(value) || (MAY_BE_INFINITE.test(name) && Math.abs(value as number) === Infinity),
      'a finite number',
    );
  if (code === 'f') return expect(typeof value === 'function', 'a function');
  if (code === 'w')
    return typeof value === 'object' && value && owner.holds(value)
      ? undefined
      : ' must be a living body or collider of this world, such as world.body(entity)';
  if (code === 'j' && !(value instanceof owner.rapier.JointData)) return ` ${FOREIGN}`;
  if (code === 's') checkShape(owner.rapier, value);
  return findBadNumber(value);
}

function guard(
  instance: RapierInstance,
  className: string,
  name: string,
  parameters: Parameter[],
  original: Method,
  writes: boolean,
): Method {
  const call = `${className}.${name}`;
  const searches = SEARCHES.test(name) && className !== 'Collider';
  const listAt = LISTS.test(name)
    ? parameters.findIndex(({ code, optional }) => code === 'f' && !optional)
    : -1;
  const stoppable = !/^forEach|Pairs/.test(name);

  return function guarded(...args) {
    if (instance.trusted) return original.apply(this, args);
    const { owner } = instance;
    const held = owner?.holds(this) ?? false;
    if (name === 'isValid') return held;
    if (!owner || !held)
      throw new Error(
        `${call}: this ${className} was removed, rolled back or made elsewhere; keep the entity, and ask the world for its body in each tick`,
      );
    if (writes) owner.beforeWrite(call);

    const failures: unknown[] = [];
    for (let index = 0; index < parameters.length; index++) {
      const parameter = parameters[index] as Parameter;
      const value = args[index];
      if (value == null && (parameter.optional || parameter.code === '_')) continue;
      const problem = problemWith(owner, parameter, value);
      if (problem) throw new Error(`${owner.nameOf(this)}${call}: ${parameter.name}${problem}`);
      if (parameter.code === 'f' && index !== listAt)
        args[index] = lendTo(instance, call, value as Method, failures);
    }
    const visit = listAt < 0 ? undefined : (args[listAt] as (hit: unknown) => unknown);
    const hits: object[] = [];
    if (visit) args[listAt] = (hit: object) => hits.push(hit) > 0;
    if (searches) owner.beforeSearch();

    let result: unknown;
    instance.trusted = true;
    try {
      result = original.apply(this, args);
      if (writes) owner.afterWrite(this, name);
    } catch (error) {
      throw owner.fail(error, call);
    } finally {
      instance.trusted = false;
    }
    if (failures.length > 0) throw failures[0];
    for (const hit of hits) {
      const part = (hit as { collider?: unknown } | null)?.collider;
      if (!hit || !owner.holds(typeof part === 'object' && part ? part : hit)) continue;
      if (visit?.(hit) === false && stoppable) break;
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

function parse(signature: string): Parameter[] {
  return signature
    .split(' ')
    .filter(Boolean)
    .map((word) => ({
      code: word.charAt(0).toLowerCase(),
      optional: /^[A-Z]/.test(word),
      name: word.slice(1),
    }));
}

export function installGuards(instance: RapierInstance): void {
  const classes = instance.rapier as unknown as Record<string, { prototype: object } | undefined>;
  for (const [className, methods] of Object.entries(signatures)) {
    const prototype = classes[className]?.prototype ?? {};
    for (const [name, property] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
      if (name === 'constructor' || name.startsWith('_') || name === 'userData') continue;
      const signature = name === 'move' ? 'vtranslation' : methods[name];
      if (signature !== undefined)
        property.value = guard(
          instance,
          className,
          name,
          parse(signature),
          property.value,
          WRITES.test(name),
        );
      if (property.get) property.get = guard(instance, className, name, [], property.get, false);
      if (property.set) property.set = guard(instance, className, name, parse('_value'), property.set, true);
      Object.defineProperty(prototype, name, property);
    }
  }
}
