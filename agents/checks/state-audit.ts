// Looks in the state for what a tick cannot afford to, or has no way to see outside Node.

import { isDeepStrictEqual, types } from 'node:util';
import type { GameFile } from '../../bindings/node/game-file.js';
import { isTypedArray, listObjects } from '../../kernel/data/data.js';
import { GameError, isObject, messageOf } from '../../kernel/data/errors.js';
import { definitions } from '../../kernel/data/reflection.js';
import { childPath, DataRefusal, IS_PROXY, named, refuseOddProperties } from '../../kernel/data/refusal.js';
import { timelineFromTape } from '../../kernel/tape/play.js';
import type { OpenTape } from '../../kernel/tape/read.js';
import type { LoadedGame } from '../../kernel/timeline/start.js';
import type { Timeline } from '../../kernel/timeline/timeline.js';
import { watch } from './resources.js';

type Inspect = (object: object) => string | undefined;

/** The first thing that `inspect` says of an object that is not in `met`, with its path. It fills `met`. */
function inspectNew(value: unknown, met: WeakSet<object>, inspect: Inspect): string | undefined {
  if (!isObject(value)) return undefined;
  const problem = met.has(value) ? undefined : inspect(value);
  met.add(value);
  if (problem || ArrayBuffer.isView(value)) return problem;
  const items = Object.values(value);
  for (let index = 0; index < items.length; index++) {
    const found = inspectNew(items[index], met, inspect);
    if (!found) continue;
    const key = Object.keys(value)[index] as string;
    return childPath(Array.isArray(value) ? Number(key) : key) + found;
  }
  return undefined;
}

const stateOf = ({ engine }: Timeline) => engine.read((world) => world.state);

function whatRestoreLoses(object: object): string | undefined {
  try {
    if (types.isProxy(object)) throw new DataRefusal(IS_PROXY);
    // Node compares two typed arrays' keys without listing their indices.
    if (isTypedArray(object) ? !isDeepStrictEqual(object, object.slice()) : Array.isArray(object))
      refuseOddProperties(object);
    return undefined;
  } catch (error) {
    return messageOf(named('', error));
  }
}

/** Give `visit` each tick of one run. `found` is then the first part of its state that a restore would lose. */
export class StateAudit {
  found: { tick: number; problem: string } | undefined;
  readonly #met = new WeakSet<object>();

  visit(timeline: Timeline): void {
    // The next tick then checks every object in full, whatever call may have put a getter on it.
    definitions.count++;
    const problem = !this.found && inspectNew(stateOf(timeline), this.#met, whatRestoreLoses);
    if (problem) this.found = { tick: Math.max(0, timeline.tick - 1), problem: `state${problem}` };
  }
}

/** Runs a tape up to `until`, and gives the first thing that `inspect` says of an object in its state. */
async function inspectRun(
  loaded: LoadedGame,
  tape: OpenTape,
  until: number,
  inspect: (object: object, resources: ReadonlyMap<object, string>) => string | undefined,
): Promise<string | undefined> {
  const timeline = await timelineFromTape(loaded, tape);
  const { engine } = timeline;
  const world = engine.read((each) => each);
  const resources = new Map(watch(world.resources, 'resources').map(({ object, path }) => [object, path]));
  // These keep their identity, or have none that a game could test.
  const met = new WeakSet(listObjects([loaded.game.params, tape.start.params, world.assets]));
  try {
    for (; ; timeline.advanceTo(timeline.tick + 1)) {
      for (const object of listObjects(tape.log.at(Math.max(0, timeline.tick - 1)).actions)) met.add(object);
      const problem = inspectNew(world.state, met, (object) => inspect(object, resources));
      if (problem || timeline.tick >= until) return problem;
    }
  } catch (error) {
    if (error instanceof GameError) return undefined;
    throw error;
  } finally {
    engine.dispose();
  }
}

/**
 * A part of the state that is also held outside the world. That is harmless until the game compares or changes it, so
 * it is looked for only to explain a difference. Two simulations of one load can share only what a module holds.
 */
export async function findOutsideObject(
  file: GameFile,
  tape: OpenTape,
  until: number,
): Promise<string | undefined> {
  const loaded = await file.load();
  const inFirstRun = new WeakSet<object>();
  const problem =
    (await inspectRun(loaded, tape, until, (object, resources) => {
      // The kernel hands every simulation the same empty, frozen lists.
      if (Object.isExtensible(object) || Object.keys(object).length > 0) inFirstRun.add(object);
      return resources.has(object) ? ` is ${resources.get(object)} itself` : undefined;
    })) ??
    (await inspectRun(loaded, tape, until, (object) =>
      inFirstRun.has(object) ? " is an object of the game's modules, such as a constant" : undefined,
    ));
  return problem && `state${problem}`;
}
