// Nothing in the language tells a Proxy from its target, and asking each index of an array for its flags is slow. So the
// sandbox puts these in place of the calls that make such things, and the state's guard asks what they have seen.

export const proxies = new WeakSet<object>();
export const redefinedArrays = new WeakSet<object>();
/** How many properties the rules have defined, in any simulation. */
export const definitions = { count: 0 };

export const watchedProxy = new Proxy(Proxy, {
  construct(NativeProxy, [target, handler]) {
    const proxy = new NativeProxy(target, handler);
    proxies.add(proxy);
    return proxy;
  },
});

/** Wraps `Object.defineProperty` or one of its relatives. */
export function watched(define: (...args: never[]) => unknown) {
  return (...args: never[]): unknown => {
    const [target]: unknown[] = args;
    definitions.count++;
    if (Array.isArray(target)) redefinedArrays.add(target);
    return define(...args);
  };
}
