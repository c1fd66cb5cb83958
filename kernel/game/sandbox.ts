// While game code runs, the host's sources of difference are swapped for exact ones or for errors.
// Properties are patched in place: replacing the Math object slows the host's own maths.

import type { Tree } from '../data/data.js';
import { exactFunctions } from '../data/maths.js';
import { watched, watchedProxy } from '../data/reflection.js';
import { readGlobals, writeGlobals } from './patch-globals.js';
import { type PatchedMath, readMath, writeMath } from './patch-math.js';

interface Patch {
  holder: Tree;
  key: string;
  value: unknown;
  original?: unknown;
}

/** What stands behind `Math.random` and the clocks. */
interface RandomAndTime {
  random(): number;
  readonly timeMs: number;
}

const USE_CHARTS = "use a chart's `after`, or count ticks in world.state";
/** A loop that waits for the clock would never end. */
const MAX_CLOCK_READS = 5_000_000;

let patches: Patch[] | undefined;
let globalsPatch: Tree | undefined;
let mathPatch: PatchedMath | undefined;
let current: RandomAndTime | undefined;
let clockReads = 0;

function refuse(name: string, fix: string): () => never {
  return () => {
    throw new Error(`${name} is not deterministic; ${fix}`);
  };
}

function random(): number {
  return current ? current.random() : Math.random();
}

function now(): number {
  if (current && ++clockReads > MAX_CLOCK_READS)
    throw new Error(
      `the clock was read ${MAX_CLOCK_READS} times in one tick, in which it stands still; limit the loop by a count, not by time`,
    );
  return current?.timeMs ?? 0;
}

function gameGlobals(): Tree {
  const gameDate = new Proxy(Date, {
    apply: refuse('Date()', 'use Date.now(), which gives game time'),
    construct: (target, args, subclass) =>
      Reflect.construct(target, args.length > 0 ? args : [now()], subclass),
  });
  const refusals = Object.keys(readGlobals()).map((key) => [key, refuse(`${key}()`, USE_CHARTS)]);
  return { ...Object.fromEntries(refusals), Date: gameDate, Proxy: watchedProxy };
}

function listPatches(): Patch[] {
  const host = globalThis as unknown as Record<string, Tree | undefined>;
  const all = [
    { holder: Date, key: 'now', value: () => Math.floor(now()) },
    { holder: host.performance, key: 'now', value: now },
    ...['getRandomValues', 'randomUUID'].map((key) => ({
      holder: host.crypto,
      key,
      value: refuse(`crypto.${key}()`, 'use world.random()'),
    })),

    { holder: Object, key: 'defineProperty', value: watched(Object.defineProperty) },
    { holder: Object, key: 'defineProperties', value: watched(Object.defineProperties) },
    { holder: Reflect, key: 'defineProperty', value: watched(Reflect.defineProperty) },
  ];
  return all.filter(({ holder, key }) => holder && key in holder) as Patch[];
}

function patched<T>(
  chosen: readonly Patch[],
  globals: Tree | undefined,
  sources: RandomAndTime,
  work: () => T,
): T {
  const outer = current;
  current = sources;
  const hostMath = outer ? undefined : readMath();
  const hostGlobals = hostMath && globals && readGlobals();
  if (hostGlobals) writeGlobals(globals);
  if (hostMath) {
    clockReads = 0;
    mathPatch ??= { ...hostMath, ...exactFunctions(), random };
    writeMath(mathPatch);
    for (const patch of chosen) {
      patch.original = patch.holder[patch.key];
      patch.holder[patch.key] = patch.value;
    }
  }
  try {
    return work();
  } finally {
    current = outer;
    if (hostGlobals) writeGlobals(hostGlobals);
    if (hostMath) {
      writeMath(hostMath);
      for (const patch of chosen) patch.holder[patch.key] = patch.original;
    }
  }
}

/** Runs `work` with exact maths and no timers, and with `sources` behind `Math.random` and the clocks. */
export function sandboxed<T>(sources: RandomAndTime, work: () => T): T {
  patches ??= listPatches();
  globalsPatch ??= gameGlobals();
  return patched(patches, globalsPatch, sources, work);
}

/** Patches only `Math`, for code that may start timers and I/O. */
export function withExactMath<T>(random: () => number, work: () => T): T {
  return patched([], undefined, { random, timeMs: 0 }, work);
}

/** A `Math` that is exact whenever it is called. A bundled game sees this one. `outside` draws outside the sandbox. */
export function exactMath(outside: () => number): Math {
  const own = Object.getOwnPropertyNames(Math).map((key) => [key, Reflect.get(Math, key)]);
  return {
    ...Object.fromEntries(own),
    ...exactFunctions(),
    random: () => (current ? current.random() : outside()),
  };
}
