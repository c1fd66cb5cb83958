// Adds to the methods of Rapier's classes, and lists what its callbacks visit.
import type { Rapier } from '../../world/world.js';

type AnyFunction = (...args: never[]) => unknown;
type MethodName<T> = { [Key in keyof T]: T[Key] extends AnyFunction ? Key : never }[keyof T] & string;
type ArgsOf<Member> = Parameters<Extract<Member, AnyFunction>>;
type ResultOf<Member> = ReturnType<Extract<Member, AnyFunction>>;

/** Replaces each named method with `around`. `proceed` calls the original with `args`, which may be changed first. */
export function wrap<T extends object, Name extends MethodName<T>>(
  prototype: T,
  names: readonly Name[],
  around: (self: T, args: ArgsOf<T[Name]>, proceed: () => ResultOf<T[Name]>, name: Name) => unknown,
): void {
  for (const name of names) {
    const original = prototype[name] as AnyFunction;
    Reflect.set(prototype, name, function (this: T, ...args: ArgsOf<T[Name]>) {
      return around(this, args, () => Reflect.apply(original, this, args), name);
    });
  }
}

/** Runs `check` before each named method. */
export function before<T extends object, Name extends MethodName<T>>(
  prototype: T,
  names: readonly Name[],
  check: (self: T, args: ArgsOf<T[Name]>, name: Name) => void,
): void {
  wrap(prototype, names, (self, args, proceed, name) => {
    check(self, args, name);
    return proceed();
  });
}

/** Runs `notice` after each named method. */
export function after<T extends object, Name extends MethodName<T>>(
  prototype: T,
  names: readonly Name[],
  notice: (self: T, result: ResultOf<T[Name]>) => void,
): void {
  wrap(prototype, names, (self, _args, proceed) => {
    const result = proceed();
    notice(self, result);
    return result;
  });
}

export const keysOf = <T extends object>(record: T) => Object.keys(record) as (keyof T)[];

/** All that `search` passes to its callback. */
export function listed<Item = number>(search: (visit: (item: Item) => true) => void): Item[] {
  const items: Item[] = [];
  search((item) => {
    items.push(item);
    return true;
  });
  return items;
}

/** `Array.from` with a length does the same, several times more slowly. */
export function times<Item>(count: number, make: (index: number) => Item): Item[] {
  const items: Item[] = [];
  for (let index = 0; index < count; index++) items.push(make(index));
  return items;
}

export function collidersOf(body: Rapier.RigidBody): Rapier.Collider[] {
  return times(body.numColliders(), (index) => body.collider(index));
}

export function impulseJointsOf(world: Rapier.World, { handle }: Rapier.RigidBody): Rapier.ImpulseJoint[] {
  const handles = listed((visit) => world.impulseJoints.forEachJointHandleAttachedToRigidBody(handle, visit));
  return handles.map((joint) => world.getImpulseJoint(joint));
}
