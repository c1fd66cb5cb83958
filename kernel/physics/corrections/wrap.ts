type Method = (...args: never[]) => unknown;
type MethodName<T> = { [Key in keyof T]: T[Key] extends Method ? Key : never }[keyof T] & string;

/** Replaces each named method with `around`, which is given the original as `proceed`. */
export function wrap<T extends object>(
  prototype: T,
  names: readonly MethodName<T>[],
  around: (self: T, args: unknown[], proceed: () => unknown, name: MethodName<T>) => unknown,
): void {
  const methods = prototype as Record<string, (this: T, ...args: unknown[]) => unknown>;
  for (const name of names) {
    const original = methods[name] as (typeof methods)[string];
    methods[name] = function (...args) {
      return around(this, args, () => original.apply(this, args), name);
    };
  }
}

/** Runs `check` before each named method, with its arguments. */
export function before<T extends object>(
  prototype: T,
  names: readonly MethodName<T>[],
  check: (self: T, ...args: never[]) => void,
): void {
  wrap(prototype, names, (self, args, proceed) => {
    check(self, ...(args as never[]));
    return proceed();
  });
}

/** Runs `notice` after each named method. */
export function after<T extends object>(
  prototype: T,
  names: readonly MethodName<T>[],
  notice: (self: T, result: unknown) => void,
): void {
  wrap(prototype, names, (self, _args, proceed) => {
    const result = proceed();
    notice(self, result);
    return result;
  });
}

export function collidersOf<Collider>(body: { numColliders(): number; collider(index: number): Collider }) {
  return Array.from({ length: body.numColliders() }, (_, index) => body.collider(index));
}
