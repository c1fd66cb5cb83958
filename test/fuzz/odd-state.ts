// Seeded edits that put odd values in a game's state, and a description that shows any change to them.

/** Give these to the game as its params, so that the state can hold parts of them. */
export const ODD_PARAMS = { weapons: [{ damage: 1 }, { damage: 1 }, { damage: 2, tags: ['far'] }] };

const PLAIN = [0, -0, 1.5, 5e-324, Infinity, -Infinity, '', '\ud800', 'undefined', null, undefined, true];
const KEYS = ['a', 'b', '0', '7', '-1', 'constructor', '__proto__', 'length', 'toJSON', ''];
const INDICES = [0, 1, 2, 5, 40, 2 ** 31];

const pick = (world, list) => list[Math.floor(world.random() * list.length)];
const isObject = (value) => typeof value === 'object' && value !== null;

function objectsIn(value) {
  if (!isObject(value)) return [];
  return [value, ...(ArrayBuffer.isView(value) ? [] : Object.values(value).flatMap(objectsIn))];
}

/** The frozen objects that the world hands out. */
const lent = (world) => [
  ...objectsIn(world.params),
  ...objectsIn(world.assets),
  ...objectsIn(world.input(0)),
  world.players,
];

/** What snapshots and checkpoints must keep exactly. */
const KEPT = [
  (world) => pick(world, PLAIN),
  (world) => pick(world, lent(world)),
  () => [],
  () => new Array(3),
  () => ({ b: 1, a: 2 }),
  () => Object.create(null),
  () => Object.freeze({ open: [1], shut: Object.freeze(['frozen', 'same']) }),
  (world) => pick(world, [Int8Array, Uint8ClampedArray, Float32Array, Float64Array]).of(-0, 1.5, 300),
];

const twice = (value) => [value, value];

/** What must be refused by path, with the end of that path and the reason. */
export const REFUSED = [
  [
    '.b is a getter',
    () => ({
      get b() {
        return 1;
      },
    }),
  ],
  ['.b is not enumerable', () => Object.defineProperty({}, 'b', { value: 1 })],
  ['.b is read-only', () => Object.defineProperty({ b: 1 }, 'b', { writable: false })],
  ['.Symbol(b) has a symbol', () => ({ [Symbol('b')]: 1 })],
  ['.Symbol(b) has a symbol', () => Object.assign([1], { [Symbol('b')]: 1 })],
  ['.-1 is a key on an array', () => Object.assign([1], { [-1]: 1 })],
  ['.b is a key on an array', () => Object.assign(new Array(2), { 1: 1, b: 1 })],
  ['.b is a key on an array', () => Object.assign(new Uint8Array(2), { b: 1 })],
  [' is sealed', () => Object.seal({ b: 1 })],
  [' is a view', () => new Uint8Array(4).subarray(1)],
  ['[1] is an alias', () => twice({})],
  ['[1].open is an alias', () => twice(Object.freeze({ open: [] }))],
  [' is a Proxy', () => new Proxy({}, {})],
  [' is a Proxy', () => new Proxy([1], {})],
  ['.0 is a getter', () => Object.defineProperty([1], 0, { get: () => 1 })],
  ['.1 is read-only', () => Object.defineProperties([1, 2], { 1: { writable: false } })],
  [' is a bigint', () => 1n],
] as const;

/** Makes one edit somewhere in `world.state.odd`. */
export function oddStep(world) {
  world.state.odd ??= {};
  const open = objectsIn(world.state.odd).filter(
    (value) => Object.isExtensible(value) && !ArrayBuffer.isView(value),
  );
  const parent = pick(world, open);
  const key = pick(world, Array.isArray(parent) ? INDICES : KEYS);
  if (world.random() < 0.2) delete parent[pick(world, Object.keys(parent))];
  else {
    const value = pick(world, KEPT)(world);
    Object.defineProperty(parent, key, { value, writable: true, enumerable: true, configurable: true });
  }
}

/** All that a game could find out about `world.state.odd`, which is more than the hash covers. */
export function describeOdd(world) {
  const known = lent(world);
  const describe = (value) => {
    if (!isObject(value))
      return Object.is(value, -0) ? '-0' : `${typeof value} ${JSON.stringify(String(value))}`;
    if (known.includes(value)) return `#${known.indexOf(value)}`;
    known.push(value);
    const kind = Object.getPrototypeOf(value)?.constructor.name ?? 'bare';
    const frozen = !ArrayBuffer.isView(value) && Object.isFrozen(value);
    const fields = Object.getOwnPropertyNames(value).map((key) => `${key}: ${describe(value[key])}`);
    return `${frozen ? 'frozen ' : ''}${kind} { ${fields.join(', ')} }`;
  };
  return describe(world.state.odd);
}
