// Finds the tick on which a game changes what its `load` returned, or an asset's typed array.
import type { GameFile } from '../../bindings/node/game-file.js';
import { childPath } from '../../kernel/data/refusal.js';
import type { OpenTape } from '../../kernel/tape/read.js';
import { runStraight } from './straight-run.js';

/** Large resources are compared on fewer ticks, and then narrowed down to the tick if they differ. */
const VALUES_PER_TICK = 20_000;

type KeyValue = readonly [key: string | number, value: unknown];

interface Watched {
  readonly path: string;
  readonly object: object;
  /** A copy of a typed array's bytes, or of any other object's entries. */
  readonly held: Buffer | readonly KeyValue[];
}

interface ResourceChange {
  readonly tick: number;
  readonly path: string;
}

function bytesOf(object: object): Buffer | undefined {
  if (ArrayBuffer.isView(object)) return Buffer.from(object.buffer, object.byteOffset, object.byteLength);
  return object instanceof ArrayBuffer ? Buffer.from(object) : undefined;
}

/** Getters are not run. */
function entriesOf(object: object): KeyValue[] {
  if (object instanceof Map || object instanceof Set)
    return [...object.entries()].flatMap(([key, value], index): KeyValue[] => {
      const label = typeof key === 'string' || typeof key === 'number' ? key : index;
      return [
        [label, key],
        [label, value],
      ];
    });
  return Object.keys(object).map((key) => [
    Array.isArray(object) && /^\d+$/.test(key) ? Number(key) : key,
    Object.getOwnPropertyDescriptor(object, key)?.value,
  ]);
}

/** Every object that can be reached from `root`, the nearest first. */
export function watch(root: object, name: string): Watched[] {
  const paths = new Map([[root, name]]);
  const watched: Watched[] = [];
  for (const [object, path] of paths) {
    const bytes = bytesOf(object);
    const entries = bytes ? [] : entriesOf(object);
    watched.push({ path, object, held: bytes ? Buffer.from(bytes) : entries });
    for (const [key, value] of entries)
      if (typeof value === 'object' && value !== null && value !== globalThis && !paths.has(value))
        paths.set(value, path + childPath(key));
  }
  return watched;
}

function changedKey({ object, held }: Watched): KeyValue[0] | undefined {
  if (held instanceof Uint8Array) {
    const bytes = bytesOf(object) as Buffer;
    if (bytes.equals(held)) return undefined;
    const first = Math.max(
      0,
      held.findIndex((byte, at) => byte !== bytes[at]),
    );
    return Math.floor(first / ((object as Partial<Uint8Array>).BYTES_PER_ELEMENT ?? 1));
  }
  const entries = entriesOf(object);
  const changed = held.find(
    ([key, value], at) => key !== entries[at]?.[0] || !Object.is(value, entries[at]?.[1]),
  );
  return (changed ?? entries[held.length])?.[0];
}

function changedPath(watched: readonly Watched[]): string | undefined {
  for (const item of watched) {
    const key = changedKey(item);
    if (key !== undefined) return item.path + childPath(key);
  }
  return undefined;
}

/** In values compared. Bytes are compared far faster than entries. */
function costOf(watched: readonly Watched[]): number {
  return watched.reduce((sum, { held }) => sum + 1 + held.length / (held instanceof Uint8Array ? 500 : 1), 0);
}

async function search(file: GameFile, tape: OpenTape, until: number, everyTickFrom: number) {
  let watched: Watched[] | undefined;
  let everyTicks = 1;
  let lastEqual = 0;
  let change: ResourceChange | undefined;
  await runStraight(file, tape, {
    until,
    visit({ tick, engine }) {
      if (change) return;
      // What setup changes, it changes alike in every simulation.
      if (!watched) {
        const { resources, assets } = engine.read((world) => world);
        // The rest of an asset is frozen.
        const arrays = watch(assets, 'assets').filter(({ object }) => ArrayBuffer.isView(object));
        watched = [...arrays, ...watch(resources, 'resources')];
        everyTicks = Math.ceil(costOf(watched) / VALUES_PER_TICK);
      }
      engine.observe();
      if (tick % everyTicks > 0 && tick < Math.min(until, everyTickFrom)) return;
      const path = changedPath(watched);
      if (path) change = { tick: Math.max(0, tick - 1), path };
      else lastEqual = tick;
    },
  });
  return { change, lastEqual };
}

/** It sees fields, lists, maps, sets and typed arrays. What a closure or Wasm holds shows only as a divergence. */
export async function findResourceChange(
  file: GameFile,
  tape: OpenTape,
): Promise<ResourceChange | undefined> {
  if (!file.game.rules.load && !Object.values(file.game.assets).some(({ format }) => format === 'gltf'))
    return undefined;
  const { change, lastEqual } = await search(file, tape, tape.ticks, Infinity);
  if (!change || change.tick <= lastEqual) return change;
  return (await search(file, tape, change.tick + 1, lastEqual)).change ?? change;
}
