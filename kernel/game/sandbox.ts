// While game code runs, the host's sources of difference are swapped for exact ones or for errors.
// Properties are patched in place: replacing the Math object slows the host's own maths.
import { exactFunctions } from '../data/maths.js';

type Holder = Record<string, unknown>;
interface Patch {
  holder: Holder;
  key: string;
  value: unknown;
  original?: unknown;
}

const USE_TICKS = 'use world.tick and world.dt';
const USE_CHARTS = "use a chart's `after`, or count ticks in world.state";

let patches: Patch[] | undefined;
let randomSource: (() => number) | undefined;

function refuse(name: string, fix: string): () => never {
  return () => {
    throw new Error(`${name} is not deterministic; ${fix}`);
  };
}

function random(): number {
  return randomSource ? randomSource() : Math.random();
}

function listPatches(): Patch[] {
  const host = globalThis as unknown as Record<string, Holder | undefined>;
  const wallClock = refuse('new Date()', USE_TICKS);
  const datesWithoutClock = new Proxy(Date, {
    apply: wallClock,
    construct: (target, args, subclass) =>
      args.length > 0 ? Reflect.construct(target, args, subclass) : wallClock(),
  });
  const timers = ['setTimeout', 'setInterval', 'setImmediate', 'requestAnimationFrame', 'queueMicrotask'];
  const groups: [object | undefined, Holder][] = [
    [Math, { ...exactFunctions(), random }],
    [Date, { now: refuse('Date.now()', USE_TICKS) }],
    [host.performance, { now: refuse('performance.now()', USE_TICKS) }],
    [
      host.crypto,
      Object.fromEntries(
        ['getRandomValues', 'randomUUID'].map((name) => [
          name,
          refuse(`crypto.${name}()`, 'use world.random()'),
        ]),
      ),
    ],
    [
      host,
      {
        Date: datesWithoutClock,
        ...Object.fromEntries(timers.map((name) => [name, refuse(`${name}()`, USE_CHARTS)])),
      },
    ],
  ];
  return groups.flatMap(([holder, values]) =>
    Object.entries(values).flatMap(([key, value]) =>
      holder && key in holder ? [{ holder: holder as Holder, key, value }] : [],
    ),
  );
}

/** Runs `work` with exact maths, no clocks, and `source` behind `Math.random`. */
export function sandboxed<T>(source: () => number, work: () => T): T {
  const outer = randomSource;
  patches ??= listPatches();
  randomSource = source;
  if (!outer)
    for (const patch of patches) {
      patch.original = patch.holder[patch.key];
      patch.holder[patch.key] = patch.value;
    }
  try {
    return work();
  } finally {
    randomSource = outer;
    if (!outer) for (const patch of patches) patch.holder[patch.key] = patch.original;
  }
}

/** A `Math` that is exact whenever it is called. A bundled game sees this one. */
export function exactMath(): Math {
  const own = Object.getOwnPropertyNames(Math).map((key) => [key, (Math as unknown as Holder)[key]]);
  return { ...Object.fromEntries(own), ...exactFunctions(), random };
}
